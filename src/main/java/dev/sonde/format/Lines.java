package dev.sonde.format;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The lines of a text that are not blank, stripped, with their numbers for error messages. */
final class Lines {
    private static final int QUOTED_LENGTH = 60;

    private final BufferedReader in;
    private long number;

    Lines(InputStream stream) throws IOException {
        // Not BufferedInputStream: it calls available(), which on Java 22 fails on a pipe.
        PushbackInputStream bytes = new PushbackInputStream(stream);
        int first = bytes.read();
        if (first >= 0) {
            bytes.unread(first);
        }
        // FE or FF begins the byte-order mark of UTF-16, which PowerShell writes, and never occurs in UTF-8.
        Charset charset = first >= 0xFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        // The decoder runs ahead of the lines. Bad bytes become NUL, so that the error can name their line.
        in = new BufferedReader(new InputStreamReader(
                bytes,
                charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\0")));
    }

    /** The next line, or null at the end. */
    @Nullable
    String next() throws IOException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            number++;
            if (line.indexOf('\0') >= 0) {
                throw error("this is not UTF-8 text. " + ProfileReader.READABLE);
            }
            // Files that were joined end to end have a byte-order mark on later lines too.
            String text = (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
            if (!text.isEmpty()) {
                return text;
            }
        }
        return null;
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
