package dev.sonde.model;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;

/** Programs unpack a library under a new name in each run, which its frames without a symbol then have. */
public final class UnpackedLibraries {
    /** A UUID, or the number that a temporary file is given. */
    private static final Pattern RANDOM = Pattern.compile(
            "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|(?<!\\p{XDigit})\\p{XDigit}{16,}+|\\d{6,}+");

    private static final String OFFSET = "+0x";

    private UnpackedLibraries() {}

    /** The same samples, with a star for the random part of each such name. */
    public static ProfileData named(ProfileData data) {
        if (data.frames().stream().allMatch(frame -> stable(frame).equals(frame))) {
            return data;
        }
        StackTable table = new StackTable(Integer.MAX_VALUE);
        IdentityHashMap<Stack, Stack> renamed = new IdentityHashMap<>();
        for (Stack stack : data.stacks()) {
            renamed.put(stack, table.call(renamed.get(stack.caller()), stable(stack.frame())));
        }
        List<Event> events = new ArrayList<>(data.events().size());
        for (Event event : data.events()) {
            events.add(event.in(renamed.getOrDefault(event.stack(), event.stack())));
        }
        return data.with(events);
    }

    private static Frame stable(Frame frame) {
        String name = frame.name();
        int end = name.endsWith(".so") ? name.length() : name.lastIndexOf(OFFSET);
        return end < 0 || !frame.className().isEmpty()
                ? frame
                : Frame.function(
                        RANDOM.matcher(name.substring(0, end)).replaceAll("*") + name.substring(end), frame.kind());
    }
}
