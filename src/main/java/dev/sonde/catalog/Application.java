package dev.sonde.catalog;

import dev.sonde.model.Frame;
import dev.sonde.model.OwnCode;
import dev.sonde.model.Packages;
import dev.sonde.model.ProfileData;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells which classes of this JVM are the user's own, by how it was launched. It looks into jars and folders, and asks no
 * class loader, since that may be the program's code.
 */
public final class Application {
    private enum Launch {
        MAIN_CLASS,
        /** Spring Boot's, which holds its libraries as jars. */
        NESTED_JAR,
        TESTS,
        SOURCE_FILE,
        JSHELL,
        /** The main class is a server's or a tool's, or was not found. */
        OTHER
    }

    private static final List<String> NESTED_CLASSES = List.of("BOOT-INF/classes/", "WEB-INF/classes/");
    private static final List<String> TEST_RUNNERS = List.of(
            "org.junit.", "org.testng.", "org.apache.maven.surefire.", "worker.org.gradle.", "com.intellij.rt.");
    private static final int MAX_KNOWN = 20_000;

    private static @Nullable Application running;

    private final List<CodeSource> path = new ArrayList<>();
    private final Map<String, Boolean> known = new HashMap<>();
    private String mainClass;
    private @Nullable CodeSource home;
    private Launch launch;

    private Application() {
        addAll(System.getProperty("jdk.module.path", ""), true);
        addAll(System.getProperty("java.class.path", ""), false);
        String command = System.getProperty("sun.java.command", "");
        String first = command.substring(0, (command + ' ').indexOf(' '));
        mainClass = System.getProperty("jdk.module.main.class", first.substring(first.indexOf('/') + 1));
        // With -jar the command begins with the class path, which may hold spaces.
        String classPath = System.getProperty("java.class.path", "");
        if (!classPath.isEmpty() && (command + ' ').startsWith(classPath + ' ') && !path.getLast().isFolder) {
            mainClass = String.valueOf(path.getLast().mainClass()).strip();
        }
        for (int i = 0; home == null && i < path.size(); i++) {
            home = path.get(i).has(CodeSource.entryOf(mainClass)) ? path.get(i) : null;
        }
        launch = launch();
    }

    private void addAll(String entries, boolean isModulePath) {
        for (String entry : entries.split(File.pathSeparator, -1)) {
            File[] modules =
                    isModulePath && !new File(entry, "module-info.class").exists() ? new File(entry).listFiles() : null;
            for (int i = 0; modules != null && i < modules.length; i++) {
                path.add(new CodeSource(modules[i].getPath()));
            }
            if (modules == null && !entry.isEmpty()) {
                path.add(new CodeSource(entry));
            }
        }
    }

    private Launch launch() {
        if (mainClass.startsWith("jdk.jshell.") || mainClass.startsWith("jdk.internal.jshell.")) {
            return Launch.JSHELL;
        }
        if (mainClass.startsWith("com.sun.tools.javac.launcher.") || mainClass.endsWith(".java")) {
            return Launch.SOURCE_FILE;
        }
        if (isTestRunner(mainClass)) {
            return Launch.TESTS;
        }
        if (home == null) {
            return Launch.OTHER;
        }
        if (mainClass.startsWith("org.springframework.boot.loader.")) {
            return Launch.NESTED_JAR;
        }
        return !home.isFolder && Packages.isLibrary(mainClass) ? Launch.OTHER : Launch.MAIN_CLASS;
    }

    private static boolean isTestRunner(String className) {
        for (String runner : TEST_RUNNERS) {
            if (className.startsWith(runner)) {
                return true;
            }
        }
        return false;
    }

    /** That among a profile of this JVM; {@link OwnCode#UNKNOWN} if it has none. */
    public static synchronized OwnCode ownCodeIn(ProfileData data) {
        if (data.events().isEmpty()) {
            return OwnCode.UNKNOWN;
        }
        if (running == null) {
            running = new Application();
        }
        try {
            return running.among(data.framesWithHolders());
        } finally {
            for (CodeSource source : running.path) {
                source.close();
            }
        }
    }

    private OwnCode among(Set<Frame> frames) {
        for (Frame frame : frames) {
            if ((launch == Launch.MAIN_CLASS || launch == Launch.OTHER) && isTestRunner(frame.className())) {
                launch = Launch.TESTS;
                known.clear();
            }
        }
        Set<String> names = new HashSet<>();
        for (Frame frame : frames) {
            if (OwnCode.isSnippet(frame)) {
                names.add(frame.name());
            } else if (!frame.className().isEmpty() && !frame.isInJdk() && isOwn(frame.className())) {
                names.add(frame.className());
            }
        }
        return names.isEmpty() ? OwnCode.UNKNOWN : new OwnCode(basis(), names);
    }

    private String basis() {
        return switch (launch) {
            case MAIN_CLASS, NESTED_JAR -> "loaded from " + (home == null ? "" : folderOrJar(home.file));
            case TESTS -> "the tests and the classes under test";
            case SOURCE_FILE -> "compiled from source";
            case JSHELL, OTHER -> "typed into jshell";
        };
    }

    private static String folderOrJar(File file) {
        return file.getName().equals(".") ? "the working folder" : file.getName();
    }

    private boolean isOwn(String className) {
        Boolean own = known.get(className);
        if (own == null) {
            own = !Packages.isGenerated(className) && judge(className, CodeSource.entryOf(className));
            if (known.size() >= MAX_KNOWN) {
                known.clear();
            }
            known.put(className, own);
        }
        return own;
    }

    private boolean judge(String className, String entry) {
        return switch (launch) {
            case MAIN_CLASS -> isBesideMainClass(className, entry);
            case NESTED_JAR ->
                home != null
                        && (home.has(NESTED_CLASSES.getFirst() + entry) || home.has(NESTED_CLASSES.getLast() + entry));
            case TESTS ->
                isUnderTest(className, entry)
                        || (!isTestRunner(mainClass)
                                && !Packages.isLibrary(className)
                                && isBesideMainClass(className, entry));
            case SOURCE_FILE -> !Packages.isLibrary(className) && !isOnPath(entry);
            case JSHELL -> className.indexOf('.') < 0;
            case OTHER -> false;
        };
    }

    private boolean isBesideMainClass(String className, String entry) {
        if (home == null || !home.has(entry)) {
            return false;
        }
        String root = Packages.root(mainClass);
        return home.isFolder
                || (!Packages.isLibrary(className) && (Packages.root(className).equals(root) || !home.isShaded(root)));
    }

    /** Build tools put a project's classes in folders, and libraries in jars. Tests share the packages of what they test. */
    private boolean isUnderTest(String className, String entry) {
        boolean mayShare = entry.indexOf('/') > 0 && !Packages.isLibrary(className);
        for (CodeSource source : path) {
            if (source.isFolder && source.has(mayShare ? entry.substring(0, entry.lastIndexOf('/')) : entry)) {
                return true;
            }
        }
        return false;
    }

    private boolean isOnPath(String entry) {
        for (CodeSource source : path) {
            if (source.has(entry)) {
                return true;
            }
        }
        return false;
    }
}
