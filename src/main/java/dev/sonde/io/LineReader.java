package dev.sonde.io;

import dev.sonde.model.InputLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text that are not blank, stripped, with their numbers for error messages. */
public final class LineReader {
    private static final int QUOTED_LENGTH = 60;

    private record Numbered(long number, String text) {}

    private final Deque<Numbered> ahead = new ArrayDeque<>();
    private final Reader in;
    private final char[] buffer = new char[1 << 14];
    private final StringBuilder line = new StringBuilder();
    private int at;
    private int filled;
    private boolean afterReturn;
    private long number;

    public LineReader(InputStream stream) throws IOException {
        // PowerShell writes UTF-16.
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(stream)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        in = new InputStreamReader(
                bytes, Charset.forName(Objects.requireNonNullElse(bytes.getBOMCharsetName(), "UTF-8")));
    }

    /** The next line, or null at the end. Bytes that are not UTF-8 become U+FFFD. */
    @Nullable
    public String next() throws IOException {
        if (ahead.isEmpty()) {
            return read();
        }
        number = ahead.getFirst().number();
        return ahead.removeFirst().text();
    }

    /** Up to so many of the lines that {@link #next} will give. It may be called once. */
    public List<String> peek(int most) throws IOException {
        long own = number;
        for (String text = read(); text != null; text = ahead.size() < most ? read() : null) {
            ahead.add(new Numbered(number, text));
        }
        number = own;
        return ahead.stream().map(Numbered::text).toList();
    }

    private @Nullable String read() throws IOException {
        for (String raw = readLine(); raw != null; raw = readLine()) {
            // Files that were joined end to end have a byte-order mark on later lines too.
            String text = (raw.startsWith("\uFEFF") ? raw.substring(1) : raw).strip();
            if (!text.isEmpty()) {
                return text;
            }
        }
        return null;
    }

    /** BufferedReader would read a line of any length. */
    private @Nullable String readLine() throws IOException {
        line.setLength(0);
        while (at < filled || fill()) {
            at += afterReturn && buffer[at] == '\n' ? 1 : 0;
            afterReturn = false;
            int from = at;
            while (at < filled && (buffer[at] > '\r' || !endsText(buffer[at]))) {
                at++;
            }
            if (at == filled) {
                InputLimits.LINE.check(line.append(buffer, from, at - from).length());
                continue;
            }
            number++;
            if (buffer[at] == 0) {
                throw error("this is not text. " + FileErrors.READABLE);
            }
            afterReturn = buffer[at++] == '\r';
            int length = at - 1 - from;
            return line.isEmpty()
                    ? new String(buffer, from, length)
                    : line.append(buffer, from, length).toString();
        }
        number += line.isEmpty() ? 0 : 1;
        return line.isEmpty() ? null : line.toString();
    }

    private static boolean endsText(char c) {
        return c == '\n' || c == '\r' || c == 0;
    }

    private boolean fill() throws IOException {
        at = 0;
        filled = 0;
        filled = Math.max(0, in.read(buffer));
        return filled > 0;
    }

    /** A fault in the line that was read last. */
    public IOException error(String cause) {
        return new IOException("line " + number + ": " + cause);
    }

    /** A piece of input for a message. */
    public static String quote(String text) {
        return "'" + (text.length() <= QUOTED_LENGTH ? text : "..." + text.substring(text.length() - QUOTED_LENGTH))
                + "'";
    }
}
