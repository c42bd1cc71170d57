package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Shop;

/** The summary opens on the user's own code, however the program is packed. */
@Tag("long")
class OwnCodeIT {
    private static final String SHOP = "workloads/Shop.class";

    private static Path h2() throws URISyntaxException {
        return Path.of(org.h2.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    }

    private static String run(String settings, String... launch) {
        return Jvm.sonde(
                        "run",
                        "-e",
                        settings,
                        "-f",
                        "out.jfr",
                        "--",
                        Jvm.defaultJdk().resolve("bin/java").toString())
                .with(launch)
                .run()
                .succeeded()
                .err();
    }

    private static List<String> firstRows(String summaries) {
        List<String> lines = summaries.lines().toList();
        return IntStream.range(1, lines.size())
                .filter(i -> lines.get(i - 1).contains("Own method"))
                .mapToObj(lines::get)
                .toList();
    }

    @Test
    void inAShadedJarThePlantedMethodComesFirstForEachMetric() throws IOException, URISyntaxException {
        Path jar = Scratch.folder().resolve("my shop.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", Shop.class.getName());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                ZipInputStream library = new ZipInputStream(Files.newInputStream(h2()))) {
            for (ZipEntry entry = library.getNextEntry(); entry != null; entry = library.getNextEntry()) {
                if (!entry.getName().equals("META-INF/MANIFEST.MF")) {
                    out.putNextEntry(new ZipEntry(entry.getName()));
                    library.transferTo(out);
                }
            }
            out.putNextEntry(new ZipEntry(SHOP));
            Files.copy(Jvm.testClasses().resolve(SHOP), out);
        }

        String summaries = run("cpu,wall,alloc,live,lock", "-jar", jar.toString(), "5");

        assertThat(firstRows(summaries)).as(summaries).hasSize(5).allMatch(row -> row.contains("Shop.report:"));
        assertThat(summaries).contains("Own code: loaded from my shop.jar");
        assertThat(summaries.lines().filter(line -> !line.startsWith("sonde: ")))
                .allMatch(line -> line.length() <= 100);
    }

    private static final String APP = """
            package com.acme;
            public class App {
                public static void main(String[] arguments) {
                    for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end; ) {
                        com.acme.lib.Library.spin();
                    }
                }
            }
            """;
    private static final String LIBRARY = """
            package com.acme.lib;
            public class Library {
                public static volatile long sink;
                public static void spin() {
                    for (int i = 0; i < 1_000_000; i++) {
                        sink++;
                    }
                }
            }
            """;

    /** It stands in for Spring Boot's, of which only the name and the folder matter. */
    private static final String BOOT_LAUNCHER = """
            package org.springframework.boot.loader.launch;
            public class JarLauncher {
                public static void main(String[] arguments) throws Exception {
                    java.net.URL classes = new java.net.URL(JarLauncher.class.getResource("/BOOT-INF/classes/").toString());
                    new java.net.URLClassLoader(new java.net.URL[] {classes})
                            .loadClass("com.acme.App").getMethod("main", String[].class).invoke(null, (Object) arguments);
                }
            }
            """;

    private static Path compile(String name, String source, Path to, Path classPath) throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(Scratch.folder().resolve("com/acme")).resolve(name + ".java"), source);
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();

        assertThat(javac.run(
                        System.out,
                        System.err,
                        "-nowarn",
                        "--release",
                        "22",
                        "-cp",
                        classPath.toString(),
                        "-d",
                        to.toString(),
                        file.toString()))
                .isZero();
        return file;
    }

    @Test
    void aLibraryOfTheSameMakerIsOwnCodeOnlyWhereTheSettingSaysSo() throws IOException {
        Path library = Scratch.folder();
        Path app = Scratch.folder();
        Path boot = Scratch.folder();
        compile("Library", LIBRARY, library, library);
        Path source = compile("App", APP, app, library);
        compile("App", APP, boot.resolve("BOOT-INF/classes"), library);
        compile("JarLauncher", BOOT_LAUNCHER, boot, library);
        String both = library + File.pathSeparator + app;

        for (String summary : List.of(
                run("cpu", "-cp", both, "com.acme.App"),
                run("cpu", "-cp", library.toString(), source.toString()),
                run(
                        "cpu",
                        "-cp",
                        library + File.pathSeparator + boot,
                        "org.springframework.boot.loader.launch.JarLauncher"))) {
            assertThat(firstRows(summary))
                    .as(summary)
                    .singleElement()
                    .asString()
                    .containsPattern("App.main:5 +Library.spin");
            assertThat(summary).doesNotContain("guessed");
        }
        Jvm.Result chosen = Jvm.bare("-cp", both, "com.acme.App")
                .agent("app=com.acme.lib,file=out.jfr")
                .run()
                .succeeded();
        for (String saved : List.of("out.html", "out.pb.gz", "again.jfr")) {
            Profile.read(chosen.folder().resolve("out.jfr"))
                    .save(chosen.folder().resolve(saved));
            String summary = Profile.read(chosen.folder().resolve(saved)).toString();

            assertThat(summary).contains("Own code: app=com.acme.lib");
            assertThat(firstRows(summary)).singleElement().asString().contains("Library.spin:");
        }
    }
}
