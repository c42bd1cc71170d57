package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.codec.Formats;
import dev.sonde.codec.otlp.LoopbackCollector;
import dev.sonde.model.Event;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Service;

class FleetIT {
    @Test
    void periodsFollowEachOtherExactlyAndReachBothDiskAndCollector() throws IOException {
        try (LoopbackCollector collector = new LoopbackCollector()) {
            Jvm.Result result = Jvm.bare("-cp", Jvm.testClasses().toString(), Service.class.getName())
                    .agent("cpu:1ms,wall,live,every=1s,file=app-%p-%t.pb.gz,otlp=" + collector.address())
                    .flags("--enable-native-access=ALL-UNNAMED")
                    .run()
                    .succeeded();
            List<Path> files;
            try (Stream<Path> all = Files.list(result.folder())) {
                files = all.sorted().toList();
            }

            assertThat(files).hasSizeGreaterThanOrEqualTo(3);
            assertThat(result.err()).contains("sonde: wrote " + files.getLast());
            for (Metric metric : List.of(Metric.CPU, Metric.WALL)) {
                assertSeamless(
                        files.stream().map(file -> Formats.read(file, metric)).toList());
            }
            assertThat(Formats.read(files.getLast(), Metric.LIVE).share(new NamePattern("Service.hold")))
                    .isGreaterThan(0.5);
            LoopbackCollector.Received first = collector.received().getFirst();
            assertThat(first.total())
                    .as("CPU time is sent in whole intervals")
                    .isCloseTo(Formats.read(files.getFirst(), Metric.CPU).total(), within(1_000_000L));
        }
    }

    @Test
    @Tag("long")
    void aCollectorThatNeverAnswersDoesNotKeepTheProgramFromEnding() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Jvm.Result result = Guest.jvm("exit")
                    .agent("otlp=http://127.0.0.1:" + mute.getLocalPort())
                    .flags("--enable-native-access=ALL-UNNAMED")
                    .run();

            assertThat(result.exitCode()).isEqualTo(7);
            assertThat(result.err()).endsWith("Requests dropped: 1.\n").doesNotContain("did not answer in time");
        }
    }

    private static void assertSeamless(List<ProfileData> periods) {
        for (int i = 0; i < periods.size(); i++) {
            ProfileData period = periods.get(i);
            for (Event event : period.events()) {
                assertThat(event.time())
                        .isBetween(period.start(), period.start().plus(period.duration()));
                assertThat(event.threadName()).doesNotStartWith("sonde-");
            }
            if (i > 0) {
                assertThat(period.start())
                        .isEqualTo(periods.get(i - 1)
                                .start()
                                .plus(periods.get(i - 1).duration()));
            }
        }
        assertThat(periods.get(1).share(new NamePattern("Work.burn"))).isPositive();
    }
}
