package dev.sonde.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stacks seen from their roots: numbered, weighed, and linked to their callees. */
public final class CallTree {
    /** One stack. */
    public static final class Node {
        private final int id;
        private final Stack stack;
        private final @Nullable Node caller;
        private final @Nullable Node sibling;
        private @Nullable Node firstCallee;
        private long self;
        private boolean sampled;

        private Node(int id, Stack stack, @Nullable Node caller, @Nullable Node sibling) {
            this.id = id;
            this.stack = stack;
            this.caller = caller;
            this.sibling = sibling;
        }

        /** Its place in {@link CallTree#nodes()}. */
        public int id() {
            return id;
        }

        public Frame frame() {
            return stack.frame();
        }

        public @Nullable Node caller() {
            return caller;
        }

        public List<Node> callees() {
            return withSiblings(firstCallee);
        }

        /** The weight of the samples that end here. */
        public long self() {
            return self;
        }

        /** Whether any sample ends here, even one without weight. */
        public boolean sampled() {
            return sampled;
        }
    }

    private final List<Node> nodes = new ArrayList<>();
    private @Nullable Node firstRoot;

    /**
     * A hash table from stacks to nodes: the stack's hash in the high half, the node's id plus one in the low half.
     * Unlike an IdentityHashMap, it probes and grows without touching millions of scattered objects.
     */
    private long[] slots = new long[64];

    public static CallTree of(Dataset data) {
        CallTree tree = new CallTree();
        data.events().forEach(event -> tree.add(event.stack(), event.weight()));
        return tree;
    }

    public void add(Stack stack, long weight) {
        Node node = node(stack);
        node.self += weight;
        node.sampled = true;
    }

    /** The stack's node, which is made if it is new. */
    public Node node(Stack stack) {
        Node node = find(stack);
        if (node != null) {
            return node;
        }
        Deque<Stack> unknown = new ArrayDeque<>();
        for (Stack caller = stack.caller(); caller != null && node == null; caller = caller.caller()) {
            node = find(caller);
            if (node == null) {
                unknown.push(caller);
            }
        }
        for (Stack caller : unknown) {
            node = link(node, caller);
        }
        return link(node, stack);
    }

    /** Every node, each after its caller. */
    public List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    public List<Node> roots() {
        return withSiblings(firstRoot);
    }

    private Node link(@Nullable Node caller, Stack stack) {
        Node node = new Node(nodes.size(), stack, caller, caller == null ? firstRoot : caller.firstCallee);
        if (caller == null) {
            firstRoot = node;
        } else {
            caller.firstCallee = node;
        }
        nodes.add(node);
        if (nodes.size() > slots.length / 8 * 5) {
            long[] old = slots;
            slots = new long[old.length * 2];
            for (long entry : old) {
                if (entry != 0) {
                    place(entry);
                }
            }
        }
        place(((long) stack.hash << 32) | nodes.size());
        return node;
    }

    @SuppressWarnings("ReferenceEquality") // stacks are interned
    private @Nullable Node find(Stack stack) {
        int mask = slots.length - 1;
        for (int i = stack.hash & mask; slots[i] != 0; i = (i + 1) & mask) {
            if ((int) (slots[i] >> 32) == stack.hash) {
                Node node = nodes.get((int) slots[i] - 1);
                if (node.stack == stack) {
                    return node;
                }
            }
        }
        return null;
    }

    private void place(long entry) {
        int mask = slots.length - 1;
        int i = (int) (entry >> 32) & mask;
        while (slots[i] != 0) {
            i = (i + 1) & mask;
        }
        slots[i] = entry;
    }

    private static List<Node> withSiblings(@Nullable Node first) {
        List<Node> all = new ArrayList<>();
        for (Node node = first; node != null; node = node.sibling) {
            all.add(node);
        }
        return all;
    }
}
