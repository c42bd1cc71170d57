package dev.sonde.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What keeps the native core out of every forked JVM, by the setting {@code sonde.test.obstacle}. The tests that are
 * tagged {@link #API} must pass under each, except those that are also tagged {@link #CORE}.
 */
public enum Obstacle {
    NONE("Sonde's own walker, without JVMTI"),
    /** Before JDK 24, granting native access to some other module is what denies it. */
    DENIED(
            "--enable-native-access=ALL-UNNAMED",
            Runtime.version().feature() >= 24 ? "--illegal-native-access=deny" : "--enable-native-access=jdk.jfr"),
    SYSTEM("this is Mac OS X on", "-Dos.name=Mac OS X"),
    PROCESSOR("on riscv64", "-Dos.arch=riscv64"),
    FOREIGN("this is Mac OS X on riscv64", "-Dos.name=Mac OS X", "-Dos.arch=riscv64"),
    /** It takes no flag, and is the default on every system but Linux. */
    NOT_LINUX("this is " + System.getProperty("os.name") + " on");

    public static final String API = "api";
    public static final String CORE = "core";

    /** Tags a test of the command or the agent that runs on Windows and macOS too, as those of the API do. */
    public static final String ANY_SYSTEM = "any-system";

    private static final String SETTING = "sonde.test.obstacle";

    private final String explanation;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> own;

    Obstacle(String explanation, String... flags) {
        this.own = List.of(flags);
        this.explanation = explanation;
    }

    /** The same in the tests' JVM and in its forks. */
    public static Obstacle current() {
        String natural = System.getProperty("os.name").equals("Linux") ? "none" : "not_linux";
        return valueOf(System.getProperty(SETTING, natural).toUpperCase(Locale.ROOT));
    }

    public static boolean isAbsent() {
        return current() == NONE;
    }

    /** What a profile's trust says of the engine. */
    public String explanation() {
        return explanation;
    }

    List<String> applyTo(List<String> flags) {
        List<String> all = new ArrayList<>(flags);
        if (this == DENIED) {
            all.removeIf(other -> other.startsWith("--enable-native-access"));
        }
        if (this != NONE) {
            all.addAll(own);
            all.add("-D" + SETTING + '=' + this);
        }
        return all;
    }
}
