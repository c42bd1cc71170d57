package dev.sonde;

import dev.sonde.inspect.Activation;
import dev.sonde.inspect.Inspection;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.sample.CallFrame;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread at one moment: its state, its frames and their variables. It is immutable, prints as a stack trace with
 * values, and holds none of the program's objects.
 *
 * @see Sonde#inspect
 */
public final class ThreadSnapshot {
    /**
     * One frame and its variables. A value is text: a primitive, a string, a box, an enum constant or a short array is
     * written out, and any other object is {@code class@identity}. A slot that the VM cannot read is
     * {@code <unavailable>}.
     */
    public static final class Call {
        private final Activation activation;

        private Call(Activation activation) {
            this.activation = activation;
        }

        /** The method and line. The VM does not say how a Java method was running, so its kind is {@code COMPILED}. */
        public CallFrame frame() {
            return activation.frame();
        }

        /** {@code this} and the arguments, in order. Without {@code javac -g} they are {@code arg0} and so on. */
        public Map<String, String> arguments() {
            return activation.arguments();
        }

        /** The other variables that are in scope, in order. */
        public Map<String, String> locals() {
            return activation.locals();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Call that && activation.equals(that.activation);
        }

        @Override
        public int hashCode() {
            return activation.hashCode();
        }

        @Override
        public String toString() {
            return frame() + " " + arguments() + " " + locals();
        }
    }

    private final Inspection inspection;
    private final List<Call> frames;

    ThreadSnapshot(Inspection inspection) {
        this.inspection = inspection;
        this.frames = inspection.frames().stream().map(Call::new).toList();
    }

    /** The thread's {@link Thread#threadId}. */
    public long threadId() {
        return inspection.threadId();
    }

    /** The thread's name, which for a virtual thread may be empty. */
    public String threadName() {
        return inspection.threadName();
    }

    /** The thread's state. */
    public Thread.State state() {
        return inspection.state();
    }

    /** The frames, innermost first; none for a thread that is new or has ended. */
    public List<Call> frames() {
        return frames;
    }

    /** One line for each thing that is missing, with the way to get it if there is one. */
    public List<String> notes() {
        return inspection.notes();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ThreadSnapshot that && inspection.equals(that.inspection);
    }

    @Override
    public int hashCode() {
        return inspection.hashCode();
    }

    @Override
    public String toString() {
        return inspection.text(JshellValueLimit.ofCaller());
    }
}
