package dev.sonde.label;

import dev.sonde.model.SpanReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Opens spans while anything listens, and tells the listeners of each one's end. Without a listener it holds nothing. */
public final class Spans {
    public static final int MAX_NAMES = 256;

    /** It is called on the thread that ends the span, and must be quick. */
    public interface Listener {
        void ended(OpenSpan span);
    }

    /** The spans of one name. */
    public static final class Name {
        private final String text;
        private final int index;

        /** A running mean of some of the durations, or 0. A lost update does no harm. */
        private long typical;

        private Name(String text, int index) {
            this.text = text;
            this.index = index;
        }

        public String text() {
            return text;
        }

        /** Up to {@link #MAX_NAMES}, which is that of {@link #OTHERS}. */
        public int index() {
            return index;
        }

        long typical() {
            return typical;
        }
    }

    public static final Name OTHERS = new Name("[other spans]", MAX_NAMES);

    /** So many spans go to one update of the mean, which all processors share. */
    private static final int SPANS_PER_UPDATE = 7;

    private static final AtomicLong COUNT = new AtomicLong();
    private static final Map<String, Name> NAMES = new ConcurrentHashMap<>();
    private static final Listener[] NOBODY = {};

    private static volatile Listener[] listeners = NOBODY;
    private static volatile @Nullable SpanTable table;

    private Spans() {}

    public static synchronized void listen(Listener listener) {
        Listener[] more = Arrays.copyOf(listeners, listeners.length + 1);
        more[more.length - 1] = listener;
        listeners = more;
    }

    @SuppressWarnings("ReferenceEquality") // it is this very one that goes
    public static synchronized void stopListening(Listener listener) {
        List<Listener> rest = new ArrayList<>();
        for (Listener other : listeners) {
            if (other != listener) {
                rest.add(other);
            }
        }
        listeners = rest.toArray(NOBODY);
        if (rest.isEmpty()) {
            table = null;
            NAMES.clear();
        }
    }

    /** Whether a span has been opened since the first of the present listeners came. */
    public static boolean areInUse() {
        return table != null;
    }

    /** Begins a span, which no thread is in until it {@linkplain OpenSpan#enter enters}. Null if nothing listens. */
    public static @Nullable OpenSpan begin(String name) {
        if (listeners.length == 0) {
            return null;
        }
        SpanTable known = table;
        known = known != null ? known : newTable();
        OpenSpan span = new OpenSpan(-COUNT.incrementAndGet(), named(name), Labels.inForce());
        known.add(span);
        return span;
    }

    private static synchronized SpanTable newTable() {
        SpanTable known = table;
        known = known != null ? known : new SpanTable();
        table = listeners.length == 0 ? null : known;
        return known;
    }

    static Name named(String text) {
        Name name = NAMES.get(text);
        return name != null
                ? name
                : NAMES.size() >= MAX_NAMES && NAMES.get(LabelRegistry.cut(text)) == null
                        ? OTHERS
                        : newName(LabelRegistry.cut(text));
    }

    private static synchronized Name newName(String text) {
        if (!NAMES.containsKey(text) && NAMES.size() < MAX_NAMES) {
            NAMES.put(text, new Name(text, NAMES.size()));
        }
        return NAMES.getOrDefault(text, OTHERS);
    }

    static void ended(OpenSpan span) {
        SpanTable known = table;
        if (known != null) {
            known.ended(span);
        }
        Name name = span.name();
        if (name.typical == 0) {
            name.typical = span.duration();
        } else if (span.id % SPANS_PER_UPDATE == 0) {
            name.typical += (span.duration() - name.typical) / 16;
        }
        for (Listener listener : listeners) {
            listener.ended(span);
        }
    }

    /** The spans among the ids in a thread's chain, as far as they are still known. */
    public static List<SpanReference> among(List<Long> ids) {
        SpanTable known = table;
        if (known == null || ids.isEmpty()) {
            return List.of();
        }
        List<SpanReference> spans = new ArrayList<>(ids.size());
        for (long id : ids) {
            OpenSpan span = id < 0 ? known.find(id) : null;
            if (span != null && !spans.contains(span)) {
                spans.add(span);
            }
        }
        return List.copyOf(spans);
    }

    /** The open ones, and those that have ended lately. */
    public static List<OpenSpan> recent() {
        SpanTable known = table;
        return known == null ? List.of() : known.all();
    }

    /** How many have been begun. The latest has that id, negated. */
    static long count() {
        return COUNT.get();
    }

    static @Nullable OpenSpan find(long id) {
        SpanTable known = table;
        return known == null ? null : known.find(id);
    }
}
