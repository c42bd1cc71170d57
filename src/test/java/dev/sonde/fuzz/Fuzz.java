package dev.sonde.fuzz;

import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs Jazzer on each reader in turn. bin/fuzz starts it, with Jazzer on the class path. */
public final class Fuzz {
    private static final String PROPERTY = "sonde.fuzz.target";
    private static final Target TARGET = Target.named(System.getProperty(PROPERTY, "elf"));

    private Fuzz() {}

    /** Jazzer's way in. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        List<ProfileData> profiles = TARGET.check(input);
        // Writing takes far longer than reading, so each input gets one profile and one format, and most get none.
        int choice = Arrays.hashCode(input) >>> 8;
        if (!profiles.isEmpty() && choice % 8 == 0) {
            ProfileTrials.use(profiles.get(choice / 64 % profiles.size()), choice / 1024);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String seconds = arguments.length == 0 ? "60" : arguments[0];
        List<String> known = Stream.of(Target.values()).map(Target::toString).toList();
        List<String> names = arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : known;
        if (!seconds.matches("[1-9]\\d{0,6}") || !known.containsAll(names)) {
            System.err.println("Usage: bin/fuzz [SECONDS for each reader, 60 by default [READER...]]");
            System.err.println("The readers are " + String.join(", ", known) + '.');
            System.exit(2);
        }
        boolean clean = true;
        for (String name : names) {
            clean &= fuzz(Target.named(name), seconds);
        }
        System.exit(clean ? 0 : 1);
    }

    private static boolean fuzz(Target target, String seconds) throws IOException, InterruptedException {
        Path folder = Path.of("target", "fuzz", target.toString());
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        Path findings = Files.createDirectories(folder.resolve("findings"));
        Path log = folder.resolve("log.txt");
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-XX:+EnableDynamicAgentLoading",
                "--enable-native-access=ALL-UNNAMED",
                "-D" + PROPERTY + '=' + target,
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzz.class.getName(),
                "--instrumentation_includes=dev.sonde.**",
                "--custom_hook_includes=dev.sonde.**",
                "--reproducer_path=" + folder,
                "--keep_going=20",
                "-artifact_prefix=" + findings + '/',
                "-max_total_time=" + seconds,
                "-timeout=20",
                corpus.toString()));
        int status = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
        boolean clean = status == 0 && lines.stream().noneMatch(line -> line.startsWith("== Java Exception"));
        String progress = lines.reversed().stream()
                .filter(line -> line.matches("#\\d+\\s.*"))
                .findFirst()
                .orElse("");
        System.out.println(target + ": " + (clean ? "no finding. " + progress : "see " + log + " and " + findings));
        return clean;
    }
}
