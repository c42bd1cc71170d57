package dev.sonde.docs;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The names that a {@code java} block of the documentation may use without declaring them. Each block is the body of a
 * method in a subclass, and may declare a variable of the same name. When a block needs another name, add it here.
 */
public abstract class StandIns {
    private static final Settings FINE = Settings.cpu().interval(Duration.ofMillis(1));

    protected static final List<String> books = List.of("Emma", "Ulysses", "Middlemarch");

    /** Of {@code index(books)}, with the label {@code route}. */
    protected static final Profile profile = Sonde.profile(FINE, () -> {
        try (var _ = Sonde.label("route", "/search")) {
            index(books);
        }
    });

    protected static final Thread worker =
            Thread.ofPlatform().name("worker").daemon().start(StandIns::waitForEver);

    /** It runs from the start of the block to its end. */
    protected final Recorder recorder = Sonde.start();

    protected abstract void example() throws Throwable;

    /** Runs the examples whose classes are named, and prints a line for each one that ends well. */
    public static void main(String[] classes) {
        for (String name : classes) {
            try {
                StandIns block = Class.forName(name)
                        .asSubclass(StandIns.class)
                        .getConstructor()
                        .newInstance();
                try (var _ = block.recorder) {
                    block.example();
                }
                System.out.println(success(name));
            } catch (Throwable e) {
                System.err.println(name + " failed:");
                e.printStackTrace();
            }
        }
    }

    static String success(String className) {
        return className + " ended well.";
    }

    /** Spends three quarters of its time in {@code Parser.parse}, and the rest in {@code Index.add}. */
    protected static void index(List<String> books) {
        for (int i = 0; i < books.size(); i++) {
            Parser.parse();
            Index.add();
        }
    }

    protected static void serve() {
        Work.burn(50);
    }

    private static void waitForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    private static final class Parser {
        static void parse() {
            Work.burn(45);
        }
    }

    private static final class Index {
        static void add() {
            Work.burn(15);
        }
    }
}
