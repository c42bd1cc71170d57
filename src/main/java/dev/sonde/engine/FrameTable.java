package dev.sonde.engine;

import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.hotspot.LineTable;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.ClassNames;
import dev.sonde.store.Frame;
import dev.sonde.store.SnippetFrames;
import org.jspecify.annotations.Nullable;

/** Names the frames in the ring, and remembers a bounded number of them. */
final class FrameTable {
    private static final int MOST_METHODS = 20_000;
    private static final int MOST_FRAMES = 40_000;
    private static final Frame UNKNOWN = Frame.marker("unknown method");

    private record Method(Frame frame, LineTable lines) {
        Frame at(int bytecodeIndex, Kind kind) {
            return frame.kind() == Kind.COMPILED ? frame.at(lines.lineAt(bytecodeIndex), kind) : frame;
        }
    }

    private final Session session;
    private final NativeCode nativeCode;
    private PairMap<Method> methods = new PairMap<>();
    /** Samples that are still in the ring may refer to these. */
    private PairMap<Method> earlierMethods = new PairMap<>();

    private PairMap<Frame> frames = new PairMap<>();

    private int unloadings;
    private boolean metJshell;

    FrameTable(Session session, NativeCode nativeCode) {
        this.nativeCode = nativeCode;
        this.session = session;
    }

    void learn(RawMethod raw) {
        RawMethod lined = OpenJ9.IS_RUNNING && !raw.className().isEmpty() ? session.describe(raw.id()) : null;
        LineTable lines = lined == null ? LineTable.compressed(raw.lineTable()) : LineTable.plain(lined.lineTable());
        remember(raw.id(), raw.tag(), method(raw, lines));
    }

    private void remember(long id, int tag, Method method) {
        if (methods.size() >= MOST_METHODS) {
            session.describeAgain();
            earlierMethods = methods;
            methods = new PairMap<>();
        }
        methods.put(id, tag, method);
    }

    private Method method(RawMethod raw, LineTable lines) {
        if (raw.isType()) {
            String name = raw.name().isEmpty() ? "[unknown class]" : ClassNames.readableType(raw.name());
            return new Method(Frame.function(name, Kind.TYPE), lines);
        }
        if (raw.className().isEmpty()) {
            return new Method(Frame.function(nativeCode.stub(raw.id(), raw.name()), Kind.STUB), lines);
        }
        String className = ClassNames.readable(raw.className());
        metJshell |= SnippetFrames.isJshells(className);
        Kind kind = raw.isNative() ? Kind.NATIVE : Kind.COMPILED;
        return new Method(Frame.method(className, raw.name(), raw.descriptor(), Frame.NO_LINE, kind), lines);
    }

    boolean hasMetJshell() {
        return metJshell;
    }

    Frame frame(RawSample sample, int index) {
        if (unloadings != nativeCode.unloadings()) {
            unloadings = nativeCode.unloadings();
            frames = new PairMap<>();
        }
        long id = sample.frameId(index);
        long detail = sample.frameDetail(index);
        Frame frame = frames.get(id, detail);
        if (frame == null) {
            frame = name(sample, index);
            if (frames.size() >= MOST_FRAMES) {
                frames = new PairMap<>();
            }
            frames.put(id, detail, frame);
        }
        return frame;
    }

    private Frame name(RawSample sample, int index) {
        return switch (sample.frameKind(index)) {
            case INTERPRETED -> place(described(sample, index), sample, index, Kind.INTERPRETED);
            case COMPILED, STUB, TYPE -> place(described(sample, index), sample, index, Kind.COMPILED);
            case INLINED -> place(described(sample, index), sample, index, Kind.INLINED);
            // AsyncGetCallTrace does not say how a method was running.
            case JMETHOD -> place(lookedUp(sample.frameId(index)), sample, index, Kind.COMPILED);
            case NATIVE -> nativeCode.function(sample.frameId(index));
            case KERNEL -> nativeCode.kernelFunction(sample.frameId(index));
        };
    }

    private static Frame place(@Nullable Method method, RawSample sample, int index, Kind kind) {
        return method == null ? UNKNOWN : method.at(sample.bytecodeIndex(index), kind);
    }

    private @Nullable Method described(RawSample sample, int index) {
        Method method = methods.get(sample.frameId(index), sample.methodTag(index));
        return method != null ? method : earlierMethods.get(sample.frameId(index), sample.methodTag(index));
    }

    private @Nullable Method lookedUp(long methodId) {
        Method method = methods.get(methodId, 0);
        RawMethod raw = method == null ? session.describe(methodId) : null;
        if (raw != null) {
            method = method(raw, LineTable.plain(raw.lineTable()));
            remember(methodId, 0, method);
        }
        return method;
    }
}
