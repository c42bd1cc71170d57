package dev.sonde.inspect;

import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.source.portable.SafeStackTraces;
import dev.sonde.vm.JdkInternals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread's frames without their variables, which needs no JVMTI. */
final class BareFrames {
    private static final int MAX_FRAMES = 2048;

    private BareFrames() {}

    /**
     * For the current thread, the frames down to the entry class's are left out.
     * Null for another thread that is virtual and mounted, to which no way without JVMTI is safe.
     */
    static @Nullable List<Activation> of(Thread thread, Class<?> entry, JdkInternals internals) {
        if (thread.threadId() == Thread.currentThread().threadId()) {
            return own(entry);
        }
        try {
            StackTraceElement[] stack =
                    thread.isVirtual() ? internals.unmountedStackOf(thread) : internals.stackOf(thread);
            return stack == null ? null : activations(Arrays.asList(stack));
        } catch (ReflectiveOperationException e) {
            throw Access.unknownJdk(e);
        }
    }

    /** The same without the native core. */
    static @Nullable List<Activation> portably(Thread thread, Class<?> entry) {
        if (thread.threadId() == Thread.currentThread().threadId()) {
            return own(entry);
        }
        StackTraceElement[] stack = SafeStackTraces.of(thread, 2 * MAX_FRAMES);
        return stack == null ? null : activations(Arrays.asList(stack));
    }

    /** Unlike a Throwable's trace, this is not cut by MaxJavaStackTraceDepth. */
    private static List<Activation> own(Class<?> entry) {
        return activations(StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES)
                .walk(frames -> frames.dropWhile(frame -> !frame.getClassName().equals(entry.getName()))
                        .skip(1)
                        .limit(MAX_FRAMES + 1)
                        .map(StackWalker.StackFrame::toStackTraceElement)
                        .toList()));
    }

    static List<Activation> activations(List<StackTraceElement> stack) {
        List<Activation> frames = new ArrayList<>();
        for (StackTraceElement element : stack) {
            if (frames.size() == MAX_FRAMES) {
                frames.add(new Activation(Frame.TRUNCATED));
                break;
            }
            boolean hidden = element.getClassName().indexOf('/') >= 0;
            if (!hidden) {
                frames.add(new Activation(Frame.method(
                        element.getClassName(),
                        element.getMethodName(),
                        "",
                        Math.max(Frame.NO_LINE, element.getLineNumber()),
                        element.isNativeMethod() ? Kind.NATIVE : Kind.COMPILED)));
            }
        }
        return Activation.tidied(frames);
    }
}
