package dev.sonde.label;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A thread's labels and tasks at one moment, to be put on any thread, any number of times. */
public final class Carried {
    private final List<Link> links;

    Carried(List<Link> links) {
        this.links = links;
    }

    /** Puts them in place of the calling thread's own, until that is closed. */
    public Opening enter() {
        AtomicLong block = new AtomicLong();
        Link chain = null;
        for (Link link : links) {
            chain = link.copy(chain, block, false);
        }
        Holder holder = Labels.holder();
        return new Opening(holder, block, Link.stored(chain), holder.storedChain(), true);
    }
}
