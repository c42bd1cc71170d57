package dev.sonde.decode;

import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Frame;
import dev.sonde.model.LongPairMap;
import dev.sonde.model.SnippetFrames;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.vm.LineTable;
import dev.sonde.vm.Vm;
import org.jspecify.annotations.Nullable;

/** Names the frames in the ring, and remembers a bounded number of them. */
final class FrameTable {
    private static final int MAX_METHODS = 20_000;
    private static final int MAX_FRAMES = 40_000;
    private static final Frame UNKNOWN = Frame.marker("unknown method");

    private record Method(Frame frame, LineTable lines) {
        Frame at(int bytecodeIndex, Kind kind) {
            return frame.kind() == Kind.COMPILED ? frame.at(lines.lineAt(bytecodeIndex), kind) : frame;
        }
    }

    private final Session session;
    private final NativeSymbolizer nativeCode;
    private LongPairMap<Method> methods = new LongPairMap<>();
    /** Samples that are still in the ring may refer to these. */
    private LongPairMap<Method> earlierMethods = new LongPairMap<>();

    private LongPairMap<Frame> frames = new LongPairMap<>();

    private int unloadings;
    private boolean metJshell;

    FrameTable(Session session, NativeSymbolizer nativeCode) {
        this.nativeCode = nativeCode;
        this.session = session;
    }

    void learn(RawMethod raw) {
        remember(raw.id(), raw.tag(), method(raw, Vm.running().linesOf(raw, session)));
    }

    private void remember(long id, int tag, Method method) {
        if (methods.size() >= MAX_METHODS) {
            session.describeAgain();
            earlierMethods = methods;
            methods = new LongPairMap<>();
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

    Frame frame(SampleView sample, int index) {
        if (unloadings != nativeCode.unloadings()) {
            unloadings = nativeCode.unloadings();
            frames = new LongPairMap<>();
        }
        long id = sample.frameId(index);
        long detail = sample.frameDetail(index);
        Frame frame = frames.get(id, detail);
        if (frame == null) {
            frame = name(sample, index);
            if (frames.size() >= MAX_FRAMES) {
                frames = new LongPairMap<>();
            }
            frames.put(id, detail, frame);
        }
        return frame;
    }

    private Frame name(SampleView sample, int index) {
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

    private static Frame place(@Nullable Method method, SampleView sample, int index, Kind kind) {
        return method == null ? UNKNOWN : method.at(sample.bytecodeIndex(index), kind);
    }

    private @Nullable Method described(SampleView sample, int index) {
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
