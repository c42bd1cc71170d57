package dev.sonde.model;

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
        private final Frame frame;
        private final @Nullable Node caller;
        private final @Nullable Node sibling;
        private @Nullable Node firstCallee;
        private long self;
        private boolean sampled;

        private Node(int id, Frame frame, @Nullable Node caller, @Nullable Node sibling) {
            this.id = id;
            this.frame = frame;
            this.caller = caller;
            this.sibling = sibling;
        }

        /** Its place in {@link CallTree#nodes()}. */
        public int id() {
            return id;
        }

        public Frame frame() {
            return frame;
        }

        public @Nullable Node caller() {
            return caller;
        }

        public boolean hasCallees() {
            return firstCallee != null;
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

    private final StackNumbers ids = new StackNumbers();
    private final List<Node> nodes = new ArrayList<>();
    private @Nullable Node firstRoot;

    public static CallTree of(ProfileData data) {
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
        return nodes.get(id(stack));
    }

    /** The id of that node, which is quicker to get. */
    public int id(Stack stack) {
        int id = ids.of(stack);
        if (id >= 0) {
            return id;
        }
        Deque<Stack> unknown = new ArrayDeque<>();
        for (Stack caller = stack.caller(); caller != null && id < 0; caller = caller.caller()) {
            id = ids.of(caller);
            if (id < 0) {
                unknown.push(caller);
            }
        }
        Node node = id < 0 ? null : nodes.get(id);
        for (Stack caller : unknown) {
            node = link(node, caller);
        }
        return link(node, stack).id;
    }

    /** Every node, each after its caller. */
    public List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    public List<Node> roots() {
        return withSiblings(firstRoot);
    }

    private Node link(@Nullable Node caller, Stack stack) {
        Node node = new Node(nodes.size(), stack.frame(), caller, caller == null ? firstRoot : caller.firstCallee);
        if (caller == null) {
            firstRoot = node;
        } else {
            caller.firstCallee = node;
        }
        nodes.add(node);
        ids.put(stack, node.id);
        return node;
    }

    private static List<Node> withSiblings(@Nullable Node first) {
        List<Node> all = new ArrayList<>();
        for (Node node = first; node != null; node = node.sibling) {
            all.add(node);
        }
        return all;
    }
}
