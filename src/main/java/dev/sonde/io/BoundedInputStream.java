package dev.sonde.io;

import dev.sonde.model.InputLimits;
import dev.sonde.model.Units;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/** A stream that ends at the limit on a file's size, and says where its compression is damaged. */
public final class BoundedInputStream extends InputStream {
    public static final class DamagedException extends IOException {
        private static final long serialVersionUID = 1;

        DamagedException(String message, IOException cause) {
            super(message, cause);
        }
    }

    private final InputStream in;
    private long count;

    public BoundedInputStream(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
            int read = in.read(bytes, offset, length);
            count += Math.max(0, read);
            InputLimits.BYTES.check(count);
            return read;
        } catch (EOFException | ZipException e) {
            String fault = e instanceof EOFException ? "cut off" : "damaged";
            throw new DamagedException("its gzip is " + fault + " after " + Units.count(count) + " unpacked bytes", e);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
