package dev.sonde.command;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The options on a {@code java} command line, up to where the program's own arguments begin. */
record LauncherOptions(List<Map.Entry<String, String>> options) {
    private static final Set<String> NAME_THE_PROGRAM = Set.of("-jar", "-m", "--module");
    private static final Set<String> TAKE_A_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    static LauncherOptions parse(List<String> arguments) {
        List<Map.Entry<String, String>> options = new ArrayList<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String[] parts = rest.next().split("=", 2);
            String name = parts[0];
            if (!name.startsWith("-") && !name.startsWith("@")) {
                break;
            }
            boolean last = NAME_THE_PROGRAM.contains(name);
            if (parts.length == 2) {
                options.add(Map.entry(name, parts[1]));
            } else if ((last || TAKE_A_VALUE.contains(name)) && rest.hasNext()) {
                options.add(Map.entry(name, rest.next()));
            }
            if (last) {
                break;
            }
        }
        return new LauncherOptions(options);
    }

    /** The values given under any of these names, in order. */
    List<String> values(String... names) {
        Set<String> wanted = Set.of(names);
        return options.stream()
                .filter(option -> wanted.contains(option.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
