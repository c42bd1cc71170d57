package dev.sonde.decode;

import dev.sonde.model.Frame;
import java.util.List;
import java.util.Set;

/** Tells who made an allocation: the innermost caller that is not the JDK. The first frame is the object's class. */
public final class AllocationSites {
    /**
     * Sonde's packages, and its classes in the root package but for {@code Sonde}, which also stands between the program's
     * frames. The doctor's test workload must be seen, so it is not listed either. A test holds the list to the jar.
     */
    private static final List<String> OWN = List.of(
            "Profile",
            "Recorder",
            "Settings",
            "LabelScope",
            "ThreadSnapshot",
            "WrappingService",
            "agent.",
            "assertj.",
            "attach.",
            "bindings.",
            "catalog.",
            "cli.",
            "codec.",
            "config.",
            "core.",
            "decode.",
            "dynamic.",
            "inspect.",
            "instrument.",
            "io.",
            "jmh.",
            "junit.",
            "label.",
            "model.",
            "recording.",
            "report.",
            "sample.",
            "source.",
            "store.",
            "suite.",
            "symbols.",
            "thread.",
            "vm.");

    private static final String PREFIX = "dev.sonde.";

    /** The methods through which {@code dev.sonde.Sonde} calls the program's work, which may be the JDK's code. */
    private static final Set<String> WORK = Set.of("run", "call", "get", "compute");

    private AllocationSites() {}

    public static boolean isSondes(Frame[] frames, int count) {
        int site = site(frames, count);
        if (site == count) {
            return false;
        }
        String type = frames[site].className();
        return isOwn(type) || (type.equals("dev.sonde.Sonde") && !WORK.contains(frames[site - 1].methodName()));
    }

    public static boolean isJUnits(Frame[] frames, int count) {
        int site = site(frames, count);
        String type = site == count ? "" : frames[site].className();
        return type.startsWith("org.junit.") || type.startsWith("org.opentest4j.");
    }

    /** A class loader works for whoever needs the class. */
    private static int site(Frame[] frames, int count) {
        int site = count - 1;
        while (site > 0 && !frames[site].methodName().equals("loadClass")) {
            site--;
        }
        do {
            site++;
        } while (site < count && (frames[site].className().isEmpty() || frames[site].isInJdk()));
        return site;
    }

    static boolean isOwn(String type) {
        if (!type.startsWith(PREFIX)) {
            return false;
        }
        int nested = type.indexOf('$');
        String name = type.substring(PREFIX.length(), nested < 0 ? type.length() : nested);
        return OWN.contains(name.substring(0, name.indexOf('.') < 0 ? name.length() : name.indexOf('.') + 1));
    }
}
