package dev.sonde.agent;

import java.lang.management.ManagementFactory;
import java.util.List;

/** On Windows the JVM has an agent's options in the system's code page, but hands them over as if they were UTF-8. */
final class TypedOptions {
    private TypedOptions() {}

    /** The options as they were typed, from the JVM's list of its arguments, which it decodes rightly. */
    static String of(String garbled) {
        int plain = 0;
        while (plain < garbled.length() && garbled.charAt(plain) < 0x80) {
            plain++;
        }
        if (plain == garbled.length()
                || ModuleLayer.boot().findModule("java.management").isEmpty()) {
            return garbled;
        }
        List<String> arguments = ManagementFactory.getRuntimeMXBean().getInputArguments();
        for (String argument : arguments) {
            String options = argument.substring(argument.indexOf('=') + 1);
            if (argument.startsWith("-javaagent:")
                    && options.regionMatches(0, garbled, 0, plain)
                    && options.length() > plain
                    && options.charAt(plain) >= 0x80) {
                return options;
            }
        }
        return garbled;
    }
}
