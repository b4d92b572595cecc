package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Reads slots, each named by its first bit.
 *
 * <p>A slot may lie across two words. In a byte array it is still one read, which halves the time of a lookup that the
 * CPU's cache serves. So a small filter on the heap is moved into bytes. A large one waits for memory either way.
 */
sealed interface Slots {
    static Slots over(Words words, int width) {
        return words instanceof HeapWords && words.length() <= InBytes.MOST_WORDS && width <= InBytes.MAX_WIDTH
                ? new InBytes(words, width)
                : new InWords(words, width);
    }

    /** The exclusive-or of three slots. */
    long xor(long first, long second, long third);

    /** Writes to {@code answers[at + i]} whether the three slots at index {@code i} give the fingerprint there. */
    void compare(long[] first, long[] second, long[] third, long[] fingerprints, int count, boolean[] answers, int at);

    /** Brings slots into the cache. The result means nothing, but the caller must use it. */
    long prefetch(long[] bits, int count);

    /** The slots as a file holds them. */
    Words words();

    /** Slots in any store. */
    record InWords(Words words, int width) implements Slots {
        @Override
        public long xor(long first, long second, long third) {
            return (read(first) ^ read(second) ^ read(third)) & ((1L << width) - 1);
        }

        /** A slot within one word reads that word twice, and never the next cache line. */
        private long read(long bit) {
            return words.get((int) (bit >>> 6)) >>> bit | words.get((int) ((bit + width - 1) >>> 6)) << 1 << ~bit;
        }

        @Override
        public void compare(
                long[] first, long[] second, long[] third, long[] fingerprints, int count, boolean[] answers, int at) {
            for (int i = 0; i < count; i++) {
                answers[at + i] = xor(first[i], second[i], third[i]) == fingerprints[i];
            }
        }

        @Override
        public long prefetch(long[] bits, int count) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += words.get((int) (bits[i] >>> 6));
            }
            return sum;
        }
    }

    /** Slots that one {@code int} holds from any bit of its first byte. */
    final class InBytes implements Slots {
        private static final int MAX_WIDTH = Integer.SIZE - 7;

        /** 16 MiB. While a filter is moved, it takes its memory twice. */
        private static final int MOST_WORDS = 2 << 20;

        private static final VarHandle INTS =
                MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

        private final byte[] bytes;
        private final int mask;

        private InBytes(Words words, int width) {
            this.bytes = new byte[words.length() * Long.BYTES];
            this.mask = (1 << width) - 1;
            words.copyTo(0, asWords());
        }

        @Override
        public long xor(long first, long second, long third) {
            return (read(bytes, first) ^ read(bytes, second) ^ read(bytes, third)) & mask;
        }

        private static int read(byte[] bytes, long bit) {
            return (int) INTS.get(bytes, (int) (bit >>> 3)) >>> ((int) bit & 7);
        }

        @Override
        public void compare(
                long[] first, long[] second, long[] third, long[] fingerprints, int count, boolean[] answers, int at) {
            byte[] bytes = this.bytes;
            int mask = this.mask;
            for (int i = 0; i < count; i++) {
                int found = read(bytes, first[i]) ^ read(bytes, second[i]) ^ read(bytes, third[i]);
                answers[at + i] = (found & mask) == (int) fingerprints[i];
            }
        }

        @Override
        public long prefetch(long[] bits, int count) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += bytes[(int) (bits[i] >>> 3)];
            }
            return sum;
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
}
