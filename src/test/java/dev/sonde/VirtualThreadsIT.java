package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Work;

class VirtualThreadsIT {
    @Forked({"-Xmx96m", "-Xmx128m -XX:+UseZGC"})
    void computingStandsOnAllItsFrozenCallersWhileTheCollectorMovesThem() {
        Profile profile = Sonde.profile(FAST, () -> Programs.requests(1.5));

        assertThat(Programs.wholeRequests(profile)).isGreaterThan(0.99);
    }

    @Forked
    @SuppressWarnings("ThreadPriorityCheck") // yielding is the work that the carrier is to be seen doing
    void aSampleBelongsToTheVirtualThreadOrToItsCarrierAndNeverToBoth() {
        Thread[] virtual = new Thread[1];

        Profile profile = Sonde.profile(FAST.wholeJvm(), () -> {
            virtual[0] = Thread.ofVirtual().name("request-7").start(() -> {
                for (int i = 0; i < 3000; i++) {
                    Work.churn();
                    for (int k = 0; k < 50; k++) {
                        Thread.yield();
                    }
                }
            });
            Work.join(virtual[0]);
        });

        assertThat(profile.samples().filter(sample -> holds(sample, "churn")))
                .isNotEmpty()
                .allMatch(sample -> sample.threadId() == virtual[0].threadId())
                .allMatch(sample -> sample.threadName().equals("request-7"));
        assertThat(profile.samples().filter(sample -> sample.threadId() == virtual[0].threadId()))
                .noneMatch(sample -> holds(sample, "runWorker"))
                .filteredOn(sample -> sample.accuracy() == Sample.Accuracy.EXACT)
                .allMatch(sample -> sample.frames().getLast().name().equals("jdk.internal.vm.Continuation.enter"));
        assertThat(profile.samples().filter(sample -> holds(sample, "runWorker")))
                .isNotEmpty()
                .allMatch(sample -> sample.threadName().startsWith("ForkJoinPool"));
    }
}
