package dev.sonde.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Deployment;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Native;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The setting {@code sonde.test.deployments} says how often. */
@Tag("long")
class RedeployIT {
    private static final String SETTING = "sonde.test.deployments";
    private static final int DEPLOYMENTS = Integer.getInteger(SETTING, 8);

    /** How many are deployed between two collections. */
    private static final int WAVE = 2;

    @Test
    void anApplicationThatBundlesSondeLeavesNothingBehindHoweverOftenItIsDeployed() {
        Jvm jvm = Forking.jvm(getClass(), "redeploy", "-D" + SETTING + '=' + DEPLOYMENTS)
                // The optimising compiler's own memory, or a heap that changes size, would hide a leak.
                .flags("-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch")
                // The JDK softly remembers the last record that was compared, of whichever loader.
                .flags("-XX:SoftRefLRUPolicyMSPerMB=0")
                // glibc keeps some free memory in each of its arenas, and every new thread may take another.
                .under("env", "MALLOC_ARENA_MAX=1")
                .limit(Duration.ofSeconds(120 + 5L * DEPLOYMENTS));

        System.out.print(Forking.run(jvm).out());
    }

    @Test
    void aLoaderThatIsClosedStraightAfterItsRecorderGoesWithoutAWord() {
        Jvm.Result result = Forking.run(Forking.jvm(getClass(), "undeployAtOnce", "-XX:SoftRefLRUPolicyMSPerMB=0"));

        assertThat(result.out() + result.err()).isEmpty();
    }

    /** Records for no time at all. */
    public static final class Hasty implements Consumer<String> {
        @Override
        public void accept(String settings) {
            Sonde.start(Settings.parse(settings)).close();
        }
    }

    void undeployAtOnce() throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (String settings : List.of("cpu:1ms", "wall", "alloc", "lock", "cpu,engine=portable")) {
            loaders.add(deployInHaste(settings));
        }
        assertCollected(loaders);
    }

    private static WeakReference<ClassLoader> deployInHaste(String settings) throws Exception {
        try (Deployment deployment = new Deployment()) {
            deployment.<Consumer<String>>make(Hasty.class).accept(settings);
            return new WeakReference<>(deployment.loader());
        }
    }

    void redeploy() throws Exception {
        Native libc = Native.of("""
                #include <malloc.h>
                long in_use(long unused) {
                    malloc_trim(0); // or what is free would count as resident
                    struct mallinfo all = mallinfo();
                    return (long)all.uordblks + all.hblkhd;
                }
                """);
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> {}).get();
        deployAndCollect(pool);
        deployAndCollect(pool);
        long allocated = libc.call("in_use", 0);
        Footprint before = Footprint.atRest();
        int signals = handledSignals();

        for (int done = 2 * WAVE; done < DEPLOYMENTS; done += WAVE) {
            deployAndCollect(pool);
        }

        long growth = (libc.call("in_use", 0) - allocated) >> 10;
        Footprint after = Footprint.atRest();
        long libraries = mappings("r-xp", "sonde-" + ProcessHandle.current().pid() + '-');
        System.out.printf(
                "%d deployments: %s, malloc %+d kB, libraries %d%n",
                DEPLOYMENTS, after.since(before), growth, libraries);
        assertThat(after.faultsSince(before)).isEmpty();
        // The JDK frees a library a moment after its loader, which may be too late for the next wave.
        assertThat(libraries).isBetween(1L, 2L * WAVE);
        assertThat(mappings("", "perf_event")).isZero();
        assertThat(handledSignals()).isEqualTo(signals);
        assertThat(growth).isLessThan(8 << 10);
        // Each deployment leaves an idle thread of this test's, with its stack.
        assertThat((after.resident() - before.resident()) >> 10).isLessThan((16 << 10) + 128L * DEPLOYMENTS);
    }

    private static void deployAndCollect(Executor pool) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < WAVE; i++) {
            loaders.add(deploy(pool));
        }
        assertCollected(loaders);
    }

    private static void assertCollected(List<WeakReference<ClassLoader>> loaders) throws InterruptedException {
        for (int i = 0; i < 60 && !loaders.isEmpty(); i++) {
            Thread.sleep(300);
            System.gc();
            loaders.removeIf(loader -> loader.refersTo(null));
        }
        assertThat(loaders).as("loaders that were not collected").isEmpty();
    }

    private static WeakReference<ClassLoader> deploy(Executor pool) throws Exception {
        try (Deployment deployment = new Deployment()) {
            Function<Executor, AutoCloseable> application = deployment.make(Application.class);
            try (var _ = application.apply(pool)) {
                Thread.ofPlatform().daemon().start(RedeployIT::idle);
            }
            return new WeakReference<>(deployment.loader());
        }
    }

    private static void idle() {
        while (!Thread.interrupted()) {
            LockSupport.park();
        }
    }

    private static long mappings(String permissions, String name) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(permissions) && line.contains(name))
                .count();
    }

    private static int handledSignals() throws IOException {
        String mask = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*SigCgt:\\s*(\\w+).*", "$1");
        return Long.bitCount(Long.parseUnsignedLong(mask, 16));
    }
}
