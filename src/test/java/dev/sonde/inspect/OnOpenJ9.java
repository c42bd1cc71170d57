package dev.sonde.inspect;

import static dev.sonde.inspect.Subject.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import java.util.List;
import java.util.concurrent.FutureTask;

/** An OpenJ9 that grants variables, and whose JIT drops those that it no longer needs. */
public class OnOpenJ9 extends AnyJvm {
    public void everyTypeOfArgumentIsRead() {
        new WithLocals().everyTypeOfArgumentIsRead();
    }

    public void threadsThatInspectEachOtherAllFinish() throws Exception {
        WithLocals.inspectEachOther(Thread.ofPlatform());
    }

    public void runningAndParkedPlatformThreadsShowTheirVariables() {
        try (Subject running = new Subject(Thread.ofPlatform(), s -> s.spin(21));
                Subject parked = new Subject(Thread.ofPlatform(), s -> s.park(4))) {
            assertThat(call(Sonde.inspect(running.thread), "spin").locals()).containsExactly(entry("doubled", "42"));
            assertThat(call(parked.inspectWhen(Thread.State.WAITING), "Subject.park")
                            .locals())
                    .containsExactly(entry("doubled", "8"));
        }
    }

    public void aVirtualThreadReadsItsOwnVariablesDownToItsFirstFrame() throws Exception {
        FutureTask<ThreadSnapshot> task = new FutureTask<>(() -> descend(1));
        Thread thread = Thread.startVirtualThread(task);

        assertThat(task.get().frames().get(1).arguments()).containsExactly(entry("levels", "1"));
        assertThat(call(task.get(), "VirtualThread.run").arguments()).containsEntry("this", Values.object(thread));
    }

    public void aZeroIsDoubted() {
        assertThat(descend(0).notes()).anyMatch(note -> note.contains("-Xjit:disableOSR"));
    }

    public void virtualThreadsThatComeAndGoAndTheirCarrierShowOnlyFramesAndSayWhy() throws Exception {
        FutureTask<Thread> task = new FutureTask<>(() -> carrierOf(Thread.currentThread()));
        Thread.startVirtualThread(task);
        try (Subject first = new Subject(Thread.ofVirtual(), Subject::hop);
                Subject second = new Subject(Thread.ofVirtual(), Subject::hop)) {
            for (int i = 0; i < 1000; i++) {
                for (Thread thread : List.of(task.get(), first.thread)) {
                    ThreadSnapshot snapshot = Sonde.inspect(thread);

                    assertThat(snapshot.frames())
                            .allMatch(call -> call.arguments().isEmpty());
                    assertThat(snapshot.notes()).singleElement().asString().contains("can crash OpenJ9");
                }
            }
        }
    }
}
