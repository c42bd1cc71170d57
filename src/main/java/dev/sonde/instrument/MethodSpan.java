package dev.sonde.instrument;

import dev.sonde.label.OpenScope;
import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import org.jspecify.annotations.Nullable;

/** One call of a timed method. Running it ends the span. */
record MethodSpan(OpenSpan span, OpenScope scope) implements Runnable {
    /** Null while nothing records. */
    static @Nullable Runnable begin(String name) {
        OpenSpan span = Spans.begin(name);
        return span == null ? null : new MethodSpan(span, span.enter());
    }

    @Override
    public void run() {
        scope.close();
        span.end();
    }
}
