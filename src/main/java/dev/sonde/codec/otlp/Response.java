package dev.sonde.codec.otlp;

import dev.sonde.codec.protobuf.ProtoReader;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A collector's response.
 *
 * @param retryAfter zero unless it asks for a pause
 * @param rejected the profiles that it refused in spite of a status of success
 * @param words its explanation, as it came
 */
record Response(int status, Duration retryAfter, long rejected, String words) {
    static final int TOO_LARGE = 413;

    private static final int MAX_HEAD = 64 << 10;
    private static final int MAX_BODY = 64 << 10;
    private static final int MAX_LINE = 16 << 10;
    private static final int PARTIAL_SUCCESS = 1;
    private static final int REJECTED = 1;

    /** Both of a partial success and of an error's {@code Status}. */
    private static final int MESSAGE = 2;

    boolean isSuccess() {
        return status / 100 == 2;
    }

    boolean isRetryable() {
        return status == 429 || status == 502 || status == 503 || status == 504;
    }

    /** @throws ProtocolException if it is not HTTP, which trying again will not change */
    static Response read(InputStream in) throws IOException {
        int status;
        Map<String, String> headers;
        do {
            String line = line(in);
            if (!line.matches("(?s)HTTP/1\\.\\d \\d{3}( .*)?")) {
                throw notHttp();
            }
            status = Integer.parseInt(line.substring(9, 12));
            headers = headers(in);
        } while (status / 100 == 1);
        Duration pause = pause(headers.getOrDefault("retry-after", ""));
        try {
            byte[] body = status == 204 ? new byte[0] : body(in, headers);
            if (headers.getOrDefault("content-type", "").contains("protobuf")) {
                return decoded(status, pause, new ProtoReader(body));
            }
            return new Response(status, pause, 0, status / 100 == 2 ? "" : new String(body, StandardCharsets.UTF_8));
        } catch (IOException _) {
            // The status stands. To send again what was accepted would count it twice.
            return new Response(status, pause, 0, "its answer is damaged or too long");
        }
    }

    private static Response decoded(int status, Duration pause, ProtoReader body) throws IOException {
        ProtoReader fields = body;
        boolean success = status / 100 == 2;
        if (success) {
            fields = new ProtoReader(new byte[0]);
            while (body.next()) {
                fields = body.field() == PARTIAL_SUCCESS ? body.message() : fields;
            }
        }
        long rejected = 0;
        String words = "";
        while (fields.next()) {
            rejected = success && fields.field() == REJECTED ? fields.number() : rejected;
            words = fields.field() == MESSAGE ? fields.text() : words;
        }
        return new Response(status, pause, rejected, words);
    }

    private static Duration pause(String text) {
        try {
            Duration pause = text.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(text))
                    : Duration.between(Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
            return pause.isNegative() ? Duration.ZERO : pause;
        } catch (DateTimeParseException _) {
            return Duration.ZERO;
        }
    }

    private static Map<String, String> headers(InputStream in) throws IOException {
        Map<String, String> headers = new HashMap<>();
        int size = 0;
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            size += line.length();
            int colon = line.indexOf(':');
            if (colon < 0 || size > MAX_HEAD) {
                throw notHttp();
            }
            headers.put(
                    line.substring(0, colon).toLowerCase(Locale.ROOT),
                    line.substring(colon + 1).strip());
        }
        return headers;
    }

    private static byte[] body(InputStream in, Map<String, String> headers) throws IOException {
        if (!headers.getOrDefault("transfer-encoding", "").equalsIgnoreCase("chunked")) {
            String length = headers.get("content-length");
            return in.readNBytes(length == null ? MAX_BODY : size(length, 10, MAX_BODY));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        while (true) {
            int size = size(line(in).split(";", -1)[0].strip(), 16, MAX_BODY - body.size());
            if (size == 0) {
                return body.toByteArray();
            }
            body.write(in.readNBytes(size));
            line(in);
        }
    }

    private static int size(String text, int radix, int most) throws ProtocolException {
        try {
            int size = Integer.parseInt(text, radix);
            if (size < 0 || size > most) {
                throw notHttp();
            }
            return size;
        } catch (NumberFormatException _) {
            throw notHttp();
        }
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 && line.isEmpty()) {
                throw new EOFException("it closed the connection without an answer");
            }
            if (next <= 0 || line.length() >= MAX_LINE) {
                throw notHttp();
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    private static ProtocolException notHttp() {
        return new ProtocolException("it does not answer in HTTP/1. Give its port for OTLP over HTTP, often 4318");
    }
}
