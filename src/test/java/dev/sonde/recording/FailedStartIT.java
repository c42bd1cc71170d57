package dev.sonde.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.source.NativeSampler;
import dev.sonde.testing.Forked;
import java.lang.reflect.Field;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real heap cannot be made to run out at one chosen allocation, so the error is put there. */
class FailedStartIT {
    @SuppressWarnings("serial")
    private static final class FullOnce extends CopyOnWriteArrayList<Object> {
        private boolean hasFailed;

        @Override
        public boolean add(Object element) {
            if (!hasFailed) {
                hasFailed = true;
                throw new OutOfMemoryError("Java heap space");
            }
            return super.add(element);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** A ticker that nobody stops would write to the ring buffer after that is freed. */
    @Forked
    void aStartThatFindsTheHeapFullLeavesNoTickerBehind() throws Exception {
        try (var _ = Sonde.start()) {
            NativeSampler sampler = ReaderThread.call((running, _) -> running);
            Object ticks = field(sampler, "ticks").get(sampler);
            field(ticks, "tickers").set(ticks, new FullOnce());

            assertThatExceptionOfType(OutOfMemoryError.class).isThrownBy(() -> Sonde.start(Settings.wall()));
            assertThat(Sonde.profile(Settings.wall(), () -> Thread.sleep(200)).total())
                    .isPositive();
        }

        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("sonde-")) {
                thread.join(5000);
                assertThat(thread.isAlive()).as(thread.getName()).isFalse();
            }
        }
    }
}
