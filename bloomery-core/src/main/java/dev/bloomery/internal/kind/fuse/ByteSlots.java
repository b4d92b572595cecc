package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Slots in a byte array. There a slot is one read, even if it lies across two words, which halves the instructions of
 * {@link WordSlots}. The loop is then short enough for the CPU to overlap its cache misses without prefetching.
 */
final class ByteSlots implements Slots {
    /** An {@code int} holds so many bits from any bit of its first byte. */
    private static final int MAX_WIDTH = Integer.SIZE - 7;

    /** Slots take their memory twice while they are moved here or saved, so they must be a small part of the heap. */
    private static final long MOST_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int mask;

    ByteSlots(Words words, int width) {
        this.bytes = new byte[words.length() * Long.BYTES];
        this.mask = (1 << width) - 1;
        words.copyTo(0, asWords());
    }

    static boolean suit(Words words, int width) {
        return width <= MAX_WIDTH && words.length() <= MOST_BYTES / Long.BYTES;
    }

    @Override
    public long xor(long first, long second, long third) {
        return (read(bytes, first) ^ read(bytes, second) ^ read(bytes, third)) & mask;
    }

    private static int read(byte[] bytes, long place) {
        return (int) INTS.get(bytes, (int) place) >>> (int) (place >>> 61);
    }

    @Override
    public void compare(long[] batch, int count, boolean[] answers, int at) {
        byte[] bytes = this.bytes;
        int mask = this.mask;
        for (int i = 0; i < count; i++) {
            int found = read(bytes, batch[FIRST + i]) ^ read(bytes, batch[SECOND + i]) ^ read(bytes, batch[THIRD + i]);
            answers[at + i] = (found & mask) == (int) batch[i];
        }
    }

    @Override
    public Words words() {
        HeapWords words = new HeapWords(bytes.length / Long.BYTES);
        words.copyFrom(0, asWords());
        return words;
    }

    private LongBuffer asWords() {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }
}
