package dev.sonde.report;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FirefoxPageTest {
    @Test
    void aReloadBackAndAPastedLinkKeepTheView() throws IOException {
        try (Firefox tab = new Firefox()) {
            new PageUser(tab).takeTheMainPath();
        }
    }
}
