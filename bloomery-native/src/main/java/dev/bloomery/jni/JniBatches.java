package dev.bloomery.jni;

import dev.bloomery.internal.kernel.spi.NativeKernel;
import dev.bloomery.internal.layout.ClassicLayout;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.TwoWordLayout;
import java.lang.ref.Reference;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The batches of one bit array. The C code trusts its arguments, so all checks are here: the buffers have the layout's
 * size, ranges lie inside their arrays, a mapped file is never written, and the buffers outlive each call.
 */
final class JniBatches implements NativeKernel.Batches {
    private static final int PIECE_WORDS = 1 << 27;
    private static final int MAX_PIECES = 16;
    private static final int LINE_BYTES = 64;

    private final LongBuffer[] pieces;

    /** The C code's {@code struct filter}. */
    private final long[] filter;

    JniBatches(int vectorBits, Layout layout, LongBuffer[] pieces) {
        long[] fields = {
            vectorBits,
            layout.stored().code(),
            rounds(layout),
            layout.grid().lines(),
            layout.grid().sections(),
            pieces.length
        };
        this.pieces = pieces.clone();
        this.filter = Arrays.copyOf(fields, fields.length + MAX_PIECES);
        for (int i = 0, words = layout.words(); words > 0; i++, words -= PIECE_WORDS) {
            long address = Library.address(this.pieces[i]);
            if (address == 0 || address % LINE_BYTES != 0 || pieces[i].capacity() < Math.min(words, PIECE_WORDS)) {
                throw new IllegalArgumentException("piece " + i + " is not a direct buffer of whole cache lines");
            }
            filter[fields.length + i] = address;
        }
    }

    /** How many places a key has, each of which may be a cache miss. */
    private static int rounds(Layout layout) {
        if (layout instanceof LineLayout lines) {
            return lines.linesPerKey();
        }
        if (layout instanceof ClassicLayout) {
            return layout.probes();
        }
        if (layout instanceof TwoWordLayout) {
            return 1;
        }
        throw new IllegalArgumentException("the native kernel does not know the layout \"" + layout
                + "\"; use the same version of bloomery-native and bloomery-core");
    }

    @Override
    public void containsHashes(long[] hashes, int from, int to, boolean[] answers, int at) {
        Objects.checkFromIndexSize(at, to - from, answers.length);
        run(hashes, from, to, false, 0, answers, at);
    }

    @Override
    public void containsLongs(long[] keys, int from, int to, long mask, boolean[] answers) {
        Objects.checkFromToIndex(from, to, answers.length);
        run(keys, from, to, true, mask, answers, from);
    }

    @Override
    public void setHashes(long[] hashes, int from, int to) {
        run(hashes, from, to, false, 0, null, 0);
    }

    @Override
    public void setLongs(long[] keys, int from, int to, long mask) {
        run(keys, from, to, true, mask, null, 0);
    }

    private void run(long[] keys, int from, int to, boolean unhashed, long mask, boolean @Nullable [] answers, int at) {
        Objects.checkFromToIndex(from, to, keys.length);
        if (answers == null && pieces[0].isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        try {
            Library.run(filter, keys, from, to, unhashed, mask, answers, at);
        } finally {
            Reference.reachabilityFence(pieces);
        }
    }
}
