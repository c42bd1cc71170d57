package workloads;

import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.security.Security;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.logging.LogManager;

/**
 * Makes the JDK's settings late, and prints which took effect. Usage: LateSettings MILLISECONDS.
 * As an agent before Sonde's, it also prints every property that was read until then.
 */
public final class LateSettings {
    static final Set<String> READ = ConcurrentHashMap.newKeySet();

    public static final class OwnLogManager extends LogManager {}

    public static void premain(String options) {
        Properties watched = new Properties() {
            @Override
            public String getProperty(String key) {
                READ.add(key);
                return super.getProperty(key);
            }
        };
        watched.putAll(System.getProperties());
        System.setProperties(watched);
    }

    public static void main(String[] args) throws Exception {
        long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000;
        while (System.nanoTime() < end) {
            Inlined.spin(0.01);
            Thread.sleep(10);
        }
        System.out.println(String.join(" ", new TreeSet<>(READ)));

        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "5");
        System.setProperty("java.net.preferIPv4Stack", "true");
        System.setProperty("user.timezone", "Asia/Kathmandu");
        System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
        System.setProperty("java.security.properties", args[1]);

        Thread.ofVirtual().start(() -> {}).join();
        int carriers = 0;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread instanceof ForkJoinWorkerThread worker && worker.getPool() != ForkJoinPool.commonPool()) {
                carriers = worker.getPool().getParallelism();
            }
        }
        String network = "IPv6";
        try {
            SocketChannel.open(StandardProtocolFamily.INET6).close();
        } catch (UnsupportedOperationException e) {
            network = "IPv4";
        }
        System.out.println(ForkJoinPool.getCommonPoolParallelism() + " " + carriers + " " + network + " "
                + TimeZone.getDefault().getID() + " "
                + LogManager.getLogManager().getClass().getSimpleName() + " "
                + Security.getProperty("late"));
    }
}
