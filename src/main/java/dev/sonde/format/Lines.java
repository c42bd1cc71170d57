package dev.sonde.format;

import dev.sonde.store.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The lines of a text that are not blank, stripped, with their numbers for error messages. */
final class Lines {
    private static final int QUOTED_LENGTH = 60;

    private final Reader in;
    private final char[] buffer = new char[1 << 14];
    private final StringBuilder line = new StringBuilder();
    private int at;
    private int filled;
    private boolean afterReturn;
    private long number;

    Lines(InputStream stream) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(stream, 2);
        byte[] start = bytes.readNBytes(2);
        bytes.unread(start);
        in = new InputStreamReader(bytes, charset(start));
    }

    /** FE or FF begins the byte-order mark of UTF-16, which PowerShell writes, and never occurs in UTF-8. */
    private static Charset charset(byte[] start) {
        return start.length == 2 && (start[0] & 0xFF) >= 0xFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
    }

    /** The next line, or null at the end. Bytes that are not UTF-8 become U+FFFD. */
    @Nullable
    String next() throws IOException {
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
                Limits.LINE.check(line.append(buffer, from, at - from).length());
                continue;
            }
            number++;
            if (buffer[at] == 0) {
                throw error("this is not text. " + ProfileReader.READABLE);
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
    IOException error(String cause) {
        return new IOException("line " + number + ": " + cause);
    }

    /** A piece of input for a message. */
    static String quote(String text) {
        return "'" + (text.length() <= QUOTED_LENGTH ? text : "..." + text.substring(text.length() - QUOTED_LENGTH))
                + "'";
    }
}
