package dev.sonde.engine;

import dev.sonde.core.Outcome;
import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.store.Frame;
import java.util.EnumSet;

/** Tries Sonde's own walker on a stack that the VM also describes: the calling thread's. */
final class SelfCheck implements Session.Reader {
    private final Decoder decoder;
    private final StackTraceElement[] expected;
    private boolean passed;
    private boolean anonymous;

    private SelfCheck(Decoder decoder, StackTraceElement[] expected) {
        this.decoder = decoder;
        this.expected = expected;
    }

    static void run(Session session, Decoder decoder) throws UnknownVmException {
        if (!passes(session, decoder, false)) {
            throw new UnknownVmException("it failed the walker's self-check");
        }
    }

    /** @param strict whether a sample without its thread's identity fails, as one during a collection is */
    static boolean passes(Session session, Decoder decoder, boolean strict) {
        SelfCheck check = new SelfCheck(decoder, new Throwable().getStackTrace());
        session.walk(EnumSet.of(Way.WALKER), 256);
        session.probe();
        session.read(check);
        return check.passed && !(strict && check.anonymous);
    }

    @Override
    public void method(RawMethod method) {
        decoder.learn(method);
    }

    /** The VM leaves out hidden frames, so the walk may hold more. The innermost known frame has moved on a line. */
    @Override
    public void sample(RawSample sample) {
        if (sample.outcome() != Outcome.WHOLE) {
            return;
        }
        decoder.look(sample);
        decoder.decode();
        Frame[] frames = decoder.frames();
        int matched = 0;
        for (int i = 0; i < decoder.frameCount() && matched < expected.length; i++) {
            StackTraceElement next = expected[matched];
            if (frames[i].className().equals(next.getClassName())
                    && frames[i].methodName().equals(next.getMethodName())
                    && (matched == 0 || frames[i].line() == next.getLineNumber())) {
                matched++;
            }
        }
        Thread self = Thread.currentThread();
        // The thread's id and name cannot be read during a collection.
        anonymous = sample.threadId() == 0;
        boolean identified = anonymous
                || (sample.threadId() == self.threadId()
                        && sample.identity().threadName().equals(self.getName()));
        passed = matched == expected.length && identified;
    }
}
