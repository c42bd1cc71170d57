package dev.sonde.assertj;

import dev.sonde.Profile;
import dev.sonde.report.suite.ReportFolder;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Saves the flame graph of a failed assertion, under the name of the method that asserted. */
final class FlameGraphLink {
    private FlameGraphLink() {}

    /** The last line of a failure. If the graph cannot be saved, it says why. */
    static String to(Profile profile) {
        try {
            Path file = ReportFolder.claim(caller() + "-failed", "html");
            profile.save(file);
            return "Flame graph: " + file.toUri();
        } catch (RuntimeException e) {
            return "The flame graph could not be saved: " + e.getMessage();
        }
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !isOnTheWay(frame.getClassName()))
                        .findFirst())
                .map(frame -> {
                    String type = frame.getClassName();
                    return type.substring(type.lastIndexOf('.') + 1) + '.' + frame.getMethodName();
                })
                .orElse("assertion");
    }

    private static boolean isOnTheWay(String className) {
        String own = ProfileAssert.class.getName();
        return className.equals(own)
                || Stream.of(own + '$', FlameGraphLink.class.getName(), "org.assertj.")
                        .anyMatch(className::startsWith);
    }
}
