package workloads;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * An HTTP server with a connection pool, which answers 20 requests, and then one that waits for the pool's only connection
 * and hands work to another thread. With the argument sdk it makes its spans itself; otherwise OpenTelemetry's Java agent
 * must. With a second argument, it then stays until it is killed.
 */
public final class TracedShop {
    public static final String SLOW_TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    static final HikariDataSource POOL = new HikariDataSource();
    static final ExecutorService HELPER = Executors.newSingleThreadExecutor();
    static Tracer tracer;

    static void audit() {
        Inlined.spin(0.3);
    }

    static void tidyUp() {
        Inlined.spin(0.1);
    }

    static void item(HttpExchange exchange) throws IOException {
        try (exchange) {
            try (Connection connection = POOL.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.executeQuery("SELECT 1").next();
            }
            if (exchange.getRequestURI().getQuery() != null) {
                Runnable audit = TracedShop::audit;
                HELPER.submit(tracer == null ? audit : Context.current().wrap(audit))
                        .get();
            }
            exchange.sendResponseHeaders(200, -1);
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    static void traced(HttpExchange exchange) throws IOException {
        String[] parent = exchange.getRequestHeaders().getFirst("traceparent").split("-");
        Span remote = Span.wrap(SpanContext.createFromRemoteParent(
                parent[1], parent[2], TraceFlags.getSampled(), TraceState.getDefault()));
        Span span =
                tracer.spanBuilder("GET").setParent(Context.root().with(remote)).startSpan();
        try (var _ = span.makeCurrent()) {
            Span child = tracer.spanBuilder("item").startSpan();
            try (var _ = child.makeCurrent()) {
                item(exchange);
            } finally {
                child.end();
            }
        } finally {
            span.updateName("GET /item").end();
        }
    }

    static void get(InetSocketAddress server, String path, String trace) throws IOException {
        try (Socket socket = new Socket(server.getAddress(), server.getPort())) {
            String request = "GET " + path + " HTTP/1.1\r\nHost: shop\r\nConnection: close\r\n" + "traceparent: 00-"
                    + trace + "-00f067aa0ba902b7-01\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            String answer = new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
            if (!answer.startsWith("HTTP/1.1 200")) throw new IOException(answer);
        }
    }

    static Void holdConnection(CountDownLatch taken) throws Exception {
        try (var _ = POOL.getConnection()) {
            taken.countDown();
            while (POOL.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) Thread.sleep(1);
            Thread.sleep(400);
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            tracer = SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
                    .build()
                    .get("shop");
        }
        POOL.setJdbcUrl("jdbc:h2:mem:shop");
        POOL.setMaximumPoolSize(1);
        POOL.getConnection().close();
        ExecutorService workers = Executors.newFixedThreadPool(2);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(workers);
        server.createContext("/item", tracer == null ? TracedShop::item : TracedShop::traced);
        server.start();
        for (int i = 1; i <= 20; i++) get(server.getAddress(), "/item", "%032x".formatted(i));
        CountDownLatch taken = new CountDownLatch(1);
        HELPER.submit(() -> holdConnection(taken));
        taken.await();
        get(server.getAddress(), "/item?audit", SLOW_TRACE);
        HELPER.submit(TracedShop::tidyUp).get();
        workers.close();
        HELPER.close();
        server.stop(0);
        POOL.close();
        if (args.length > 1) Thread.sleep(Long.MAX_VALUE);
    }
}
