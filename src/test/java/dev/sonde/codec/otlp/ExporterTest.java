package dev.sonde.codec.otlp;

import static dev.sonde.testing.Waiting.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.net.httpserver.HttpServer;
import dev.sonde.codec.otlp.LoopbackCollector.Received;
import dev.sonde.codec.otlp.LoopbackCollector.Reply;
import dev.sonde.codec.pprof.Fixtures;
import dev.sonde.model.Event;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesPartialSuccess;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceResponse;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.Sample;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ExporterTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final Duration BRIEF = Duration.ofMillis(1);
    private static final List<ProfileData> ONE = List.of(Fixtures.rich(Metric.CPU));
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20s3cr+t==, X-Scope-OrgID=tenant7",
            "OTEL_RESOURCE_ATTRIBUTES", "service.name=other,region=north");

    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void openTelemetrysClassesReadEverythingThatIsSent() throws IOException {
        try (LoopbackCollector collector = collector()) {
            push(collector, Stream.of(Metric.values()).map(Fixtures::rich).toList());

            assertThat(collector.received())
                    .extracting(
                            each -> each.string(each.profile().getSampleType().getTypeStrindex()))
                    .hasSize(Metric.values().length)
                    .startsWith(
                            "samples",
                            "wall",
                            "alloc_space",
                            "inuse_space",
                            "delay",
                            "native_alloc_space",
                            "native_inuse_space",
                            "page-faults");
            Received cpu = collector.received().getFirst();
            ProfilesDictionary tables = cpu.request().getDictionary();
            Sample sample = cpu.profile().getSamples(0);
            assertThat(cpu.path()).isEqualTo("/v1development/profiles");
            assertThat(cpu.headers().getFirst("Content-Type")).isEqualTo("application/x-protobuf");
            assertThat(cpu.headers().getFirst("Content-Encoding")).isEqualTo("gzip");
            assertThat(cpu.headers().getFirst("Authorization")).isEqualTo("Bearer s3cr+t==");
            assertThat(cpu.request().getResourceProfiles(0).getResource().getAttributesList())
                    .extracting(pair -> pair.getKey() + '=' + pair.getValue().getStringValue())
                    .contains("service.name=shop", "region=north")
                    .anyMatch(pair -> pair.matches("service.instance.id=[-0-9a-f]{36}"))
                    .anyMatch(pair -> pair.matches("host.name=.+"));
            assertThat(cpu.total()).isEqualTo(4 * cpu.profile().getPeriod());
            assertThat(collector.received().get(1).total()).isEqualTo(4000);
            assertThat(cpu.profile().getTimeUnixNano()).isEqualTo(Fixtures.START);
            assertThat(cpu.profile().getDurationNano()).isEqualTo(2_000_000_000);
            assertThat(cpu.profile().getPeriod()).isEqualTo(ONE.getFirst().interval());
            assertThat(tables.getAttributeTable(cpu.profile().getAttributeIndices(0))
                            .getValue()
                            .getStringValue())
                    .contains("2 lost", "Beware.");
            assertThat(sample.getValuesList()).hasSize(1);
            assertThat(tables.getStackTable(sample.getStackIndex()).getLocationIndicesList())
                    .map(index -> tables.getLocationTable(index).getLines(0))
                    .map(line -> cpu.string(tables.getFunctionTable(line.getFunctionIndex())
                                    .getNameStrindex())
                            + ':'
                            + line.getLine())
                    .containsExactly("acme.Parser$Lexer.next:31", "acme.Parser.parse:20", "acme.Main.main:7");
            Map<String, AnyValue> attributes = sample.getAttributeIndicesList().stream()
                    .map(tables::getAttributeTable)
                    .collect(toMap(each -> cpu.string(each.getKeyStrindex()), each -> each.getValue()));
            assertThat(attributes)
                    .containsEntry(
                            "route",
                            AnyValue.newBuilder().setStringValue("/search").build())
                    .containsEntry(
                            "thread.id", AnyValue.newBuilder().setIntValue(41).build());
            assertThat(tables.getStringTableList()).startsWith("").doesNotHaveDuplicates();
            assertThat(tables.getLocationTable(0)).isEqualTo(Location.getDefaultInstance());
            assertThat(log).isEmpty();
        }
    }

    @Test
    void traceAndSpanIdsBecomeLinksAndOtherValuesOfThoseLabelsStayAttributes() throws IOException {
        String trace = "0af7651916cd43dd8448eb211c80319c";
        Event plain = new TestProfiles().event(TestProfiles.MS, "Main.main");
        Event[] events = Stream.of("00f067aa0ba902b7", "b7ad6b7169203331", "00f067aa0ba902b7", "not an id")
                .map(span -> plain.of(plain.origin().labelled(Map.of("trace_id", trace, "span_id", span))))
                .toArray(Event[]::new);
        try (LoopbackCollector collector = collector()) {
            push(collector, List.of(TestProfiles.dataset(events)));

            Received got = collector.received().getFirst();
            ProfilesDictionary tables = got.request().getDictionary();
            assertThat(tables.getLinkTableList())
                    .map(link -> HexFormat.of()
                            .formatHex(
                                    link.getTraceId().concat(link.getSpanId()).toByteArray()))
                    .containsExactly("0".repeat(48), trace + "00f067aa0ba902b7", trace + "b7ad6b7169203331");
            assertThat(got.profile().getSamplesList()).map(Sample::getLinkIndex).containsExactly(1, 2, 0);
            assertThat(got.profile().getSamplesList())
                    .map(sample -> sample.getAttributeIndicesList().stream()
                            .map(index ->
                                    got.string(tables.getAttributeTable(index).getKeyStrindex()))
                            .filter(key -> key.endsWith("_id"))
                            .count())
                    .containsExactly(0L, 0L, 2L);
        }
    }

    @Test
    void aLargeProfileIsSplitIntoRequestsThatAddUp() throws IOException {
        TestProfiles make = new TestProfiles();
        ProfileData large = TestProfiles.dataset(IntStream.range(0, 3000)
                .mapToObj(i -> make.event(TestProfiles.MS, "Main.main", "Work.step" + i))
                .toArray(Event[]::new));
        try (LoopbackCollector collector = collector()) {
            push(collector, List.of(large));

            assertThat(collector.received())
                    .hasSizeGreaterThan(2)
                    .allMatch(each -> each.request().getSerializedSize() < 65_000);
            assertThat(collector.received().stream().mapToLong(Received::total).sum())
                    .isEqualTo(3000 * TestProfiles.MS);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 429, 502, 503, 504})
    void aPassingFailureIsRetriedWithTheSameRequest(int status) throws Exception {
        try (LoopbackCollector collector = collector(Reply.of(status), Reply.of(status))) {
            Exporter exporter = exporter(collector.address(), AMPLE, 1 << 20);
            exporter.offer(ONE);
            await(() -> collector.received().size() == 3);
            exporter.finish(AMPLE);

            assertThat(collector.received().stream().map(Received::request).distinct())
                    .hasSize(1);
            assertThat(log).hasSize(2);
            assertThat(log.getLast()).endsWith("works again.");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 400, 401, 404, 413, 500})
    void anyOtherFailureDropsTheRequestAndSaysSoWithoutSecrets(int status) throws IOException {
        byte[] words = "bad token s3cr+t==\u001B[2J".getBytes(UTF_8);
        try (LoopbackCollector collector = collector(new Reply(status, Map.of("Content-Type", "text/plain"), words))) {
            push(collector, ONE);

            assertThat(collector.received()).hasSize(1);
            assertThat(log.getFirst()).contains("answers " + status + " (bad token ***?[2J)");
            assertThat(log.getLast()).endsWith("Requests dropped: 1.");
        }
    }

    @Test
    void aPartialSuccessIsReportedAndNotRetried() throws IOException {
        byte[] body = ExportProfilesServiceResponse.newBuilder()
                .setPartialSuccess(ExportProfilesPartialSuccess.newBuilder()
                        .setRejectedProfiles(1)
                        .setErrorMessage("too old"))
                .build()
                .toByteArray();
        try (LoopbackCollector collector = collector(new Reply(200, Map.of(), body))) {
            push(collector, ONE);

            assertThat(collector.received()).hasSize(1);
            assertThat(log.getFirst()).contains("rejects the profile (too old)");
        }
    }

    @Test
    void nothingIsSentBeforeRetryAfter() throws Exception {
        try (LoopbackCollector collector = collector(new Reply(429, Map.of("Retry-After", "1"), new byte[0]))) {
            Exporter exporter = exporter(collector.address(), AMPLE, 1 << 20);
            exporter.offer(ONE);
            await(() -> collector.received().size() == 2);
            exporter.finish(AMPLE);

            assertThat(collector.received().getLast().nanoTime()
                            - collector.received().getFirst().nanoTime())
                    .isGreaterThanOrEqualTo(1_000_000_000);
        }
    }

    @Test
    void retryAfterMayBeADate() throws IOException {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
        byte[] answer = ("HTTP/1.1 503 Busy\r\nretry-after: " + date + "\r\n\r\n").getBytes(UTF_8);

        assertThat(Response.read(new ByteArrayInputStream(answer)).retryAfter())
                .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
    }

    @Test
    void aCollectorThatNeverAnswersCostsBoundedMemoryAndEveryRequestIsCounted() throws Exception {
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Exporter exporter = exporter("http://127.0.0.1:" + mute.getLocalPort(), Duration.ofMillis(50), 5000);
            exporter.offer(ONE);
            await(() -> !log.isEmpty());
            IntStream.range(1, 100).forEach(_ -> exporter.offer(ONE));
            exporter.finish(BRIEF);

            assertThat(log.getFirst()).contains("did not answer in time");
            assertThat(log)
                    .anyMatch(line -> line.contains("were waiting for it"))
                    .hasSizeLessThan(6);
            assertThat(log.getLast()).endsWith("Requests dropped: 100.");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "http://me:s3cr@host | a=b           | password",
                "ftp://host          | a=b           | http://",
                "http://host:99999   | a=b           | host and port",
                "http://a b/?s3cr    | a=b           | not a URL",
                "http://host         | s3cr          | name=value",
                "http://host         | a=s3cr%       | name=value",
                "http://host         | a=s3cr%0D%0Ab | does not allow"
            })
    void aBadAddressOrHeaderIsRefusedWithoutBeingShown(String address, String headers, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Collector.of(address, null, Map.of("OTEL_EXPORTER_OTLP_HEADERS", headers)))
                .withMessageContaining(cause)
                .withMessageNotContaining("s3cr");
    }

    @ParameterizedTest
    @CsvSource({
        "http://my_host,           my_host, 80,   /v1development/profiles",
        "HTTPS://host/,            host,    443,  /v1development/profiles",
        "http://[::1]:4318/in?k=v, ::1,     4318, /in?k=v"
    })
    void anAddressWithoutAPathGetsTheProtocols(String address, String host, int port, String target) {
        Collector collector = Collector.of(address, null, Map.of());

        assertThat(List.<Object>of(collector.host(), collector.port(), collector.target()))
                .containsExactly(host, port, target);
    }

    private static LoopbackCollector collector(Reply... replies) throws IOException {
        return new LoopbackCollector(HttpServer.create(), List.of(replies));
    }

    private void push(LoopbackCollector collector, List<ProfileData> profiles) {
        Exporter exporter = exporter(collector.address(), AMPLE, 1 << 20);
        exporter.offer(profiles);
        exporter.finish(AMPLE);
    }

    private Exporter exporter(String address, Duration timeout, long backlogBytes) {
        return new Exporter(
                Collector.of(address, "shop", ENVIRONMENT),
                Thread.ofPlatform().daemon().factory(),
                log::add,
                new Exporter.Bounds(timeout, BRIEF, 20, backlogBytes, 64_000));
    }
}
