package dev.sonde.inspect;

import dev.sonde.sample.CallFrame;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A frame and its variables, from name to rendered value in the order of their slots. */
public record Activation(CallFrame frame, Map<String, String> arguments, Map<String, String> locals) {
    public Activation {
        arguments = frozen(arguments);
        locals = frozen(locals);
    }

    Activation(CallFrame frame) {
        this(frame, Map.of(), Map.of());
    }

    private static Map<String, String> frozen(Map<String, String> variables) {
        return variables.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(variables));
    }
}
