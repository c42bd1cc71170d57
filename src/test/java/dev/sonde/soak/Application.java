package dev.sonde.soak;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Work;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@link RedeployIT} deploys. It uses a container's pool, and leaves a label open on the calling thread. */
public final class Application implements Function<Executor, AutoCloseable> {
    @Override
    public AutoCloseable apply(Executor pool) {
        List<Recorder> others = Stream.of("wall", "alloc", "live", "lock", "cpu,engine=portable")
                .map(settings -> Sonde.start(Settings.parse(settings)))
                .toList();
        Profile profile;
        try (Recorder recorder = Sonde.start(Settings.parse("cpu:1ms"))) {
            CompletableFuture.runAsync(Application::serve, Sonde.wrapExecutor(pool))
                    .join();
            CompletableFuture.runAsync(() -> Sonde.label("never", "closed"), pool)
                    .join();
            profile = recorder.stop();
        }
        others.forEach(Recorder::close);
        Profile route = profile.byLabel("route").get("/a");
        if (route == null
                || route.share("Application.serve") < 0.5
                || !profile.toString().contains("Work.churn")) {
            throw new AssertionError(profile);
        }
        return Sonde.label("inherited", "by the container's next thread");
    }

    private static void serve() {
        try (var _ = Sonde.label("route", "/a")) {
            Work.burn(100);
            Work.sink = Sonde.inspect(Thread.currentThread()).frames().size();
        }
    }
}
