package dev.sonde.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/** Trains an AOT cache, which needs JDK 25 or later and a class path of jars. */
public final class AotCache {
    private AotCache() {}

    /** The compiled tests and workloads. */
    public static Path testJar() {
        Path jar = Scratch.folder().resolve("tests.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "c0f",
                        jar.toString(),
                        "-C",
                        Jvm.testClasses().toString(),
                        ".");
        return jar;
    }

    /** Runs the JVM, and gives the flags that make another use its cache or fail. */
    public static List<String> train(Jvm training) {
        Path cache = Scratch.folder().resolve("app.aot");
        training.flags("-XX:AOTCacheOutput=" + cache).run().succeeded();
        return List.of("-XX:AOTCache=" + cache, "-XX:AOTMode=on");
    }
}
