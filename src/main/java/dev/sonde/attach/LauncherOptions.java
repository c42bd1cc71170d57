package dev.sonde.attach;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The options on a {@code java} command line, up to where the program's own arguments begin.
 *
 * @param options those that have a value
 * @param flags all that stands before the program's name
 * @param program its class, jar, module or source file, and then its arguments
 */
public record LauncherOptions(List<Map.Entry<String, String>> options, List<String> flags, List<String> program) {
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

    public static LauncherOptions parse(List<String> arguments) {
        List<Map.Entry<String, String>> options = new ArrayList<>();
        int next = 0;
        while (next < arguments.size()) {
            String[] parts = arguments.get(next).split("=", 2);
            String name = parts[0];
            if (!name.startsWith("-") && !name.startsWith("@")) {
                break;
            }
            next++;
            boolean last = NAME_THE_PROGRAM.contains(name);
            if (parts.length == 2) {
                options.add(Map.entry(name, parts[1]));
            } else if ((last || TAKE_A_VALUE.contains(name)) && next < arguments.size()) {
                options.add(Map.entry(name, arguments.get(next++)));
            }
            if (last) {
                next--;
                break;
            }
        }
        return new LauncherOptions(options, arguments.subList(0, next), arguments.subList(next, arguments.size()));
    }

    /** The values given under any of these names, in order. */
    public List<String> values(String... names) {
        Set<String> wanted = Set.of(names);
        return options.stream()
                .filter(option -> wanted.contains(option.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Whether the last of the flags is one such as {@code -jar}, which nothing may follow but the program's name. */
    public boolean namesProgramByOption() {
        return !flags.isEmpty() && NAME_THE_PROGRAM.contains(flags.getLast());
    }
}
