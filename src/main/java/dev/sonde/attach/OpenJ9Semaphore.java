package dev.sonde.attach;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Wakes OpenJ9's attach listeners. All that share a folder wait on one System V semaphore, so none can be woken alone.
 * A woken one looks for a request, and then waits for the lock on its own file, so that it takes no second turn.
 */
final class OpenJ9Semaphore implements Closeable {
    private static final int PROJECT = 0xA1;
    private static final short IPC_NOWAIT = 0x800;
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final List<FileChannel> locks = new ArrayList<>();
    private final Path target;
    private final Path common;
    private final int semaphore;
    private int rung;

    /** @param target the folder of the listener that is to answer */
    OpenJ9Semaphore(Path target) throws IOException {
        this.target = target;
        common = target.resolve("..");
        try (Arena arena = Arena.ofConfined()) {
            long name =
                    arena.allocateFrom(common.resolve("_notifier").toString()).address();
            semaphore = Libc.call("semget", Libc.call("ftok", name, PROJECT, 0), 0, 0);
        }
        if (semaphore < 0) {
            throw new IOException("the semaphore that it waits on is gone, or its file _notifier is. Restart it");
        }
    }

    /** Waits for other tools, OpenJ9's own too, to be done. */
    void awaitTurn() throws IOException {
        Path file = common.resolve("_attachlock");
        try {
            FileChannel.open(file, CREATE_NEW, WRITE).close();
            // Other users' tools lock it too.
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (FileAlreadyExistsException _) {
            // It stays for good.
        }
        FileChannel turn = open(file);
        long start = System.nanoTime();
        while (turn.tryLock() == null) {
            AgentLoader.checkTimeout(start);
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        for (Path listener : listeners()) {
            // After the last tool's request, the target may have yet to pass its lock. Held there, it would never
            // answer.
            if (listener.endsWith(target.getFileName())) {
                continue;
            }
            try {
                var _ = open(listener.resolve("attachNotificationSync")).tryLock();
            } catch (IOException _) {
                // That VM is starting or gone. At worst it takes two turns, and the next ring makes up for it.
            }
        }
    }

    private FileChannel open(Path file) throws IOException {
        locks.add(FileChannel.open(file, READ, WRITE, NOFOLLOW_LINKS));
        return locks.getLast();
    }

    private List<Path> listeners() throws IOException {
        try (Stream<Path> entries = Files.list(common)) {
            return entries.filter(Files::isDirectory).toList();
        }
    }

    void post() throws IOException {
        int count = listeners().size();
        if (!add(count)) {
            throw new IOException("the semaphore that it waits on cannot be raised");
        }
        rung += count;
    }

    private boolean add(int count) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long sembuf = arena.allocateFrom(ValueLayout.JAVA_SHORT, (short) 0, (short) count, IPC_NOWAIT)
                    .address();
            return Libc.call("semop", semaphore, sembuf, 1) == 0;
        }
    }

    /** Takes back the turns that nobody took. */
    @Override
    public void close() throws IOException {
        try {
            while (rung > 0 && add(-1)) {
                rung--;
            }
        } finally {
            for (FileChannel lock : locks.reversed()) {
                lock.close();
            }
        }
    }
}
