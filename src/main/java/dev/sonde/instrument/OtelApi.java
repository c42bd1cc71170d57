package dev.sonde.instrument;

import java.lang.reflect.Method;
import java.util.Objects;

/** Reads OpenTelemetry's objects through its public interfaces, in each class loader and package that has a copy. */
final class OtelApi {
    /** The getters of the SDK's span. */
    record SpanReader(Method name, Method own, Method parent, Method traceId, Method spanId) {
        static SpanReader of(Class<?> sdkSpan) throws ReflectiveOperationException {
            Class<?> span = Class.forName(sdkSpan.getPackageName() + ".ReadableSpan", false, sdkSpan.getClassLoader());
            Method own = span.getMethod("getSpanContext");
            return new SpanReader(
                    span.getMethod("getName"),
                    own,
                    span.getMethod("getParentSpanContext"),
                    own.getReturnType().getMethod("getTraceId"),
                    own.getReturnType().getMethod("getSpanId"));
        }

        String nameOf(Object span) throws ReflectiveOperationException {
            return text(name, span);
        }

        String traceIdOf(Object span) throws ReflectiveOperationException {
            return text(traceId, get(own, span));
        }

        String spanIdOf(Object span) throws ReflectiveOperationException {
            return text(spanId, get(own, span));
        }

        String parentIdOf(Object span) throws ReflectiveOperationException {
            return text(spanId, get(parent, span));
        }
    }

    /** The way from a context to its span's id. */
    record ContextReader(Method fromContext, Method own, Method spanId) {
        static ContextReader of(Class<?> storage) throws ReflectiveOperationException {
            String root = storage.getName().substring(0, storage.getName().lastIndexOf(OtelClass.STORAGE));
            Class<?> span = Class.forName(root + ".api.trace.Span", false, storage.getClassLoader());
            Class<?> context = Class.forName(root + ".context.Context", false, storage.getClassLoader());
            Method own = span.getMethod("getSpanContext");
            return new ContextReader(
                    span.getMethod("fromContext", context),
                    own,
                    own.getReturnType().getMethod("getSpanId"));
        }

        /** All zeros if it has no span. */
        String spanIdIn(Object context) throws ReflectiveOperationException {
            return text(spanId, get(own, Objects.requireNonNull(fromContext.invoke(null, context))));
        }
    }

    /** Each value is a reader, or why there is none, so that a failed search is not made again. */
    private final ClassValue<Object> readers = new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> type) {
            try {
                return OtelClass.isSpan(type.getName()) ? SpanReader.of(type) : ContextReader.of(type);
            } catch (ReflectiveOperationException e) {
                return e;
            }
        }
    };

    SpanReader readerOf(Object span) throws ReflectiveOperationException {
        return (SpanReader) reader(span.getClass());
    }

    ContextReader readerFor(Class<?> storage) throws ReflectiveOperationException {
        return (ContextReader) reader(storage);
    }

    private Object reader(Class<?> type) throws ReflectiveOperationException {
        Object reader = readers.get(type);
        if (reader instanceof ReflectiveOperationException failure) {
            throw failure;
        }
        return reader;
    }

    private static Object get(Method getter, Object owner) throws ReflectiveOperationException {
        return Objects.requireNonNull(getter.invoke(owner));
    }

    private static String text(Method getter, Object owner) throws ReflectiveOperationException {
        return (String) get(getter, owner);
    }
}
