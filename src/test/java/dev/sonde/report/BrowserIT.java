package dev.sonde.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.report.desktop.Browser;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BrowserIT {
    private final Path folder = Scratch.folder();

    public static final class Show {
        public static void main(String[] arguments) throws IOException {
            Profile.read(Files.writeString(Path.of("in.collapsed"), "App.main 3\n"))
                    .show();
            ProcessHandle.current().children().forEach(opener -> opener.onExit().join());
        }
    }

    @Test
    void onADesktopTheOpenerGetsAPrivatePage() throws IOException {
        installOpener();
        Jvm.Result result = show("DISPLAY=:99").run().succeeded();

        Path page = page(result);
        assertThat(result.file("opened")).isEqualTo(page + "\n");
        assertThat(Profile.read(page).share("App.main")).isEqualTo(1);
        assertThat(Files.getPosixFilePermissions(page.getParent()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void withoutADesktopThePathIsOnlyPrinted() throws IOException {
        installOpener();

        assertThat(page(show("DISPLAY=").run().succeeded())).isNotEmptyFile();
        assertThat(folder.resolve("opened")).doesNotExist();
    }

    @Test
    void aMissingOpenerIsNamedBesideThePath() {
        assertThat(show("DISPLAY=:99").run().succeeded().out()).contains("flame.html", "xdg-open cannot be run");
    }

    @Test
    void otherSystemsHaveADesktopUnlessReachedBySsh() {
        assertThat(Browser.opener("Mac OS X", Map.of())).isEqualTo("open");
        assertThat(Browser.opener("Windows 11", Map.of())).isEqualTo("explorer");
        assertThat(Browser.opener("Mac OS X", Map.of("SSH_CONNECTION", "x"))).isNull();
    }

    private void installOpener() throws IOException {
        Path opener = Files.writeString(folder.resolve("xdg-open"), "#!/bin/sh\necho \"$1\" > opened\n");
        Files.setPosixFilePermissions(opener, PosixFilePermissions.fromString("rwx------"));
    }

    private Jvm show(String display) {
        return Jvm.of(Show.class)
                .in(folder)
                .flags("--limit-modules=java.base", "-Djava.io.tmpdir=" + folder)
                .under("env", "WAYLAND_DISPLAY=", display, "PATH=" + folder);
    }

    private static Path page(Jvm.Result result) {
        assertThat(result.out()).startsWith("Flame graph: file:");
        return Path.of(
                URI.create(result.out().substring("Flame graph: ".length()).strip()));
    }
}
