package dev.sonde.cli;

import dev.sonde.io.Content;
import dev.sonde.io.Windows;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.Objects;

/** Where results go. Unlike {@code System.out}, it does not hide a failed write. */
final class StandardOutput {
    /** In place of a file, this name means standard input or output. */
    static final String DASH = "-";

    /** The reader has had enough, as {@code head} does. It ends the command, and is no failure. */
    static final class ClosedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final OutputStream OUT = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);

    private StandardOutput() {}

    static boolean isDash(Path file) {
        return file.toString().equals(DASH);
    }

    static void println(String text) {
        print(text + '\n');
    }

    static void print(String text) {
        write(out -> out.write(text.getBytes(System.out.charset())));
    }

    static void write(Content content) {
        try {
            content.writeTo(OUT);
            OUT.flush();
        } catch (IOException e) {
            if (isBrokenPipe(e)) {
                throw new ClosedException();
            }
            throw new UncheckedIOException("Cannot write to standard output: " + e.getMessage() + '.', e);
        }
    }

    /** Only its message tells, and that is in the user's language. So this breaks a pipe to compare. */
    private static boolean isBrokenPipe(IOException failure) {
        try {
            if (Windows.isRunning()) {
                writeToEndedProcess();
            } else {
                writeToClosedPipe();
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }

    private static void writeToClosedPipe() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
        }
    }

    /** On Windows a {@link Pipe} is a pair of sockets, which fail in other words. */
    private static void writeToEndedProcess() throws IOException {
        String shell = Objects.requireNonNullElse(System.getenv("ComSpec"), "cmd.exe");
        Process ended = new ProcessBuilder(shell, "/d", "/c", "exit").start().onExit().join();
        try (OutputStream pipe = ended.getOutputStream()) {
            pipe.write(0);
        }
    }
}
