package dev.sonde.core;

import dev.sonde.bindings.ASGCT_CallFrame;
import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_sample;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** A movable view of one sample in the ring, and of its {@code ASGCT_CallFrame} array. No frame is copied. */
public final class SampleView implements SampleHeader {
    /** What a frame's id stands for, in the order of {@code sonde_frame_kind}. */
    public enum FrameKind {
        INTERPRETED,
        COMPILED,
        INLINED,
        STUB,
        NATIVE,
        JMETHOD,
        KERNEL,
        TYPE
    }

    /** What made a sample. */
    public enum Source {
        CLOCK,
        WALL,
        LOCK,
        ALLOCATION,
        NATIVE_MEMORY,
        COUNTER
    }

    private static final FrameKind[] KINDS = FrameKind.values();
    private static final int KIND_MASK = (1 << sonde_h.SONDE_KIND_BITS()) - 1;
    private static final int HEADER_SIZE = (int) sonde_sample.sizeof();
    private static final int FRAME_SIZE = (int) ASGCT_CallFrame.sizeof();
    private static final int PLACE = (int) ASGCT_CallFrame.lineno$offset();
    private static final int TAG = (int) ASGCT_CallFrame.tag$offset();
    private static final int ID = (int) ASGCT_CallFrame.method_id$offset();

    private static final int WALK_FLAGS = sonde_h.SONDE_OLD_CODE()
            | sonde_h.SONDE_NATIVE_GAP()
            | sonde_h.SONDE_NO_INLINING()
            | sonde_h.SONDE_LEAF_CALL()
            | sonde_h.SONDE_AT_BOXING()
            | sonde_h.SONDE_ALLOCATION();

    private final ByteBuffer ring;
    private final LongBuffer words;

    /** Each read of a buffer is a long chain of calls for the JIT to inline, so the header is read at once. */
    private final long[] header = new long[HEADER_SIZE / Long.BYTES];

    private int start;

    SampleView(ByteBuffer ring) {
        this.ring = ring;
        this.words = ring.asLongBuffer();
    }

    SampleView at(int offset) {
        start = offset;
        words.get(offset / Long.BYTES, header);
        return this;
    }

    @Override
    public long time() {
        return wide(sonde_sample.time$offset());
    }

    /** Nanoseconds of CPU, or the size of an allocated object. */
    public long weight() {
        return wide(sonde_sample.weight$offset());
    }

    /** How many threads an observation stands for. */
    public double threads() {
        return (double) weight() / sonde_h.SONDE_ONE_THREAD();
    }

    /** The interval that was in force when it was taken. */
    public long interval() {
        return wide(sonde_sample.interval$offset());
    }

    /** For the first allocation sample of a thread that is older than the sampling, its weight. Otherwise 0. */
    public long firstWeight() {
        return has(sonde_h.SONDE_FIRST_SAMPLED()) ? wide(sonde_sample.hidden$offset()) : 0;
    }

    /** For a carrier after a pause, the id of the virtual thread on it. */
    public long mountedThreadId() {
        return wide(sonde_sample.allocated$offset());
    }

    @Override
    public long hidden() {
        return source() == Source.CLOCK || source() == Source.COUNTER ? wide(sonde_sample.hidden$offset()) : 0;
    }

    /** For an allocation: the bytes that the system thread has allocated in its life, or -1. */
    public long allocated() {
        return wide(sonde_sample.allocated$offset());
    }

    /** A weak reference to the allocated object, which the reader must {@link Allocations#forget}; or 0. */
    public long object() {
        return wide(sonde_sample.object$offset());
    }

    /** For a counter, which of {@link PerfEvents} it is. */
    public long perfEvent() {
        return object();
    }

    /** For a wait for a lock, the id of its owner, or 0. */
    public long ownerId() {
        return source() == Source.LOCK ? object() : 0;
    }

    /** Whether it shows the owner of a lock that another thread of the same tick waits for. It has no weight. */
    public boolean isOfOwner() {
        return has(sonde_h.SONDE_OWNER());
    }

    /** Java's id of the thread, or 0. */
    public long threadId() {
        return wide(sonde_sample.thread_id$offset());
    }

    @Override
    public int systemId() {
        return narrow(sonde_sample.system_id$offset());
    }

    public EngineKind engineKind() {
        return EngineKind.of(narrow(sonde_sample.engine$offset()));
    }

    public WalkResult outcome() {
        return WalkResult.of(narrow(sonde_sample.outcome$offset()));
    }

    /** Whether the innermost compiled frame lacks debug information between its safepoints. */
    public boolean inOldCode() {
        return has(sonde_h.SONDE_OLD_CODE());
    }

    /** Whether its innermost frame stands at a call that boxes a number. */
    public boolean isAtBoxing() {
        return has(sonde_h.SONDE_AT_BOXING());
    }

    /** Whether its frames were asked of the VM after the signal. */
    public boolean isRetaken() {
        return has(sonde_h.SONDE_RETAKEN());
    }

    /** Whether it was made for a self-check, and belongs in no profile. */
    public boolean isCheck() {
        return has(sonde_h.SONDE_CHECK());
    }

    public boolean lacksInlinedFrames() {
        return has(sonde_h.SONDE_NO_INLINING());
    }

    /** Whether the inlined methods that called its stub are a guess. */
    public boolean isInLeafCall() {
        return has(sonde_h.SONDE_LEAF_CALL());
    }

    /** Whether it is the stack of a thread that was observed running. It has no weight. */
    public boolean isRequested() {
        return has(sonde_h.SONDE_REQUESTED());
    }

    /** Whether such a thread had no processor when it was asked. */
    public boolean waitedForCpu() {
        return has(sonde_h.SONDE_WAITED_FOR_CPU());
    }

    /** Whether it is of a thread that is observed at every tick. */
    public boolean isOfTaskThread() {
        return has(sonde_h.SONDE_TASK_THREAD());
    }

    /** Whether the thread may have moved on since the tick was due. */
    public boolean isLate() {
        return has(sonde_h.SONDE_LATE());
    }

    /** Whether the VM was holding the thread up. */
    public boolean isStopped() {
        return has(sonde_h.SONDE_STOPPED());
    }

    /** Whether its frames were walked during a collection. It has no identity. */
    public boolean isInPause() {
        return has(sonde_h.SONDE_IN_PAUSE());
    }

    /** Whether it gives the identity for such a sample, or shows a virtual thread as the pause left it. */
    public boolean isAfterPause() {
        return has(sonde_h.SONDE_AFTER_PAUSE());
    }

    /** Whether it is of a compiler thread that was at work on one of Sonde's methods. */
    public boolean isCompilingSonde() {
        return has(sonde_h.SONDE_COMPILING_SONDE());
    }

    /** Whether some of its frames were read from the heap. */
    public boolean hasFrozenFrames() {
        return has(sonde_h.SONDE_FROZEN());
    }

    /** Whether some native frames are missing from a stack that is otherwise whole. */
    public boolean hasNativeGap() {
        return has(sonde_h.SONDE_NATIVE_GAP());
    }

    /** Whether the name is only the system's, and there are no labels, because the heap could not be read. */
    public boolean lacksJavaIdentity() {
        return has(sonde_h.SONDE_SYSTEM_NAME());
    }

    public Source source() {
        if (has(sonde_h.SONDE_ALLOCATION())) {
            return Source.ALLOCATION;
        }
        if (has(sonde_h.SONDE_NATIVE_MEMORY() | sonde_h.SONDE_COUNTER())) {
            return has(sonde_h.SONDE_COUNTER()) ? Source.COUNTER : Source.NATIVE_MEMORY;
        }
        return has(sonde_h.SONDE_WALL()) ? Source.WALL : has(sonde_h.SONDE_LOCK()) ? Source.LOCK : Source.CLOCK;
    }

    /** Whether its innermost frame is the class of an object or a lock. */
    public boolean hasType() {
        return frameCount() > 0 && frameKind(0) == FrameKind.TYPE;
    }

    @Override
    public boolean isVms() {
        return frameCount() == 0 ? outcome() != WalkResult.RUNNING : frameKind(frameCount() - 1) == FrameKind.NATIVE;
    }

    @Override
    public boolean isVirtual() {
        return has(sonde_h.SONDE_VIRTUAL());
    }

    /** Whether the thread was running Java code, as far as the VM knew. */
    public boolean isInJava() {
        return has(sonde_h.SONDE_IN_JAVA());
    }

    /** Whether {@link #status} is a virtual thread's own. */
    public boolean isUnmounted() {
        return has(sonde_h.SONDE_UNMOUNTED());
    }

    /** The JDK's number for the state of the thread in an observation. */
    public int status() {
        return narrow(sonde_sample.status$offset());
    }

    public int frameCount() {
        return narrow(sonde_sample.frame_count$offset());
    }

    public long frameId(int index) {
        return ring.getLong(frame(index) + ID);
    }

    /** All of a frame but its id: two frames with the same id and detail are the same. */
    public long frameDetail(int index) {
        return ring.getLong(frame(index) + PLACE);
    }

    public int bytecodeIndex(int index) {
        return ring.getInt(frame(index) + PLACE);
    }

    /** The {@link RawMethod#tag()} of the frame's method. */
    public int methodTag(int index) {
        return ring.getInt(frame(index) + TAG) & ~KIND_MASK;
    }

    public FrameKind frameKind(int index) {
        return KINDS[(ring.getInt(frame(index) + TAG) & KIND_MASK) - sonde_h.SONDE_INTERPRETED()];
    }

    /** Decodes the thread's name, tasks and labels. */
    public ThreadIdentity identity() {
        return ThreadIdentity.read(ring.slice(frame(frameCount()), narrow(sonde_sample.identity_size$offset()))
                .order(ring.order()));
    }

    /** A hash of the frames and of how their walk went. */
    public long hashStack() {
        long seed = ((long) narrow(sonde_sample.outcome$offset()) << Integer.SIZE)
                | (narrow(sonde_sample.flags$offset()) & WALK_FLAGS)
                | (isRetaken() ? (long) engineKind().bit() << 28 : 0);
        return wide(sonde_sample.frames_hash$offset()) + seed * 0x9E3779B97F4A7C15L;
    }

    /** A hash of {@link #identity()}, which is much cheaper. */
    public long hashIdentity() {
        return wide(sonde_sample.identity_hash$offset());
    }

    /** For a clock's sample, a hash of all but its time and weight. */
    public long repeatHash() {
        return wide(sonde_sample.repeat_hash$offset());
    }

    private int frame(int index) {
        return start + HEADER_SIZE + index * FRAME_SIZE;
    }

    private boolean has(int flag) {
        return (narrow(sonde_sample.flags$offset()) & flag) != 0;
    }

    private int narrow(long field) {
        return (int) (wide(field) >>> (field % Long.BYTES * Byte.SIZE));
    }

    private long wide(long field) {
        return header[(int) field / Long.BYTES];
    }
}
