package dev.sonde.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Native;
import dev.sonde.testing.Work;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.Deflater;

/** Runs code of every kind until walker_fuzz.c has made so many walks. Its arguments are that number and a seed. */
final class ForgedStacks {
    private ForgedStacks() {}

    public static void main(String[] arguments) {
        long wanted = Long.parseLong(arguments[0]);
        Sonde.start().close();
        Native core = new Native(Path.of(Sources.LIBRARY), SymbolLookup.loaderLookup());
        core.call("fuzz_seed", Long.parseLong(arguments[1]));
        LongUnaryOperator walks = core.function("fuzz_walks");
        Profile profile;
        try (Recorder recorder = Sonde.start(Settings.parse("cpu:1ms,engine=walker,depth=256"));
                var _ = Sonde.label("key", "value")) {
            while (walks.applyAsLong(0) < wanted) {
                descend(20);
                Work.join(Thread.startVirtualThread(() -> descend(40)));
            }
            profile = recorder.stop();
        }

        assertThat(profile.share("ForgedStacks.descend")).as(profile::toString).isPositive();
        // In the interpreter, compiled code, stubs and native code; and from a whole stack to a bad entry frame.
        long[] starts = LongStream.range(0, 4).map(core.function("fuzz_starts")).toArray();
        long[] outcomes =
                LongStream.range(1, 8).map(core.function("fuzz_outcomes")).toArray();
        System.out.println(walks.applyAsLong(0) + " walks of at most " + core.call("fuzz_most_reads", 0)
                + " reads; starts " + Arrays.toString(starts) + ", outcomes " + Arrays.toString(outcomes));
        assertThat(starts).doesNotContain(0);
        assertThat(outcomes).doesNotContain(0);
    }

    /** On a virtual thread, the callers are frozen while the innermost frames work. */
    @SuppressWarnings("ThreadPriorityCheck") // yielding is what freezes frames
    private static int descend(int depth) {
        if (depth % 10 == 0) {
            Thread.yield();
            work();
        }
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    private static void work() {
        String text = IntStream.range(0, 200).mapToObj(Integer::toString).reduce("", String::concat);
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[2000]);
        deflater.finish();
        Work.sink = (long) deflater.deflate(new byte[100])
                + text.replaceAll("1+2", "x").hashCode();
        deflater.end();
        try {
            Work.sink = Integer.parseInt(text);
        } catch (NumberFormatException _) {
            Work.churn();
        }
    }
}
