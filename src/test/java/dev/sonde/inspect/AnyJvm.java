package dev.sonde.inspect;

import static dev.sonde.inspect.Subject.methods;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import dev.sonde.testing.Obstacle;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** What holds however the JVM was started. */
public class AnyJvm {
    public void aNullThreadIsRefusedByName() {
        assertThatNullPointerException().isThrownBy(() -> Sonde.inspect(null)).withMessage("thread");
    }

    public void aNewOrEndedThreadHasNoFramesAndSaysWhy() throws InterruptedException {
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            Thread thread = builder.name("brief").unstarted(() -> {});
            ThreadSnapshot before = Sonde.inspect(thread);
            thread.start();
            thread.join();
            ThreadSnapshot after = Sonde.inspect(thread);

            assertThat(before.toString()).startsWith("\"brief\" #").endsWith(" NEW\nThe thread has not been started.");
            assertThat(after.toString()).endsWith(" TERMINATED\nThe thread has ended.");
            assertThat(after).isEqualTo(Sonde.inspect(thread)).isNotEqualTo(before);
        }
    }

    public void theCurrentThreadsFramesBeginAtTheCallersLine() {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        ThreadSnapshot snapshot = Sonde.inspect(Thread.currentThread());

        assertThat(snapshot.state()).isEqualTo(Thread.State.RUNNABLE);
        assertThat(snapshot.frames().getFirst().frame())
                .hasToString(AnyJvm.class.getName() + ".theCurrentThreadsFramesBeginAtTheCallersLine:" + (line + 1));
        assertThat(methods(snapshot)).endsWith("main");
    }

    public void theCallersInterruptAndBlockerAreKept() {
        Thread.currentThread().interrupt();
        LockSupport.setCurrentBlocker("mine");
        Sonde.inspect(Thread.currentThread());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(LockSupport.getBlocker(Thread.currentThread())).isEqualTo("mine");
        LockSupport.setCurrentBlocker(null);
    }

    public void runningAndParkedThreadsOfBothKindsShowTheirFrames() {
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            try (Subject subject = new Subject(builder, s -> s.spin(1))) {
                ThreadSnapshot snapshot = Sonde.inspect(subject.thread);
                assertThat(snapshot.state()).isEqualTo(Thread.State.RUNNABLE);
                if (subject.thread.isVirtual() && !Obstacle.isAbsent()) {
                    assertThat(snapshot.notes()).anyMatch(note -> note.contains("running virtual thread"));
                } else {
                    assertThat(methods(snapshot)).startsWith("spin").contains("run");
                }
                assertThat(snapshot.toString()).doesNotContain("at dev.sonde.inspect.Subject$$Lambda");
            }
            try (Subject subject = new Subject(builder, s -> s.park(1))) {
                ThreadSnapshot snapshot = subject.inspectWhen(Thread.State.WAITING);
                assertThat(snapshot.state()).isEqualTo(Thread.State.WAITING);
                assertThat(snapshot.toString()).contains("LockSupport.park:", "Subject.park:");
            }
        }
    }

    public void aThreadThatWaitsForTheCallersMonitorIsBlocked() {
        Object lock = new Object();
        Subject subject;
        ThreadSnapshot snapshot;
        synchronized (lock) {
            subject = new Subject(Thread.ofPlatform(), s -> s.enter(lock));
            snapshot = subject.inspectWhen(Thread.State.BLOCKED);
        }
        subject.close();

        assertThat(snapshot.state()).isEqualTo(Thread.State.BLOCKED);
        assertThat(methods(snapshot)).startsWith("enter");
    }

    public void aCarrierShowsItsOwnFramesEvenToTheThreadThatItCarries() throws Exception {
        FutureTask<ThreadSnapshot> task = new FutureTask<>(() -> Sonde.inspect(carrierOf(Thread.currentThread())));
        Sonde.inspect(Thread.currentThread()); // the first call waits, and might move to another carrier
        Thread.startVirtualThread(task);
        assertThat(task.get().toString()).contains("Continuation.run", "ForkJoinWorkerThread.run");

        try (Subject subject = new Subject(Thread.ofVirtual(), s -> s.spin(1))) {
            assertThat(methods(Sonde.inspect(carrierOf(subject.thread))))
                    .contains("runContinuation")
                    .doesNotContain("spin");
        }
    }

    static Thread carrierOf(Thread virtual) {
        String name = virtual.toString().replaceFirst(".*@", "");
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public void aThreadsOwnOverridesAreNotCalled() throws InterruptedException {
        AtomicInteger calls = new AtomicInteger();
        FutureTask<ThreadSnapshot> gate = new FutureTask<>(() -> null);
        Thread thread = new Thread() {
            @Override
            public void run() {
                while (!gate.isDone()) {
                    Thread.onSpinWait();
                }
            }

            @Override
            public State getState() {
                calls.incrementAndGet();
                return State.NEW;
            }

            @Override
            public StackTraceElement[] getStackTrace() {
                calls.incrementAndGet();
                return new StackTraceElement[0];
            }
        };
        thread.start();
        ThreadSnapshot snapshot = Sonde.inspect(thread);
        gate.run();
        thread.join();

        assertThat(calls).hasValue(0);
        assertThat(snapshot.state()).isNotEqualTo(Thread.State.NEW);
    }

    public void aVeryDeepStackIsCutUnderAMarker() {
        ThreadSnapshot snapshot = descend(2100);

        assertThat(snapshot.frames().size()).isBetween(2000, 2049);
        assertThat(snapshot.frames().getLast().frame().name()).isEqualTo("[truncated]");
    }

    static ThreadSnapshot descend(int levels) {
        return levels == 0 ? Sonde.inspect(Thread.currentThread()) : descend(levels - 1);
    }
}
