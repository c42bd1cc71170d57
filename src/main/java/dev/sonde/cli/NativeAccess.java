package dev.sonde.cli;

import dev.sonde.attach.LauncherOptions;
import java.io.File;
import java.lang.module.Configuration;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ResolutionException;
import java.lang.module.ResolvedModule;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the {@code --enable-native-access} flag for a program. The agent lies on the class path unless the program
 * itself resolves Sonde's module, and the JVM warns of any module that is named in the flag but not resolved.
 */
final class NativeAccess {
    private static final String FLAG = "--enable-native-access";
    private static final String SONDE = "dev.sonde";

    /** Before this version, giving the flag at all denies access to every module that it does not name. */
    private static final int FIRST_LENIENT_JAVA = 24;

    private NativeAccess() {}

    static String flag(OptionalInt javaVersion, List<String> launcherArguments) {
        LauncherOptions options = LauncherOptions.parse(launcherArguments);
        boolean wouldDenyOthers = javaVersion.orElse(0) < FIRST_LENIENT_JAVA
                && options.values(FLAG).isEmpty();
        List<String> modules = new ArrayList<>(List.of("ALL-UNNAMED"));
        for (String module : resolvedFromModulePath(options)) {
            if (wouldDenyOthers || module.equals(SONDE)) {
                modules.add(module);
            }
        }
        return FLAG + '=' + String.join(",", modules);
    }

    private static List<String> resolvedFromModulePath(LauncherOptions options) {
        List<String> paths = options.values("-p", "--module-path");
        if (paths.isEmpty()) {
            return List.of();
        }
        try {
            ModuleFinder modulePath = ModuleFinder.of(Stream.of(paths.getLast().split(File.pathSeparator))
                    .map(Path::of)
                    .toArray(Path[]::new));
            return Configuration.empty()
                    .resolveAndBind(ModuleFinder.ofSystem(), modulePath, roots(options, modulePath))
                    .modules()
                    .stream()
                    .map(ResolvedModule::name)
                    .filter(name -> modulePath.find(name).isPresent())
                    .sorted()
                    .toList();
        } catch (FindException | ResolutionException | InvalidPathException _) {
            // The program's JVM will say what is wrong.
            return List.of();
        }
    }

    private static Set<String> roots(LauncherOptions options, ModuleFinder modulePath) {
        Set<String> roots = new HashSet<>();
        options.values("-m", "--module").forEach(main -> roots.add(main.split("/", 2)[0]));
        options.values("--add-modules").forEach(list -> roots.addAll(List.of(list.split(","))));
        if (roots.remove("ALL-MODULE-PATH")) {
            modulePath.findAll().forEach(module -> roots.add(module.descriptor().name()));
        }
        roots.removeAll(Set.of("ALL-DEFAULT", "ALL-SYSTEM"));
        return roots;
    }
}
