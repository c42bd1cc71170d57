package dev.sonde.instrument;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What instrumented code calls. {@link HookClass} defines a copy in {@code java.lang}, where every class loader and module
 * finds it, so it may name only the JDK's types. Nothing is thrown from here: a full heap or stack loses a span.
 */
public final class Hook {
    static volatile @Nullable Function<String, @Nullable Runnable> methods;
    static volatile @Nullable Consumer<Object> starts;
    static volatile @Nullable Consumer<Object> ends;
    static volatile @Nullable BiConsumer<@Nullable Object, Class<?>> contexts;

    private Hook() {}

    /** Gives what {@link #exit} takes. */
    public static @Nullable Object enter(String name) {
        try {
            Function<String, @Nullable Runnable> handler = methods;
            return handler == null ? null : handler.apply(name);
        } catch (Throwable _) {
            return null;
        }
    }

    /** A call that is under way when its method is restored still ends here. */
    public static void exit(@Nullable Object entered) {
        try {
            if (entered != null) {
                ((Runnable) entered).run();
            }
        } catch (Throwable _) {
            // The program comes first.
        }
    }

    public static void spanStarted(Object span) {
        tell(starts, span);
    }

    public static void spanEnding(Object span) {
        tell(ends, span);
    }

    private static void tell(@Nullable Consumer<Object> handler, Object span) {
        try {
            if (handler != null) {
                handler.accept(span);
            }
        } catch (Throwable _) {
            // The program comes first.
        }
    }

    public static void contextSet(@Nullable Object context, Class<?> storage) {
        try {
            BiConsumer<@Nullable Object, Class<?>> handler = contexts;
            if (handler != null) {
                handler.accept(context, storage);
            }
        } catch (Throwable _) {
            // The program comes first.
        }
    }
}
