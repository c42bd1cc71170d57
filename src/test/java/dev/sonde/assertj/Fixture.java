package dev.sonde.assertj;

import static dev.sonde.model.TestProfiles.MS;

import dev.sonde.MadeProfiles;
import dev.sonde.Profile;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.TestProfiles;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Profiles of a made-up program at 1 ms, and a folder for the flame graphs of failures. */
abstract class Fixture {
    static final String FOLDER = "sonde.folder";

    @TempDir
    Path folder;

    private String chosenFolder;

    @BeforeEach
    void redirectReports() {
        chosenFolder = System.setProperty(FOLDER, folder.toString());
    }

    @AfterEach
    void restoreReports() {
        if (chosenFolder == null) {
            System.clearProperty(FOLDER);
        } else {
            System.setProperty(FOLDER, chosenFolder);
        }
    }

    static Profile profile(int parsing, int other) {
        return profile(Provenance.UNKNOWN, parsing, other);
    }

    static Profile profile(Provenance provenance, int parsing, int other) {
        TestProfiles make = new TestProfiles();
        Event[] events = Stream.of(
                        samples(make, parsing, "app.Main.main", "app.Loader.load", Lexer.class.getName() + ".scan"),
                        samples(make, other, "app.Main.main", "app.Store.put"))
                .filter(event -> event.count() > 0)
                .toArray(Event[]::new);
        return MadeProfiles.of(TestProfiles.dataset(provenance, events));
    }

    static Event samples(TestProfiles make, int count, String... rootFirst) {
        Stack stack = make.event(MS, rootFirst).stack();
        return new Event(stack, count * MS, count, 0, Origin.UNKNOWN, Flaw.NONE);
    }

    static class Lexer {
        void scan() {}

        void rewind() {}
    }
}
