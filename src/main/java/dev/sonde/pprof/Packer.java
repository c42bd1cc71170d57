package dev.sonde.pprof;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Gzips quickly, and leaves the stream under it open. Past its first megabytes, a thread packs while the caller goes on. */
final class Packer extends OutputStream {
    private static final int BUFFER = 1 << 16;
    private static final int ALONE_BYTES = 8 << 20;

    private final Gzip gzip;

    /** It starts its thread only when given work. */
    private final ExecutorService helper = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("sonde-gzip").daemon().factory());

    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    private long written;

    Packer(OutputStream out) throws IOException {
        gzip = new Gzip(out);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        written += length;
        if (written <= ALONE_BYTES) {
            gzip.write(bytes, offset, length);
            return;
        }
        byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
        await();
        last = CompletableFuture.runAsync(() -> pack(copy), helper);
    }

    private void pack(byte[] bytes) {
        try {
            gzip.write(bytes);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private void await() throws IOException {
        try {
            last.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    void finish() throws IOException {
        await();
        gzip.finish();
    }

    @Override
    public void close() {
        helper.close();
        gzip.close();
    }

    private static final class Gzip extends GZIPOutputStream {
        Gzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }

        @Override
        public void close() {
            def.end();
        }
    }
}
