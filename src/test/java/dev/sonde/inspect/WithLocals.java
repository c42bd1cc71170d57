package dev.sonde.inspect;

import static dev.sonde.inspect.Subject.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import dev.sonde.ThreadSnapshot.Call;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.testing.Native;
import dev.sonde.vm.JvmtiUse;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A JVM that was started as {@code run --locals} starts it. */
public class WithLocals extends AnyJvm {
    /** Another agent, which suspends the thread named "!" and holds the right to do so only for a moment. */
    private static final String OTHER_AGENT = """
            #include <jvmti.h>
            static jvmtiEnv *tool;
            static jthread subject;
            static const jvmtiCapabilities SUSPENSION = {.can_suspend = 1};
            long suspend(long unused) {
                JavaVM *vm; JNIEnv *env; jsize count;
                JNI_GetCreatedJavaVMs(&vm, 1, &count);
                (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_21);
                (*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_21);
                (*env)->PushLocalFrame(env, 256);
                jthread *threads;
                (*tool)->GetAllThreads(tool, &count, &threads);
                for (int i = 0; i < count; i++) {
                    jvmtiThreadInfo info;
                    (*tool)->GetThreadInfo(tool, threads[i], &info);
                    if (info.name[0] == '!') subject = (*env)->NewGlobalRef(env, threads[i]);
                }
                (*env)->PopLocalFrame(env, 0);
                return (*tool)->AddCapabilities(tool, &SUSPENSION) | (*tool)->SuspendThread(tool, subject) |
                       (*tool)->RelinquishCapabilities(tool, &SUSPENSION);
            }
            long resume(long unused) {
                return (*tool)->AddCapabilities(tool, &SUSPENSION) | (*tool)->ResumeThread(tool, subject) |
                       (*tool)->RelinquishCapabilities(tool, &SUSPENSION);
            }
            """;

    public void everyTypeOfArgumentIsRead() {
        Call call = all(true, (byte) -2, 'é', (short) -3, -4, 1L << 40, 1.5f, -2.5, "five", new int[] {6, 7})
                .frames()
                .getFirst();

        assertThat(call.arguments())
                .hasToString("{z=true, b=-2, c='é', s=-3, i=-4, j=1099511627776, f=1.5, d=-2.5, text=\"five\", "
                        + "array=[6, 7]}");
        assertThat(call.locals()).containsExactly(entry("self", Values.object(Thread.currentThread())));
        assertThat(call.frame().descriptor()).startsWith("(ZBCSIJFD");
        assertThat(JvmtiUse.INSPECTION.isTaken()).isTrue();
    }

    @SuppressWarnings("UnusedVariable")
    private static ThreadSnapshot all(
            boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {
        Thread self = Thread.currentThread();
        ThreadSnapshot notYetSet = Sonde.inspect(self);
        return notYetSet;
    }

    /** As a thread holds them that was stopped between {@code new} and the end of the constructor. */
    public void objectsUnderConstructionAreShownByIdentity() throws ReflectiveOperationException {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Method allocate = field.getType().getMethod("allocateInstance", Class.class);
        for (Class<?> type : List.of(String.class, Thread.State.class)) {
            Object blank = allocate.invoke(field.get(null), type);

            assertThat(holding(blank).frames().getFirst().arguments())
                    .containsExactly(entry("held", "%s@%x".formatted(type.getName(), System.identityHashCode(blank))));
        }
    }

    @SuppressWarnings("UnusedVariable")
    private static ThreadSnapshot holding(Object held) {
        return Sonde.inspect(Thread.currentThread());
    }

    public void runningAndParkedThreadsOfBothKindsShowTheirVariables() {
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            try (Subject subject = new Subject(builder, s -> s.spin(21))) {
                assertThat(Sonde.inspect(subject.thread).toString())
                        .containsPattern("\n  at dev.sonde.inspect.Subject.spin:\\d+\n")
                        .contains("\n      this = " + Values.object(subject)
                                + "\n      ticket = 21\n      doubled = 42\n");
            }
            try (Subject subject = new Subject(builder, s -> s.park(4))) {
                assertThat(call(subject.inspectWhen(Thread.State.WAITING), "Subject.park")
                                .locals())
                        .containsExactly(entry("doubled", "8"));
            }
        }
    }

    public void aVirtualThreadReadsItsOwnVariables() throws Exception {
        FutureTask<ThreadSnapshot> task = new FutureTask<>(() -> descend(1));
        Thread.startVirtualThread(task);

        assertThat(task.get().frames().get(1).arguments()).containsExactly(entry("levels", "1"));
    }

    public void aNullIsDoubtedOnAVirtualThreadOnly() throws Exception {
        FutureTask<ThreadSnapshot> task = new FutureTask<>(WithLocals::withNull);
        Thread.startVirtualThread(task);

        assertThat(task.get().notes()).anyMatch(note -> note.contains("-XX:-DoEscapeAnalysis"));
        assertThat(withNull().notes()).noneMatch(note -> note.contains("-XX:-DoEscapeAnalysis"));
    }

    private static ThreadSnapshot withNull() {
        return all(false, (byte) 0, 'a', (short) 0, 0, 0, 0, 0, null, null);
    }

    public void aCarriersVariablesStayWithTheirFramesWhileVirtualThreadsComeAndGo() throws Exception {
        FutureTask<Thread> task = new FutureTask<>(() -> carrierOf(Thread.currentThread()));
        Thread.startVirtualThread(task);
        Thread carrier = task.get();
        try (Subject first = new Subject(Thread.ofVirtual(), Subject::hop);
                Subject second = new Subject(Thread.ofVirtual(), Subject::hop)) {
            for (int i = 0; i < 40; i++) {
                ThreadSnapshot snapshot = Sonde.inspect(carrier);

                assertThat(snapshot.toString()).doesNotContain("<unavailable>");
                assertThat(call(snapshot, "ForkJoinWorkerThread.run").arguments())
                        .containsEntry("this", Values.object(carrier));
            }
        }
    }

    public void aNativeFrameIsThereWithoutVariables() {
        try (Subject subject = new Subject(Thread.ofPlatform(), s -> s.park(1))) {
            Call call = subject.inspectWhen(Thread.State.WAITING).frames().getFirst();

            assertThat(call.frame().kind()).isEqualTo(Kind.NATIVE);
            assertThat(call.arguments()).isEmpty();
        }
    }

    public void variablesPastTheBoundAreMarked() {
        ThreadSnapshot snapshot = descend(1030);

        assertThat(snapshot.frames().get(1023).arguments()).containsExactly(entry("levels", "1023"));
        assertThat(snapshot.frames().get(1024).arguments()).containsExactly(entry("levels", "<not read>"));
        assertThat(snapshot.notes()).anyMatch(note -> note.contains("innermost 1024 variables"));
    }

    public void aSnapshotKeepsNoObjectAlive() {
        int[] array = {1, 2};
        WeakReference<Object> reference = new WeakReference<>(array);
        ThreadSnapshot snapshot = all(false, (byte) 0, 'a', (short) 0, 0, 0, 0, 0, "", array);
        array = null;
        System.gc();

        assertThat(reference.refersTo(null)).isTrue();
        assertThat(snapshot.toString()).contains("array = [1, 2]");
    }

    public void threadsThatInspectEachOtherAllFinish() throws Exception {
        inspectEachOther(Thread.ofVirtual());
    }

    static void inspectEachOther(Thread.Builder first) throws Exception {
        AtomicReferenceArray<Thread> threads = new AtomicReferenceArray<>(3);
        List<FutureTask<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < threads.length(); i++) {
            tasks.add(new FutureTask<>(() -> {
                int withheld = 0;
                for (int round = 0; round < 30; round++) {
                    ThreadSnapshot snapshot = Sonde.inspect(threads.get(round % threads.length()));
                    withheld += snapshot.notes().toString().contains("No variables") ? 1 : 0;
                }
                return withheld;
            }));
            threads.set(i, (i == 0 ? first : Thread.ofPlatform()).unstarted(tasks.get(i)));
        }
        for (int i = 0; i < threads.length(); i++) {
            threads.get(i).start();
        }

        for (FutureTask<Integer> task : tasks) {
            assertThat(task.get()).isZero();
        }
    }

    public void anotherAgentCanSuspendAfterwardsAndItsThreadIsNotResumed() {
        Native agent = Native.of(OTHER_AGENT);
        try (Subject subject = new Subject(Thread.ofPlatform().name("!"), s -> s.spin(3))) {
            Sonde.inspect(subject.thread);
            assertThat(agent.call("suspend", 0)).isZero();
            ThreadSnapshot snapshot = Sonde.inspect(subject.thread);

            assertThat(agent.call("resume", 0)).as("JVMTI's error").isZero();
            assertThat(call(snapshot, "spin").arguments()).containsEntry("ticket", "3");
        }
    }
}
