package dev.bloomery.internal.kind.cuckoo;

import static dev.bloomery.internal.kind.cuckoo.CuckooShape.SLOTS;

import java.util.Arrays;

/**
 * Makes room in a cuckoo filter by a breadth-first search for the shortest chain of moves. Being the shortest, it
 * passes no bucket twice. Used under the table's write lock.
 *
 * <p>The search tree lies in an array like a heap: nodes 0 and 1 are the key's buckets, and the children of node
 * {@code n}, one for each fingerprint in it, start at {@code 2 + 4n}.
 */
final class CuckooPath {
    private static final int ROOTS = 2;

    /** Every chain of up to six moves. */
    private static final int MAX_NODES = ROOTS * (1 + 4 + 16 + 64 + 256 + 1024 + 4096);

    private final CuckooShape shape;
    private final Buckets buckets;
    private long[] tree = new long[ROOTS + ROOTS * SLOTS];

    CuckooPath(CuckooShape shape, Buckets buckets) {
        this.shape = shape;
        this.buckets = buckets;
    }

    /** Returns a slot in one of two full buckets whose fingerprint was moved away; or -1, with nothing changed. */
    long freeSlot(long first, long second) {
        tree[0] = first;
        tree[1] = second;
        for (int node = ROOTS; node < MAX_NODES; node++) {
            if (node == tree.length) {
                tree = Arrays.copyOf(tree, ROOTS + node * SLOTS);
            }
            long from = sourceSlot(node);
            tree[node] = shape.otherBucket(from / SLOTS, buckets.get(from));
            long free = buckets.find(tree[node], 0);
            if (free >= 0) {
                return moveAlong(node, free);
            }
        }
        return -1;
    }

    private long moveAlong(int last, long freeSlot) {
        long free = freeSlot;
        for (int node = last; node >= ROOTS; node = parent(node)) {
            long from = sourceSlot(node);
            buckets.set(free, buckets.get(from));
            free = from;
        }
        return free;
    }

    /** The slot whose fingerprint would move into the node's bucket. */
    private long sourceSlot(int node) {
        return tree[parent(node)] * SLOTS + (node - ROOTS) % SLOTS;
    }

    private static int parent(int node) {
        return (node - ROOTS) / SLOTS;
    }
}
