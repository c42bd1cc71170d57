package dev.sonde.instrument;

import dev.sonde.label.OpenScope;
import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import dev.sonde.model.Units;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives each of OpenTelemetry's spans one of Sonde's, and keeps each thread in those of its current context. */
final class OtelBridge {
    private static final int MAX_OPEN = 1 << 16;

    /** As many as a sample holds. */
    private static final int MAX_DEPTH = 16;

    /** It is forgotten when OpenTelemetry's span ends, or is collected without an end. */
    private static final class Twin extends WeakReference<Object> {
        final String spanId;

        /** The ancestors that were open at its start, outermost first, and then its own span. */
        final List<OpenSpan> path;

        Twin(Object span, ReferenceQueue<Object> collected, String spanId, List<OpenSpan> path) {
            super(span, collected);
            this.spanId = spanId;
            this.path = path;
        }
    }

    private record Entered(OpenSpan span, OpenScope scope) {}

    private final OtelApi api = new OtelApi();
    private final Map<String, Twin> open = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private final ThreadLocal<List<Entered>> entered = ThreadLocal.withInitial(ArrayList::new);

    private volatile boolean hasOverflowed;
    private volatile boolean hasSeenSpan;
    private volatile boolean hasSeenContext;
    private volatile @Nullable Exception failure;

    void started(Object span) {
        for (Object twin; (twin = collected.poll()) != null; ) {
            open.remove(((Twin) twin).spanId, twin);
        }
        if (open.size() >= MAX_OPEN) {
            hasOverflowed = true;
            return;
        }
        try {
            OtelApi.SpanReader reader = api.readerOf(span);
            String traceId = reader.traceIdOf(span);
            String spanId = reader.spanIdOf(span);
            Twin parent = open.get(reader.parentIdOf(span));
            OpenSpan own = Spans.begin(reader.nameOf(span));
            if (own != null) {
                own.link(traceId, spanId);
                open.put(spanId, new Twin(span, collected, spanId, path(parent, own)));
                if (!hasSeenSpan) {
                    hasSeenSpan = true;
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            failure = e;
        }
    }

    private static List<OpenSpan> path(@Nullable Twin parent, OpenSpan own) {
        List<OpenSpan> path = new ArrayList<>();
        for (OpenSpan ancestor : parent == null ? List.<OpenSpan>of() : parent.path) {
            if (ancestor.isOpen() && path.size() < MAX_DEPTH - 1) {
                path.add(ancestor);
            }
        }
        path.add(own);
        return path;
    }

    void ending(Object span) {
        try {
            OtelApi.SpanReader reader = api.readerOf(span);
            Twin twin = open.remove(reader.spanIdOf(span));
            if (twin != null) {
                // A server's span learns its route only after its start.
                twin.path.getLast().rename(reader.nameOf(span));
                twin.path.getLast().end();
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            failure = e;
        }
    }

    void contextSet(@Nullable Object context, Class<?> storage) {
        if (!hasSeenContext) {
            hasSeenContext = true;
        }
        Twin current = null;
        try {
            current = context == null ? null : open.get(api.readerFor(storage).spanIdIn(context));
        } catch (ReflectiveOperationException | RuntimeException e) {
            failure = e;
        }
        moveTo(current == null ? List.of() : current.path);
    }

    private void moveTo(List<OpenSpan> path) {
        List<Entered> now = entered.get();
        int shared = 0;
        while (shared < Math.min(now.size(), path.size())
                && now.get(shared).span.equals(path.get(shared))) {
            shared++;
        }
        while (now.size() > shared) {
            now.removeLast().scope.close();
        }
        for (OpenSpan span : path.subList(shared, path.size())) {
            now.add(new Entered(span, span.enter()));
        }
    }

    /** Their ends will not be heard, and another recording would show them as open for ever. */
    void endAll() {
        open.values().forEach(twin -> twin.path.getLast().end());
        open.clear();
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (failure != null) {
            warnings.add("spans=otel could not read some of OpenTelemetry's spans: " + failure);
        }
        if (hasOverflowed) {
            warnings.add(
                    "spans=otel left spans out while " + Units.count(MAX_OPEN) + " were open. Fix: end each span.");
        }
        if (hasSeenSpan && !hasSeenContext) {
            warnings.add("spans=otel gave no sample a span, since none was made current in OpenTelemetry's own"
                    + " context storage.");
        }
        return warnings;
    }
}
