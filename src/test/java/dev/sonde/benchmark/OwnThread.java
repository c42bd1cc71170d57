package dev.sonde.benchmark;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Calls a workload's {@code main} on a thread that does nothing else, and prints that thread's CPU time. The JVM's
 * start and end are then left out by thread, alike for both profilers, and no failed walk is left out with them.
 */
public final class OwnThread {
    static final String NAME = "workload";

    private OwnThread() {}

    public static void main(String[] arguments)
            throws ReflectiveOperationException, ExecutionException, InterruptedException {
        Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
        Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        // A first reflective call spins up method handles for milliseconds, which must not fall on the new thread.
        OwnThread.class.getMethod("warmUp", String[].class).invoke(null, rest);
        Callable<Long> work = () -> {
            main.invoke(null, rest);
            return clock.getCurrentThreadCpuTime();
        };
        FutureTask<Long> cpuNanos = new FutureTask<>(work);
        new Thread(cpuNanos, NAME).start();
        System.out.println("thread_cpu_ns=" + cpuNanos.get());
    }

    public static void warmUp(String[] arguments) {}
}
