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
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Where results go. Unlike {@code System.out}, it does not hide a failed write. */
final class StandardOutput {
    /** In place of a file, this name means standard input or output. */
    static final String DASH = "-";

    /** The reader has had enough, as {@code head} does. It ends the command, and is no failure. */
    static final class ClosedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final int BUFFER = 1 << 16;
    private static final OutputStream OUT = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER);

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
        if (Windows.isRunning()) {
            return brokenPipeMessagesOfWindows().contains(failure.getMessage());
        }
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }

    /**
     * There a {@link Pipe} is a pair of sockets, so this writes to a process that ends without reading. A write that
     * waits meanwhile may fail in other words than one that comes later.
     */
    private static Set<String> brokenPipeMessagesOfWindows() {
        Set<String> messages = new HashSet<>();
        String shell = Objects.requireNonNullElse(System.getenv("ComSpec"), "cmd.exe");
        try (OutputStream pipe =
                new ProcessBuilder(shell, "/d", "/c", "exit").start().getOutputStream()) {
            for (int write = 0; write < 2; write++) {
                try {
                    pipe.write(new byte[BUFFER]);
                } catch (IOException broken) {
                    messages.add(String.valueOf(broken.getMessage()));
                }
            }
        } catch (IOException _) {
            // Then the failure is told as any other.
        }
        return messages;
    }
}
