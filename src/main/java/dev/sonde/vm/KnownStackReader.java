package dev.sonde.vm;

import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.SampleView.FrameKind;
import dev.sonde.core.Session;
import dev.sonde.core.ThreadIdentity;
import dev.sonde.core.WalkResult;
import dev.sonde.model.LongPairMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads what the core makes of a thread whose stack is known, and sets it beside the VM's own account. */
public final class KnownStackReader implements Session.Reader {
    /** A collection or a full ring spoils a sample, so only this many failures in a row count. */
    public static final int ATTEMPTS = 8;

    private static final int PAUSES = 2000;
    private static final long PAUSE_NANOS = 50_000;

    private record Call(RawMethod method, int bytecodeIndex) {}

    private final Session session;
    private final long from;
    private final LongPairMap<RawMethod> methods = new LongPairMap<>();
    private final List<Call> calls = new ArrayList<>();

    private final int skipped;
    private int seen;
    private boolean answered;
    private WalkResult outcome = WalkResult.UNKNOWN_CODE;
    private boolean nativeGap;
    private long threadId;
    private long ownerId;
    private int systemId;
    private long allocated;
    private Thread.State state = Thread.State.NEW;
    private @Nullable ThreadIdentity identity;
    private String type = "";

    /** The core must write its sample after this, and before {@link #read}. */
    public KnownStackReader(Session session) {
        this(session, 0);
    }

    /** The same for the sample that comes after so many others. */
    public KnownStackReader(Session session, int skipped) {
        this.session = session;
        this.skipped = skipped;
        from = session.beginCheck();
    }

    public KnownStackReader read() {
        for (int i = 0; i < PAUSES && !session.scan(from, this); i++) {
            seen = 0;
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return this;
    }

    @Override
    public void method(RawMethod method) {
        methods.put(method.id(), method.tag(), method);
    }

    @Override
    public void sample(SampleView sample) {
        if (!sample.isCheck() || answered || seen++ < skipped) {
            return;
        }
        answered = true;
        outcome = sample.outcome();
        nativeGap = sample.hasNativeGap();
        threadId = sample.threadId();
        ownerId = sample.ownerId();
        systemId = sample.systemId();
        allocated = sample.allocated();
        state = Vm.running().stateOf(sample);
        identity = threadId == 0 ? null : sample.identity();
        for (int i = 0; i < sample.frameCount(); i++) {
            RawMethod method = methods.get(sample.frameId(i), sample.methodTag(i));
            if (method != null && sample.frameKind(i) == FrameKind.TYPE) {
                type = method.name();
            } else if (method != null && !method.className().isEmpty()) {
                calls.add(new Call(method, sample.bytecodeIndex(i)));
            }
        }
    }

    /** Whether the core wrote a sample at all. */
    public boolean isAnswered() {
        return answered;
    }

    /**
     * Whether the walk is whole and holds these frames in this order. The VM leaves out hidden frames, so the walk may
     * hold more.
     *
     * @param lines whether each must be at its line too, but for the first, which has moved on
     */
    public boolean holds(StackTraceElement[] expected, boolean lines) {
        int matched = 0;
        for (int i = 0; i < calls.size() && matched < expected.length; i++) {
            RawMethod method = calls.get(i).method;
            StackTraceElement next = expected[matched];
            if (method.className().replace('/', '.').equals(next.getClassName())
                    && method.name().equals(next.getMethodName())
                    && method.descriptor().startsWith("(")
                    && method.isNative() == next.isNativeMethod()
                    && (!lines || matched == 0 || isAt(calls.get(i), next.getLineNumber()))) {
                matched++;
            }
        }
        return outcome == WalkResult.WHOLE && matched == expected.length;
    }

    /** Compiled code has no bytecode index while inlining cannot be read. */
    private static boolean isAt(Call call, int line) {
        return call.bytecodeIndex < 0
                || LineTable.compressed(call.method.lineTable()).lineAt(call.bytecodeIndex) == Math.max(-1, line);
    }

    public boolean names(Thread thread) {
        return identity != null
                && threadId == thread.threadId()
                && identity.threadName().equals(thread.getName());
    }

    boolean carries(Map<String, String> labels, List<Long> tasks) {
        return identity != null
                && identity.labels().equals(labels)
                && identity.tasks().equals(tasks);
    }

    boolean hasNativeGap() {
        return nativeGap;
    }

    /** That of the lock's owner, or 0. */
    public long ownerId() {
        return ownerId;
    }

    public int systemId() {
        return systemId;
    }

    long allocated() {
        return allocated;
    }

    public Thread.State state() {
        return state;
    }

    /** The VM's name for the class of the lock. */
    public String type() {
        return type;
    }
}
