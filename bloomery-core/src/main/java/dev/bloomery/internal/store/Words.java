package dev.bloomery.internal.store;

import java.nio.LongBuffer;

/** A fixed number of 64-bit words. Access is plain: callers do their own locking. */
public sealed interface Words permits HeapWords, BufferWords {
    int length();

    long get(int index);

    void set(int index, long value);

    /** Fills what remains of {@code target} with the words that start at {@code from}. */
    void copyTo(int from, LongBuffer target);
}
