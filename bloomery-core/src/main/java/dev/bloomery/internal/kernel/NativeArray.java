package dev.bloomery.internal.kernel;

import dev.bloomery.internal.kernel.spi.NativeKernel;

/** Bits outside the heap whose batches run in the native kernel. Single keys stay in Java, where they cost less. */
final class NativeArray extends BitArray {
    /** A call into native code costs about as much as this many keys do in Java. */
    private static final int SHORTEST_BATCH = 16;

    private final BitArray java;
    private final NativeKernel.Batches batches;

    NativeArray(BitArray java, NativeKernel.Batches batches) {
        super(java.layout(), java.words());
        this.java = java;
        this.batches = batches;
    }

    @Override
    public boolean contains(long hash) {
        return java.contains(hash);
    }

    @Override
    public boolean set(long hash) {
        return java.set(hash);
    }

    @Override
    public void containsEach(long[] hashes, int from, int to, boolean[] answers, int at) {
        if (to - from < SHORTEST_BATCH) {
            java.containsEach(hashes, from, to, answers, at);
        } else {
            batches.containsHashes(hashes, from, to, answers, at);
        }
    }

    @Override
    public int findFew(long[] hashes, int count, int[] found) {
        boolean[] answers = Scratch.answers();
        containsEach(hashes, 0, count, answers, 0);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            found[kept] = i;
            kept += answers[i] ? 1 : 0;
        }
        return kept;
    }

    @Override
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        if (keys.length < SHORTEST_BATCH) {
            java.containsLongs(keys, mask, answers);
        } else {
            batches.containsLongs(keys, 0, keys.length, mask, answers);
        }
    }

    @Override
    public void setEach(long[] hashes, int from, int to) {
        if (to - from < SHORTEST_BATCH) {
            java.setEach(hashes, from, to);
        } else {
            batches.setHashes(hashes, from, to);
        }
    }

    @Override
    public NativeKernel.Batches nativeBatches() {
        return batches;
    }

    /** The native kernel prefetches as it goes. */
    @Override
    public void prefetch(long[] hashes, int from, int to) {}

    @Override
    public void prefetchOne(long hash, boolean allLines) {
        java.prefetchOne(hash, allLines);
    }
}
