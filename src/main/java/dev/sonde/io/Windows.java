package dev.sonde.io;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What Windows wants otherwise of file names and command lines. */
public final class Windows {
    private Windows() {}

    /** By its file system, which unlike {@code os.name} no flag changes. */
    public static boolean isRunning() {
        return File.separatorChar == '\\';
    }

    /** Whether the name stands for a device in every folder, as {@code nul.html} does up to Windows 10. */
    public static boolean isDevice(String fileName) {
        int dot = fileName.indexOf('.');
        String stem = (dot < 0 ? fileName : fileName.substring(0, dot))
                .stripTrailing()
                .toUpperCase(Locale.ROOT);
        boolean port = stem.length() == 4
                && (stem.startsWith("COM") || stem.startsWith("LPT"))
                && Character.isDigit(stem.charAt(3));
        return port || List.of("CON", "PRN", "AUX", "NUL").contains(stem);
    }

    /**
     * A builder whose process gets exactly these arguments, on any system. On Windows a process splits one line for
     * itself: {@link ProcessBuilder} lets it take quotation marks away, and {@code java.exe} expand wildcards.
     */
    public static ProcessBuilder process(List<String> commandLine) {
        List<String> line = new ArrayList<>(commandLine);
        if (isRunning()) {
            line.subList(1, line.size()).replaceAll(Windows::quoted);
        }
        return new ProcessBuilder(line);
    }

    /** Backslashes are escapes only where they lead up to a quotation mark. */
    static String quoted(String argument) {
        return '"' + argument.replaceAll("(\\\\+)(?=\"|\\z)", "$1$1").replace("\"", "\\\"") + '"';
    }
}
