package dev.sonde.instrument;

import static dev.sonde.instrument.TimedMethodsIT.counts;
import static dev.sonde.instrument.TimedMethodsIT.profile;
import static dev.sonde.instrument.TimedMethodsIT.spansOf;
import static dev.sonde.instrument.TimedMethodsIT.under;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.codec.otlp.LoopbackCollector;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.TracedShop;

@Tag("long")
class OpenTelemetryIT {
    private static final String OPTIONS = "wall:5ms,spans=otel,file=out.html";
    private static final String QUICK = "-XX:TieredStopAtLevel=1";

    @Test
    void theSdksSpansAreTakenAndATraceIdFindsItsProfile() {
        Jvm.Result result = Jvm.of(TracedShop.class, "sdk")
                .agent(OPTIONS)
                .flags(QUICK)
                .run()
                .succeeded();

        assertThat(counts(profile(result, Metric.WALL))).containsOnlyKeys("GET /item", "item");
        assertTheSlowRequestIsExplained(result);
    }

    /** In this order, the classes to be instrumented are loaded before Sonde starts. */
    @Test
    void soAreThoseOfAJavaAgentThatStartsFirst() {
        Jvm.Result result = Jvm.of(TracedShop.class)
                .flags("-javaagent:" + System.getProperty("otel.agent"), QUICK)
                .flags("-Dotel.traces.exporter=none", "-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none")
                .agent(OPTIONS)
                .limit(Duration.ofMinutes(3))
                .run()
                .succeeded();

        assertThat(counts(profile(result, Metric.WALL)).keySet()).anyMatch(name -> name.startsWith("SELECT"));
        assertTheSlowRequestIsExplained(result);
    }

    @Test
    void otlpCarriesTheLinks() throws IOException, InterruptedException {
        try (LoopbackCollector collector = new LoopbackCollector();
                Fork shop = Jvm.of(TracedShop.class, "sdk", "stay")
                        .agent("wall,spans=otel,every=1s,otlp=" + collector.address())
                        .flags(QUICK)
                        .start()) {
            long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
            while (!linkedTraces(collector).contains(TracedShop.SLOW_TRACE)
                    && shop.handle().isAlive()
                    && System.nanoTime() < deadline) {
                Thread.sleep(100);
            }

            assertThat(linkedTraces(collector)).contains(TracedShop.SLOW_TRACE);
        }
    }

    private static List<String> linkedTraces(LoopbackCollector collector) {
        return collector.received().stream()
                .flatMap(got -> got.profile().getSamplesList().stream()
                        .map(sample -> got.request().getDictionary().getLinkTable(sample.getLinkIndex())))
                .map(link -> HexFormat.of().formatHex(link.getTraceId().toByteArray()))
                .distinct()
                .toList();
    }

    private static void assertTheSlowRequestIsExplained(Jvm.Result result) {
        ProfileData data = profile(result, Metric.WALL);
        Profile trace = Profile.read(result.folder().resolve("out.html"))
                .byLabel("trace_id")
                .get(TracedShop.SLOW_TRACE);

        assertThat(result.err()).doesNotContain("spans=");
        assertThat(counts(data)).containsEntry("GET /item", 21L);
        assertThat(trace.share("HikariPool.getConnection")).isPositive();
        assertThat(trace.share("TracedShop.audit")).isPositive();
        assertThat(under(data, "TracedShop.audit"))
                .anyMatch(event -> spansOf(event).contains("GET /item"));
        assertThat(under(data, "TracedShop.tidyUp"))
                .isNotEmpty()
                .allMatch(event -> spansOf(event).isEmpty() && event.labels().isEmpty());
    }
}
