package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.kernel.KernelChoice.KERNEL;
import static dev.bloomery.internal.layout.LineLayout.pattern;

import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.store.HeapWords;
import java.util.Arrays;

/**
 * The cache-line layout on the heap, a whole line at a time.
 *
 * <p>A batch goes through three loops. The first finds each key's line and pattern, and is plain enough for the JIT
 * compiler to vectorise. The second reads a word of each line and does nothing else, so that the CPU has as many cache
 * misses under way as it can hold. The third probes lines that are by then in the cache.
 */
final class LineArray extends BitArray {
    /** Keys prefetched at a time: their lines fill half of a 32 KiB L1 cache. */
    private static final int STAGE = 256;

    private final LineLayout layout;
    private final long[] array;
    private final long lines;
    private final int linesPerKey;

    LineArray(LineLayout layout, HeapWords words) {
        super(layout, words);
        this.layout = layout;
        this.array = words.array();
        this.lines = layout.grid().lines();
        this.linesPerKey = layout.linesPerKey();
    }

    @Override
    public boolean contains(long hash) {
        boolean first = KERNEL.contains(array, first(hash, lines), pattern(hash));
        return linesPerKey == 1 ? first : first && containsLater(hash);
    }

    private boolean containsLater(long hash) {
        for (int n = 1; n < linesPerKey; n++) {
            long source = Mixing.remix(hash, n);
            if (!KERNEL.contains(array, later(hash, source), pattern(source))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean set(long hash) {
        boolean added = KERNEL.set(array, first(hash, lines), pattern(hash));
        return linesPerKey == 1 ? added : setLater(hash) || added;
    }

    private boolean setLater(long hash) {
        boolean added = false;
        for (int n = 1; n < linesPerKey; n++) {
            long source = Mixing.remix(hash, n);
            added |= KERNEL.set(array, later(hash, source), pattern(source));
        }
        return added;
    }

    @Override
    public void containsEach(long[] hashes, int from, int to, boolean[] answers, int at) {
        long[] places = Scratch.places();
        long[] patterns = Scratch.patterns();
        int count = to - from;
        locate(hashes, from, count, places, patterns);
        for (int start = 0; start < count; start += STAGE) {
            int end = Math.min(count, start + STAGE);
            if (array.length > CACHED_WORDS) {
                prefetchFirst(places, start, end);
            }
            KERNEL.containsEach(array, places, patterns, start, end, answers, at);
        }
        if (linesPerKey > 1) {
            probeLater(hashes, from, to, answers, at - from);
        }
    }

    /** With no cache miss to overlap, one loop is faster: the scalar units hash while the vector units probe. */
    @Override
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        long[] array = this.array;
        long lines = this.lines;
        if (!KernelChoice.VECTOR || array.length > CACHED_WORDS || linesPerKey > 1) {
            super.containsLongs(keys, mask, answers);
            return;
        }
        for (int i = 0; i < keys.length; i++) {
            long hash = LongHash.hash(keys[i], mask);
            answers[i] = KERNEL.contains(array, first(hash, lines), pattern(hash));
        }
    }

    @Override
    public int findFew(long[] hashes, int count, int[] found) {
        long[] places = Scratch.places();
        long[] patterns = Scratch.patterns();
        locate(hashes, 0, count, places, patterns);
        int kept = 0;
        for (int start = 0; start < count; start += STAGE) {
            int end = Math.min(count, start + STAGE);
            if (array.length > CACHED_WORDS) {
                prefetchFirst(places, start, end);
            }
            kept = KERNEL.findFew(array, places, patterns, start, end, found, kept);
        }
        return linesPerKey == 1 ? kept : keepLater(hashes, found, kept);
    }

    /** Finds the array index and the pattern of each key's first line. */
    private void locate(long[] hashes, int from, int count, long[] places, long[] patterns) {
        long lines = this.lines;
        // Java 17 vectorises a loop only if all its arrays have the same index, and never Math.multiplyHigh.
        System.arraycopy(hashes, from, patterns, 0, count);
        for (int i = 0; i < count; i++) {
            long hash = patterns[i];
            places[i] = HeapWords.OFFSET + Mixing.scaleInHalves(hash, lines) * Grid.LINE_WORDS;
            patterns[i] = pattern(hash);
        }
    }

    /** Checks the other lines of the few absent keys, and all present ones, that passed their first. */
    private void probeLater(long[] hashes, int from, int to, boolean[] answers, int shift) {
        int[] passed = Scratch.indexes();
        int count = 0;
        for (int i = from; i < to; i++) {
            passed[count] = i;
            count += answers[i + shift] ? 1 : 0;
        }
        count = keepLater(hashes, passed, count);
        Arrays.fill(answers, from + shift, to + shift, false);
        for (int i = 0; i < count; i++) {
            answers[passed[i] + shift] = true;
        }
    }

    /** Keeps those of the indexes whose hashes pass their later lines too, and returns their number. */
    private int keepLater(long[] hashes, int[] indexes, int count) {
        if (array.length > CACHED_WORDS) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += prefetchLater(hashes[indexes[i]]);
            }
            keep(sum);
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            indexes[kept] = index;
            kept += containsLater(hashes[index]) ? 1 : 0;
        }
        return kept;
    }

    @Override
    public void setEach(long[] hashes, int from, int to) {
        long[] array = this.array;
        long lines = this.lines;
        for (int i = from; i < to; i++) {
            long hash = hashes[i];
            KERNEL.set(array, first(hash, lines), pattern(hash));
        }
        for (int i = from; i < to && linesPerKey > 1; i++) {
            setLater(hashes[i]);
        }
    }

    @Override
    public void prefetch(long[] hashes, int from, int to) {
        if (array.length > CACHED_WORDS) {
            long[] places = Scratch.places();
            locate(hashes, from, to - from, places, Scratch.patterns());
            prefetchFirst(places, 0, to - from);
            long sum = 0;
            for (int i = from; i < to && linesPerKey > 1; i++) {
                sum += prefetchLater(hashes[i]);
            }
            keep(sum);
        }
    }

    @Override
    public void prefetchOne(long hash, boolean allLines) {
        keep(array[first(hash, lines)] + (allLines ? prefetchLater(hash) : 0));
    }

    private void prefetchFirst(long[] places, int from, int to) {
        long[] array = this.array;
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += array[(int) places[i]];
        }
        keep(sum);
    }

    private long prefetchLater(long hash) {
        long sum = 0;
        for (int n = 1; n < linesPerKey; n++) {
            sum += array[later(hash, Mixing.remix(hash, n))];
        }
        return sum;
    }

    /** {@link LineLayout#firstLine} as an array index, without the detour through the layout's fields. */
    private static int first(long hash, long lines) {
        return HeapWords.OFFSET + (int) Mixing.scale(hash, lines) * Grid.LINE_WORDS;
    }

    private int later(long hash, long source) {
        return HeapWords.OFFSET + layout.laterLine(hash, source) * Grid.LINE_WORDS;
    }
}
