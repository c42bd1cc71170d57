package dev.sonde;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Each test makes its JVM unknown to Sonde, by editing the table in which HotSpot describes itself. */
class SteppingDownIT {
    private static final int ENTRY_SIZE = 48;
    private static final int FIELD_NAME = 8;
    private static final int OFFSET = 32;

    private static MemorySegment entry(String type, String field) {
        MemorySegment table = SymbolLookup.libraryLookup("libjvm.so", Arena.global())
                .find("gHotSpotVMStructs")
                .orElseThrow()
                .reinterpret(8)
                .get(ADDRESS, 0)
                .reinterpret(Integer.MAX_VALUE);
        for (long at = 0; ; at += ENTRY_SIZE) {
            if (text(table, at).equals(type) && text(table, at + FIELD_NAME).equals(field)) {
                return table.asSlice(at, ENTRY_SIZE);
            }
        }
    }

    private static String text(MemorySegment table, long at) {
        return table.get(ADDRESS, at).reinterpret(1000).getString(0);
    }

    private static void move(String type, String field, int distance) {
        MemorySegment entry = entry(type, field);
        entry.set(JAVA_LONG, OFFSET, entry.get(JAVA_LONG, OFFSET) + distance);
    }

    private static void assertStepsDown(String reason) {
        Profile profile = Sonde.profile(Samples.FAST, () -> Work.burn(300));

        assertThat(profile.trust().toString()).contains("Engine: AsyncGetCallTrace", reason, "JVMTI was taken");
        assertThat(profile.share("Work.churn")).isGreaterThan(0.8);
        assertThat(profile.samples()).allMatch(sample -> sample.threadName().equals("main"));
        assertThatExceptionOfType(UnsupportedOperationException.class)
                .isThrownBy(() -> Sonde.start(Settings.parse("cpu,engine=walker")))
                .withMessageContaining(reason);
    }

    @Forked
    void aVmThatLacksAFieldIsSampledByAsyncGetCallTrace() {
        entry("PcDesc", "_pc_offset").set(ADDRESS, FIELD_NAME, Arena.global().allocateFrom("_renamed"));

        assertStepsDown("does not describe PcDesc::_pc_offset");
    }

    @Forked
    void aVmWhoseMethodsAreLaidOutOtherwiseIsNoticedAtTheStart() {
        move("ConstMethod", "_constants", 8);

        assertStepsDown("not as described");
    }

    @Forked
    void aVmWhoseCompiledCodeIsLaidOutOtherwiseIsNoticedAtTheStart() {
        move("PcDesc", "_scope_decode_offset", -4);

        assertStepsDown("compiled code is not as described");
    }
}
