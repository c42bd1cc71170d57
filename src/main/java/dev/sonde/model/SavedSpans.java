package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The form in which a format saves spans and the holders of locks: as rows of text, to which samples refer by number in
 * one more label. docs/formats.md has the rows.
 */
public final class SavedSpans {
    private static final String KEY = "sonde.rows";

    private final List<String> rows = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final ProfileData data;

    public SavedSpans(ProfileData whole) {
        SpanLog log = whole.provenance().spans();
        for (Map.Entry<String, Durations> name : new TreeMap<>(log.durations()).entrySet()) {
            StringBuilder row = new StringBuilder("durations ").append(encoded(name.getKey()));
            name.getValue()
                    .counts()
                    .forEach((bucket, count) ->
                            row.append(' ').append(bucket).append('=').append(count));
            rows.add(row.toString());
        }
        for (TimedSpan span : log.singles()) {
            numbers.put(span, rows.size());
            rows.add(row("single", span));
        }
        IdentityHashMap<Origin, Origin> saved = new IdentityHashMap<>();
        List<Event> events = new ArrayList<>(whole.events().size());
        for (Event event : whole.events()) {
            boolean isPlain = event.origin().spans().isEmpty() && event.origin().holder() == null;
            events.add(isPlain ? event : event.of(saved.computeIfAbsent(event.origin(), this::numbered)));
        }
        data = rows.isEmpty() ? whole : whole.with(events);
    }

    /** The profile, with the numbers of rows in place of its samples' spans and holders. */
    public ProfileData data() {
        return data;
    }

    public List<String> rows() {
        return rows;
    }

    private Origin numbered(Origin origin) {
        StringJoiner own = new StringJoiner(" ");
        for (TimedSpan span : origin.timedSpans()) {
            own.add(numbers.computeIfAbsent(span, _ -> add(row("span", span))).toString());
        }
        Holder holder = origin.holder();
        if (holder != null) {
            int stack = numbers.computeIfAbsent(holder.stack(), _ -> add(row(holder.stack())));
            String row = "holder " + encoded(holder.threadName()) + ' ' + holder.threadId() + ' ' + holder.state() + ' '
                    + stack;
            own.add(numbers.computeIfAbsent(holder, _ -> add(row)).toString());
        }
        Map<String, String> labels = new HashMap<>(origin.labels());
        labels.put(KEY, own.toString());
        return new Origin(origin.threadId(), origin.threadName(), origin.state(), labels);
    }

    private int add(String row) {
        rows.add(row);
        return rows.size() - 1;
    }

    private static String row(String kind, TimedSpan span) {
        StringBuilder row = new StringBuilder(kind
                + ' '
                + encoded(span.name())
                + ' '
                + span.id()
                + ' '
                + span.start()
                + ' '
                + span.duration()
                + (span.isOpen() ? " open" : " closed"));
        new TreeMap<>(span.labels())
                .forEach((key, value) ->
                        row.append(' ').append(encoded(key)).append('=').append(encoded(value)));
        return row.toString();
    }

    private static String row(Stack stack) {
        StringJoiner row = new StringJoiner(" ").add("stack");
        for (CallFrame frame : stack.frames().reversed()) {
            row.add(frame.kind() + "=" + frame.line() + '=' + encoded(frame.className()) + '='
                    + encoded(frame.methodName()) + '=' + encoded(frame.descriptor()));
        }
        return row.toString();
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    /** The profile as it was before it was saved. If the rows are damaged, it has no spans and holders, and a warning. */
    public static ProfileData restored(ProfileData saved, List<String> rows) {
        if (rows.isEmpty()) {
            return saved;
        }
        try {
            return new Reader(rows).restored(saved);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            return saved.warned(List.of(Provenance.damaged("its spans and the holders of its locks cannot be read")));
        }
    }

    private static final class Reader {
        private final List<Object> items = new ArrayList<>();
        private final Map<String, Durations> durations = new HashMap<>();
        private final List<TimedSpan> singles = new ArrayList<>();
        private final StackTable stacks = new StackTable(Integer.MAX_VALUE);

        Reader(List<String> rows) {
            for (String row : rows) {
                List<String> words = List.of(row.split(" ", -1));
                Object item = switch (words.getFirst()) {
                    case "durations" -> durations(words.subList(2, words.size()));
                    case "single", "span" -> span(words);
                    case "stack" -> stack(words.subList(1, words.size()));
                    case "holder" -> holder(words);
                    default -> throw new IllegalArgumentException();
                };
                items.add(item);
                if (item instanceof Durations own) {
                    durations.put(decoded(words.get(1)), own);
                } else if (item instanceof TimedSpan span && words.getFirst().equals("single")) {
                    singles.add(span);
                }
            }
        }

        private static Durations durations(List<String> pairs) {
            SortedMap<Integer, Long> counts = new TreeMap<>();
            for (String pair : pairs) {
                String[] parts = pair.split("=", 2);
                counts.put((int) within(parts[0], 0, Durations.BUCKETS - 1), within(parts[1], 1, 1L << 48));
            }
            return new Durations(counts);
        }

        private static long within(String number, long least, long most) {
            long value = Long.parseLong(number);
            if (value < least || value > most) {
                throw new IllegalArgumentException();
            }
            return value;
        }

        private static TimedSpan span(List<String> words) {
            Map<String, String> labels = new HashMap<>();
            for (String pair : words.subList(6, words.size())) {
                String[] parts = pair.split("=", 2);
                labels.put(decoded(parts[0]), decoded(parts[1]));
            }
            return new TimedSpan(
                    decoded(words.get(1)),
                    Long.parseLong(words.get(2)),
                    Long.parseLong(words.get(3)),
                    within(words.get(4), 0, Long.MAX_VALUE),
                    words.get(5).equals("open"),
                    Map.copyOf(labels));
        }

        private Stack stack(List<String> frames) {
            Stack stack = null;
            for (String text : frames) {
                String[] parts = text.split("=", -1);
                Kind kind = Kind.valueOf(parts[0]);
                int line = Integer.parseInt(parts[1]);
                stack = stacks.call(
                        stack,
                        parts[2].isEmpty()
                                ? Frame.function(decoded(parts[3]), kind).at(line, kind)
                                : Frame.method(decoded(parts[2]), decoded(parts[3]), decoded(parts[4]), line, kind));
            }
            if (stack == null) {
                throw new IllegalArgumentException();
            }
            return stack;
        }

        private Holder holder(List<String> words) {
            if (items.get(Integer.parseInt(words.get(4))) instanceof Stack stack) {
                return new Holder(
                        Long.parseLong(words.get(2)), decoded(words.get(1)), Thread.State.valueOf(words.get(3)), stack);
            }
            throw new IllegalArgumentException();
        }

        ProfileData restored(ProfileData saved) {
            IdentityHashMap<Origin, Origin> origins = new IdentityHashMap<>();
            List<Event> events = saved.events().stream()
                    .map(event -> event.of(origins.computeIfAbsent(event.origin(), this::restored)))
                    .toList();
            return saved.with(events).with(saved.provenance().with(new SpanLog(durations, singles)));
        }

        private Origin restored(Origin saved) {
            Map<String, String> labels = new HashMap<>(saved.labels());
            String numbers = labels.remove(KEY);
            if (numbers == null) {
                return saved;
            }
            List<SpanReference> spans = new ArrayList<>();
            Holder holder = null;
            for (String number : numbers.split(" ", -1)) {
                switch (items.get(Integer.parseInt(number))) {
                    case TimedSpan span -> spans.add(span);
                    case Holder own -> holder = own;
                    default -> throw new IllegalArgumentException();
                }
            }
            return saved.labelled(Map.copyOf(labels)).within(spans).behind(holder);
        }
    }
}
