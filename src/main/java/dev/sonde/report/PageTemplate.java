package dev.sonde.report;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The page, as {@link PageBundler} left it: texts and the names of slots by turns, each after its length. It is read
 * once, since a suite writes thousands of pages.
 */
final class PageTemplate {
    static final String RESOURCE = "page.bundle";

    /** The last slot, which stays empty. */
    static final String END = "end";

    @SuppressWarnings("ArrayRecordComponent") // it is only ever written out
    record Piece(byte[] text, String slot) {}

    private static volatile @Nullable List<Piece> shared;

    private PageTemplate() {}

    static List<Piece> pieces() throws IOException {
        List<Piece> pieces = shared;
        if (pieces == null) {
            pieces = read();
            shared = pieces;
        }
        return pieces;
    }

    private static List<Piece> read() throws IOException {
        try (InputStream in = PageTemplate.class.getResourceAsStream(RESOURCE)) {
            if (in == null) {
                throw new IOException("this copy of Sonde lacks its resource " + RESOURCE);
            }
            List<Piece> pieces = new ArrayList<>();
            for (ByteBuffer bundle = ByteBuffer.wrap(in.readAllBytes()); bundle.hasRemaining(); ) {
                pieces.add(new Piece(next(bundle), new String(next(bundle), StandardCharsets.UTF_8)));
            }
            return List.copyOf(pieces);
        }
    }

    private static byte[] next(ByteBuffer bundle) {
        byte[] bytes = new byte[bundle.getInt()];
        bundle.get(bytes);
        return bytes;
    }
}
