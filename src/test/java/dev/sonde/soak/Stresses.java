package dev.sonde.soak;

import dev.sonde.Sonde;
import dev.sonde.testing.Classes;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** What a program can do to a profiler. Each is one short step, to be repeated. */
public final class Stresses {
    /** A template: the digits in its names are rewritten. */
    public static final class Class00000 implements Runnable {
        @Override
        public void run() {
            method00000();
        }

        private static void method00000() {
            for (int i = 0; i < 3; i++) {
                Work.churn();
            }
        }
    }

    private static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    private static final MethodHandle CONSTANT = SITE.dynamicInvoker();
    private static final MethodHandle SPIN =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final Object MONITOR = new Object();

    private static Instrumentation instrumentation;

    private Stresses() {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static void loadAndUnload(int turn) throws ReflectiveOperationException, IOException {
        byte[] bytes = Classes.rewritten(Class00000.class, "00000", Integer.toString(10_000 + turn % 90_000));
        Classes.disposable(bytes).run();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        ((Runnable) hidden.getConstructor().newInstance()).run();
        if (turn % 50 == 49) {
            System.gc();
        }
    }

    static void redefine(int turn) throws Exception {
        new Class00000().run();
        if (turn % 20 == 0) {
            byte[] bytes = Classes.rewritten(Class00000.class, "Stresses.java", "Stresse" + turn % 7 + ".java");
            instrumentation.redefineClasses(new ClassDefinition(Class00000.class, bytes));
        }
    }

    /** The JIT takes the site's target for a constant, and discards the running loop when it changes. */
    static void deoptimise(int turn) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            if (i == 0 || (i == 150_000 && turn % 8 == 0)) {
                SITE.setTarget(turn % 8 == 0 ? MethodHandles.constant(int.class, turn + i) : SITE.getTarget());
            }
            sum += (int) CONSTANT.invokeExact();
        }
        Work.sink = sum;
    }

    static void overflow(int turn) throws InterruptedException {
        Runnable dive = () -> {
            try {
                Work.sink = descend(0);
            } catch (StackOverflowError _) {
                Work.churn();
            }
        };
        (turn % 2 == 0 ? Thread.ofPlatform().stackSize(256 << 10) : Thread.ofVirtual())
                .start(dive)
                .join();
    }

    private static long descend(long depth) {
        return depth < 0 ? 0 : 31 * descend(depth + 1) + 1;
    }

    static void comeAndGo(int turn) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        try (var _ = Sonde.label("turn", Integer.toString(turn))) {
            for (int i = 0; i < 12; i++) {
                threads.add((i < 3 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> contend(20)));
            }
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void contend(int depth) {
        if (depth > 0) {
            contend(depth - 1);
            return;
        }
        LockSupport.parkNanos(200_000);
        synchronized (MONITOR) {
            Work.churn();
        }
        LOCK.lock();
        try {
            LockSupport.parkNanos(1);
        } finally {
            LOCK.unlock();
        }
    }

    /** @param library exports {@code long spin(long)} */
    static void call(Path library, String function) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            Work.sink = (long) SPIN.invokeExact(
                    SymbolLookup.libraryLookup(library, arena).find(function).orElseThrow(), 300_000L);
        }
    }

    /** Fills the heap to the last bytes, and keeps it full for a moment. */
    static void exhaustHeap() {
        Object[] chain = null;
        // Near the end, some collectors free a few bytes at a time for minutes.
        long deadline = System.nanoTime() + 2_000_000_000;
        for (int size = 1 << 20; size >= 4 && deadline - System.nanoTime() > 0; ) {
            try {
                chain = new Object[] {chain, new byte[size]};
            } catch (OutOfMemoryError _) {
                size /= 64;
            }
        }
        try {
            LockSupport.parkNanos(30_000_000);
        } finally {
            Reference.reachabilityFence(chain);
        }
    }
}
