package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;

/** Reads slots, each named by its {@link #place}. */
sealed interface Slots permits ByteSlots, WordSlots {
    /**
     * Keys in a batch. A batch is one array with four rows: the fingerprints, and the places of the keys' first, second
     * and third slots. Four arrays would need more registers, and would not be aligned alike.
     */
    int BATCH = 512;

    int FIRST = BATCH;
    int SECOND = 2 * BATCH;
    int THIRD = 3 * BATCH;

    static Slots over(Words words, int width) {
        return words instanceof HeapWords && ByteSlots.suit(words, width)
                ? new ByteSlots(words, width)
                : new WordSlots(words, width);
    }

    /** The byte in which a slot starts, and in the top three bits where in that byte. */
    static long place(long slot, long width) {
        return Long.rotateRight(slot * width, 3);
    }

    /** The exclusive-or of three slots. */
    long xor(long first, long second, long third);

    /** Writes to {@code answers[at + i]} whether the slots of key {@code i} give its fingerprint. */
    void compare(long[] batch, int count, boolean[] answers, int at);

    /** The slots as a file holds them. */
    Words words();
}
