package dev.sonde.report.desktop;

import dev.sonde.codec.Formats;
import dev.sonde.io.FileErrors;
import dev.sonde.io.Windows;
import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a flame graph in the desktop's browser, without the module {@code java.desktop}. */
public final class Browser {
    private Browser() {}

    /** Saves the page where only this user can read it, and opens it if there is a desktop. It tells where it is. */
    public static String show(ProfileData data) {
        Path page = privateFolder().resolve("flame.html");
        Formats.save(data, page);
        String place = "Flame graph: " + page.toUri();
        String opener =
                Boolean.getBoolean("java.awt.headless") ? null : opener(System.getProperty("os.name"), System.getenv());
        if (opener == null) {
            return place;
        }
        try {
            // It is not waited for, since it may last as long as the browser. For that reason the page stays, too.
            Windows.process(List.of(opener, page.toString()))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .getOutputStream()
                    .close();
            return place;
        } catch (IOException _) {
            return place + " (open it yourself: " + opener + " cannot be run)";
        }
    }

    /** The program that opens a file on the user's desktop, or null if there is no desktop. */
    public static @Nullable String opener(String system, Map<String, String> environment) {
        boolean remote = environment.containsKey("SSH_CONNECTION");
        if (system.startsWith("Windows")) {
            return remote ? null : "explorer";
        }
        if (system.startsWith("Mac")) {
            return remote ? null : "open";
        }
        String displays = environment.getOrDefault("DISPLAY", "") + environment.getOrDefault("WAYLAND_DISPLAY", "");
        return displays.isEmpty() ? null : "xdg-open";
    }

    private static Path privateFolder() {
        Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try {
            return Files.createTempDirectory(parent, "sonde");
        } catch (IOException e) {
            throw FileErrors.cannot("make a folder in java.io.tmpdir,", parent, e);
        }
    }
}
