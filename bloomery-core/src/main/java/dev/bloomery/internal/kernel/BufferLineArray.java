package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.layout.LineLayout.pattern;
import static dev.bloomery.internal.store.BufferWords.PIECE_SHIFT;
import static dev.bloomery.internal.store.BufferWords.PIECE_WORDS;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.store.BufferWords;
import java.nio.LongBuffer;

/**
 * The cache-line layout outside the heap, in plain Java. No line lies across two pieces. The loops of a lookup have a
 * second form for a filter of one piece, in which the JIT compiler reads the buffer's address and limit only once.
 */
final class BufferLineArray extends LineArray {
    private static final int IN_PIECE = PIECE_WORDS - 1;

    private final LongBuffer[] pieces;

    BufferLineArray(LineLayout layout, BufferWords words) {
        super(layout, words, 0);
        this.pieces = words.pieces();
    }

    @Override
    public boolean contains(long hash) {
        boolean first = containsLine(firstWord(hash, lines), pattern(hash));
        return linesPerKey == 1 ? first : first && containsLater(hash);
    }

    @Override
    public boolean set(long hash) {
        boolean added = setLine(firstWord(hash, lines), pattern(hash));
        return linesPerKey == 1 ? added : setLater(hash) || added;
    }

    @Override
    long word(int at) {
        return pieces[at >>> PIECE_SHIFT].get(at & IN_PIECE);
    }

    @Override
    boolean containsLine(int at, long pattern) {
        return contains(pieces[at >>> PIECE_SHIFT], at & IN_PIECE, pattern);
    }

    /** As {@link ScalarKernel#contains}. */
    private static boolean contains(LongBuffer piece, int at, long pattern) {
        int bit = (int) (pattern >>> 16);
        long all = piece.get(at + 7) >>> bit;
        bit = ScalarKernel.next(bit);
        all &= piece.get(at + 6) >>> bit;
        all &= piece.get(at + 5) >>> ScalarKernel.next(bit);
        bit = (int) (pattern >>> 34);
        all &= piece.get(at + 4) >>> bit;
        bit = ScalarKernel.next(bit);
        all &= piece.get(at + 3) >>> bit;
        bit = ScalarKernel.next(bit);
        all &= piece.get(at + 2) >>> bit;
        bit = ScalarKernel.next(bit);
        all &= piece.get(at + 1) >>> bit;
        all &= piece.get(at) >>> ScalarKernel.next(bit);
        return ((int) all & 1) != 0;
    }

    @Override
    boolean setLine(int at, long pattern) {
        LongBuffer piece = pieces[at >>> PIECE_SHIFT];
        int first = at & IN_PIECE;
        long added = 0;
        for (int word = 0; word < Grid.LINE_WORDS; word++) {
            long old = piece.get(first + word);
            long bit = 1L << (pattern >>> (58 - 6 * word));
            piece.put(first + word, old | bit);
            added |= bit & ~old;
        }
        return added != 0;
    }

    @Override
    long readLines(long[] places, int from, int to) {
        long sum = 0;
        if (pieces.length == 1) {
            LongBuffer only = pieces[0];
            for (int i = from; i < to; i++) {
                sum += only.get((int) places[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                sum += word((int) places[i]);
            }
        }
        return sum;
    }

    @Override
    void containsLines(long[] places, long[] patterns, int from, int to, boolean[] answers, int shift) {
        if (pieces.length == 1) {
            LongBuffer only = pieces[0];
            for (int i = from; i < to; i++) {
                answers[shift + i] = contains(only, (int) places[i] & IN_PIECE, patterns[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                answers[shift + i] = containsLine((int) places[i], patterns[i]);
            }
        }
    }

    @Override
    int findLines(long[] places, long[] patterns, int from, int to, int[] found, int count) {
        for (int i = from; i < to; i++) {
            found[count] = i;
            count += containsLine((int) places[i], patterns[i]) ? 1 : 0;
        }
        return count;
    }

    @Override
    void setFirstLines(long[] hashes, int from, int to) {
        for (int i = from; i < to; i++) {
            setLine(firstWord(hashes[i], lines), pattern(hashes[i]));
        }
    }
}
