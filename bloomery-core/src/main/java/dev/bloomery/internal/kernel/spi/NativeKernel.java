package dev.bloomery.internal.kernel.spi;

import dev.bloomery.internal.layout.Layout;
import java.nio.LongBuffer;

/**
 * Runs batches in native code, on words outside the heap. It is found through {@link java.util.ServiceLoader}. Where it
 * cannot run, its constructor throws an exception whose message says why.
 */
public interface NativeKernel {
    /** The vector instructions that it uses. */
    String instructions();

    /** The batches of one bit array. Its words lie in direct buffers, of 1 GiB each but the last. */
    Batches over(Layout layout, LongBuffer[] pieces);

    /**
     * Each method takes the elements from {@code from} up to {@code to}, any number of them. Long keys are hashed as
     * {@code LongHash} does with that mask. Writers hold the locks of their keys' sections.
     */
    interface Batches {
        /** Writes the answer for {@code hashes[from + i]} to {@code answers[at + i]}. */
        void containsHashes(long[] hashes, int from, int to, boolean[] answers, int at);

        /** Writes the answer for {@code keys[i]} to {@code answers[i]}. */
        void containsLongs(long[] keys, int from, int to, long mask, boolean[] answers);

        void setHashes(long[] hashes, int from, int to);

        void setLongs(long[] keys, int from, int to, long mask);
    }
}
