package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.share;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Work;
import org.junit.jupiter.api.Tag;
import workloads.Inlined;

class LateStartIT {
    private static final String OLD_CODE = "compiled before Sonde started";

    private static Profile laterHalf(Profile profile) {
        var middle = profile.samples().toList().get((int) profile.trust().samples() / 2);
        return profile.filter(sample -> sample.time().isAfter(middle.time()));
    }

    /** On a busy machine, Sonde's first start and the JIT may need most of a second of this thread's time. */
    @Forked({"", "-Xcheck:jni"})
    void hotOldCodeIsCountedUntilItHasBeenCompiledAgainWithoutJvmti() {
        Work.repeat(700, () -> Inlined.spin(0.01));

        Profile profile = Sonde.profile(FAST, () -> Work.repeat(3000, () -> Inlined.spin(0.01)));

        assertThat(profile.trust().details()).contains(OLD_CODE, "asked to compile", "without JVMTI");
        assertThat(laterHalf(profile).share("Inlined.divide")).isGreaterThan(0.98);
    }

    @Tag("long")
    @Forked
    void aWholeJvmIsLeftAloneUnlessItAsksAndALoopThatNeverReturnsIsCompiledAgain() {
        Thread loop = Thread.ofPlatform().daemon().start(() -> Inlined.spin(1000));
        Work.burn(700);

        Profile left = Sonde.profile(FAST.wholeJvm(), () -> Work.burn(300));
        Profile asked = Sonde.profile(FAST.wholeJvm().recompile(true), () -> Work.burn(1500));

        assertThat(left.trust().details()).contains(OLD_CODE, "'recompile'").doesNotContain("asked to compile");
        Profile later = laterHalf(asked.filter(sample -> sample.threadId() == loop.threadId()));
        assertThat(later.share("Inlined.divide")).isGreaterThan(0.97);
        assertThat(share(later, sample -> sample.frames().getFirst().kind() == Kind.INTERPRETED))
                .isLessThan(0.02);
    }
}
