package dev.bloomery.internal.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Words outside the heap. A buffer ends at 2 GB, so they lie in pieces of 1 GiB. Only the garbage collector frees a
 * piece, so whoever can reach these words can safely use them.
 */
public abstract sealed class BufferWords implements Words permits MappedWords, OffHeapWords {
    public static final int PIECE_SHIFT = 27;
    public static final int PIECE_WORDS = 1 << PIECE_SHIFT;

    private final LongBuffer[] pieces;
    private final int length;

    /** Provides the memory of one piece. */
    interface Source<E extends Exception> {
        ByteBuffer piece(long offset, int bytes) throws E;
    }

    <E extends Exception> BufferWords(int length, Source<E> source) throws E {
        this.length = length;
        this.pieces = new LongBuffer[(int) (((long) length + PIECE_WORDS - 1) >>> PIECE_SHIFT)];
        for (int i = 0; i < pieces.length; i++) {
            int first = i * PIECE_WORDS;
            pieces[i] = source.piece((long) first * Long.BYTES, Math.min(PIECE_WORDS, length - first) * Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
        }
    }

    /** The pieces, for the kernels. */
    public final LongBuffer[] pieces() {
        return pieces;
    }

    @Override
    public final int length() {
        return length;
    }

    @Override
    public final long get(int index) {
        return pieces[index >>> PIECE_SHIFT].get(index & (PIECE_WORDS - 1));
    }

    @Override
    public final void set(int index, long value) {
        pieces[index >>> PIECE_SHIFT].put(index & (PIECE_WORDS - 1), value);
    }

    @Override
    public final void copyTo(int from, LongBuffer target) {
        while (target.hasRemaining()) {
            LongBuffer run = run(from, target.remaining());
            from += run.remaining();
            target.put(run);
        }
    }

    /** Up to {@code count} words from {@code from} on: as many as lie in one piece. */
    final LongBuffer run(int from, int count) {
        int start = from & (PIECE_WORDS - 1);
        return pieces[from >>> PIECE_SHIFT].slice(start, Math.min(count, PIECE_WORDS - start));
    }
}
