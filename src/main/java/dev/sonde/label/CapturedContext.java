package dev.sonde.label;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A thread's labels and tasks at one moment, to be put on any thread, any number of times. */
public final class CapturedContext {
    private final List<LabelNode> links;

    CapturedContext(List<LabelNode> links) {
        this.links = links;
    }

    /** Puts them in place of the calling thread's own, until that is closed. */
    public OpenScope enter() {
        AtomicLong block = new AtomicLong();
        LabelNode chain = null;
        for (LabelNode link : links) {
            chain = link.copy(chain, block, false);
        }
        ThreadLabels holder = Labels.holder();
        return new OpenScope(holder, block, LabelNode.stored(chain), holder.storedChain(), true);
    }
}
