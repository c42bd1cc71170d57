package dev.sonde.codec.otlp;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.profiles.v1development.Profile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;

/** A collector on OpenTelemetry's own classes. It refuses what Pyroscope does by default, gives the replies that it was told to, and then accepts all. */
public final class LoopbackCollector implements AutoCloseable {
    /** A status of 0 hangs up instead. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Reply(int status, Map<String, String> headers, byte[] body) {
        static Reply of(int status) {
            return new Reply(status, Map.of(), new byte[0]);
        }
    }

    public record Received(String path, Headers headers, ExportProfilesServiceRequest request, long nanoTime) {
        public Profile profile() {
            return request.getResourceProfiles(0).getScopeProfiles(0).getProfiles(0);
        }

        public String string(int index) {
            return request.getDictionary().getStringTable(index);
        }

        public long total() {
            boolean counts = string(profile().getSampleType().getTypeStrindex()).equals("samples");
            return (counts ? profile().getPeriod() : 1)
                    * profile().getSamplesList().stream()
                            .flatMap(sample -> sample.getValuesList().stream())
                            .mapToLong(Long::longValue)
                            .sum();
        }
    }

    private final HttpServer server;
    private final Queue<Reply> replies;
    private final List<Received> received = new CopyOnWriteArrayList<>();

    public LoopbackCollector() throws IOException {
        this(HttpServer.create(), List.of());
    }

    LoopbackCollector(HttpServer server, List<Reply> replies) throws IOException {
        this.server = server;
        this.replies = new ConcurrentLinkedQueue<>(replies);
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public List<Received> received() {
        return received;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = new GZIPInputStream(exchange.getRequestBody()).readAllBytes();
            Received request = new Received(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    ExportProfilesServiceRequest.parseFrom(body),
                    System.nanoTime());
            boolean suits = request.request().getResourceProfilesList().stream()
                    .flatMap(resource -> resource.getScopeProfilesList().stream())
                    .flatMap(scope -> scope.getProfilesList().stream())
                    .allMatch(LoopbackCollector::suitsPyroscope);
            if (body.length > 2 << 20 || !suits) {
                exchange.sendResponseHeaders(400, -1);
                return;
            }
            received.add(request);
            Reply reply = replies.isEmpty() ? Reply.of(200) : replies.remove();
            if (reply.status != 0) {
                exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
                reply.headers.forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(reply.status, reply.body.length == 0 ? -1 : 0);
                exchange.getResponseBody().write(reply.body);
            }
        }
    }

    private static boolean suitsPyroscope(Profile profile) {
        return profile.hasSampleType()
                && profile.getSamplesCount() <= 16_000
                && profile.getSamplesList().stream().allMatch(sample -> sample.getValuesCount() == 1);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
