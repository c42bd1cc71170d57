package dev.sonde.codec.otlp;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request after another, each within a time limit. The JDK's clients would not do: one cannot time a write
 * out and uses the program's cookies, credentials and proxies, and the other needs a module and threads of its own.
 */
final class HttpPoster {
    private final Collector collector;
    private final Duration limit;
    private final ThreadFactory threads;

    /** Made late, since the first thread pool fixes {@code jdk.trackAllThreads}. */
    private volatile @Nullable ScheduledThreadPoolExecutor watch;

    private volatile @Nullable Socket open;
    private @Nullable SSLContext tls;

    /** Each failure moves on to the host's next address. */
    private int failures;

    HttpPoster(Collector collector, Duration limit, ThreadFactory threads) {
        this.collector = collector;
        this.limit = limit;
        this.threads = threads;
    }

    private ScheduledThreadPoolExecutor watch() {
        ScheduledThreadPoolExecutor made = watch;
        if (made == null) {
            made = new ScheduledThreadPoolExecutor(1, threads);
            made.setRemoveOnCancelPolicy(true);
            watch = made;
        }
        return made;
    }

    Response send(byte[] gzipped) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        open = socket;
        ScheduledFuture<?> alarm = watch().schedule(() -> abort(socket), limit.toNanos(), TimeUnit.NANOSECONDS);
        try {
            InetAddress[] hosts = InetAddress.getAllByName(collector.host());
            socket.connect(new InetSocketAddress(hosts[Math.floorMod(failures, hosts.length)], collector.port()));
            return exchange(collector.isSecure() ? secured(socket) : socket, gzipped);
        } catch (IOException e) {
            failures++;
            if (alarm.isDone() || alarm.getDelay(TimeUnit.NANOSECONDS) <= 0) {
                throw new SocketTimeoutException("it did not answer in time");
            }
            throw e;
        } finally {
            alarm.cancel(false);
            abort(socket);
        }
    }

    /** Any thread may call it. A JVM that exits waits a while for threads that are in system calls. */
    void close() {
        abort(open);
        if (watch != null) {
            watch.shutdownNow();
        }
    }

    private Response exchange(Socket socket, byte[] gzipped) throws IOException {
        StringBuilder head = new StringBuilder("POST " + collector.target() + " HTTP/1.1\r\n")
                .append("Host: " + collector.authority() + "\r\n")
                .append("Content-Type: application/x-protobuf\r\nContent-Encoding: gzip\r\nConnection: close\r\n")
                .append("Content-Length: " + gzipped.length + "\r\n");
        if (collector.headers().keySet().stream().noneMatch("User-Agent"::equalsIgnoreCase)) {
            head.append("User-Agent: sonde/" + ExportRequest.VERSION + "\r\n");
        }
        collector.headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        BufferedInputStream in = new BufferedInputStream(socket.getInputStream());
        try {
            OutputStream out = socket.getOutputStream();
            out.write((head + "\r\n").getBytes(StandardCharsets.US_ASCII));
            out.write(gzipped);
            out.flush();
        } catch (IOException e) {
            // A server may refuse a request, and hang up, before it has read it all.
            try {
                return Response.read(in);
            } catch (IOException _) {
                throw e;
            }
        }
        return Response.read(in);
    }

    private Socket secured(Socket plain) throws IOException {
        SSLContext context = tls;
        if (context == null) {
            try {
                // Not the default context, which the program may have yet to set up, or have set up to trust anyone.
                context = SSLContext.getInstance("TLS");
                context.init(null, null, null);
                tls = context;
            } catch (GeneralSecurityException e) {
                throw new IOException("this JVM cannot use TLS: " + e.getMessage(), e);
            }
        }
        SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(plain, collector.host(), collector.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private static void abort(@Nullable Socket socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException _) {
            // It is of no more use either way.
        }
    }
}
