package dev.sonde.inspect;

import dev.sonde.model.Frame;
import dev.sonde.model.SnippetFrames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A frame and its variables, from name to rendered value in the order of their slots. */
public record Activation(Frame frame, Map<String, String> arguments, Map<String, String> locals) {
    public Activation {
        arguments = frozen(arguments);
        locals = frozen(locals);
    }

    Activation(Frame frame) {
        this(frame, Map.of(), Map.of());
    }

    /** With snippets under their own names, and without jshell's frames unless there are no others. */
    static List<Activation> tidied(List<Activation> stack) {
        Frame[] frames = stack.stream().map(Activation::frame).toArray(Frame[]::new);
        @Nullable Frame[] shown = new SnippetFrames().shown(frames, frames.length);
        List<Activation> kept = new ArrayList<>();
        for (int i = 0; i < shown.length; i++) {
            Frame frame = shown[i];
            if (frame != null) {
                kept.add(new Activation(frame, stack.get(i).arguments, stack.get(i).locals));
            }
        }
        return kept.isEmpty() ? stack : kept;
    }

    private static Map<String, String> frozen(Map<String, String> variables) {
        return variables.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(variables));
    }
}
