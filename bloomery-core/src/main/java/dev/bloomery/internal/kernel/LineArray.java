package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.layout.LineLayout.pattern;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.store.Words;
import java.util.Arrays;

/**
 * The cache-line layout, a whole line at a time. A subclass reads and writes the lines of one kind of store.
 *
 * <p>A batch goes through three loops. The first finds each key's line and pattern, and is plain enough for the JIT
 * compiler to vectorise. The second reads a word of each line and does nothing else, so that the CPU has as many cache
 * misses under way as it can hold. The third probes lines that are by then in the cache.
 */
abstract sealed class LineArray extends BitArray permits HeapLineArray, BufferLineArray {
    /** Keys prefetched at a time: their lines fill half of a 32 KiB L1 cache. */
    private static final int STAGE = 256;

    final long lines;
    final int linesPerKey;
    private final LineLayout layout;
    private final boolean large;

    /** The index that the subclass gives to word 0. */
    private final int origin;

    LineArray(LineLayout layout, Words words, int origin) {
        super(layout, words);
        this.lines = layout.grid().lines();
        this.linesPerKey = layout.linesPerKey();
        this.layout = layout;
        this.large = words.length() > CACHED_WORDS;
        this.origin = origin;
    }

    abstract long word(int at);

    abstract boolean containsLine(int at, long pattern);

    /** Returns true if a bit was clear. */
    abstract boolean setLine(int at, long pattern);

    /** Returns the sum of the lines' first words. */
    abstract long readLines(long[] places, int from, int to);

    /** As {@link LineKernel#containsEach}. */
    abstract void containsLines(long[] places, long[] patterns, int from, int to, boolean[] answers, int shift);

    /** As {@link LineKernel#findFew}. */
    abstract int findLines(long[] places, long[] patterns, int from, int to, int[] found, int count);

    abstract void setFirstLines(long[] hashes, int from, int to);

    final boolean containsLater(long hash) {
        for (int n = 1; n < linesPerKey; n++) {
            long source = Mixing.remix(hash, n);
            if (!containsLine(later(hash, source), pattern(source))) {
                return false;
            }
        }
        return true;
    }

    final boolean setLater(long hash) {
        boolean added = false;
        for (int n = 1; n < linesPerKey; n++) {
            long source = Mixing.remix(hash, n);
            added |= setLine(later(hash, source), pattern(source));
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
            if (large) {
                keep(readLines(places, start, end));
            }
            containsLines(places, patterns, start, end, answers, at);
        }
        if (linesPerKey > 1) {
            probeLater(hashes, from, to, answers, at - from);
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
            if (large) {
                keep(readLines(places, start, end));
            }
            kept = findLines(places, patterns, start, end, found, kept);
        }
        return linesPerKey == 1 ? kept : keepLater(hashes, found, kept);
    }

    /** Finds the index and the pattern of each key's first line. */
    private void locate(long[] hashes, int from, int count, long[] places, long[] patterns) {
        long lines = this.lines;
        long origin = this.origin;
        // Java 17 vectorises a loop only if all its arrays have the same index, and never Math.multiplyHigh.
        System.arraycopy(hashes, from, patterns, 0, count);
        for (int i = 0; i < count; i++) {
            long hash = patterns[i];
            places[i] = origin + Mixing.scaleInHalves(hash, lines) * Grid.LINE_WORDS;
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
        if (large) {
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
        setFirstLines(hashes, from, to);
        for (int i = from; i < to && linesPerKey > 1; i++) {
            setLater(hashes[i]);
        }
    }

    @Override
    public void prefetch(long[] hashes, int from, int to) {
        if (large) {
            long[] places = Scratch.places();
            locate(hashes, from, to - from, places, Scratch.patterns());
            keep(readLines(places, 0, to - from));
            long sum = 0;
            for (int i = from; i < to && linesPerKey > 1; i++) {
                sum += prefetchLater(hashes[i]);
            }
            keep(sum);
        }
    }

    @Override
    public void prefetchOne(long hash, boolean allLines) {
        keep(word(origin + firstWord(hash, lines)) + (allLines ? prefetchLater(hash) : 0));
    }

    private long prefetchLater(long hash) {
        long sum = 0;
        for (int n = 1; n < linesPerKey; n++) {
            sum += word(later(hash, Mixing.remix(hash, n)));
        }
        return sum;
    }

    /** {@link LineLayout#firstLine} as the index of a word, without the detour through the layout's fields. */
    static int firstWord(long hash, long lines) {
        return (int) Mixing.scale(hash, lines) * Grid.LINE_WORDS;
    }

    private int later(long hash, long source) {
        return origin + layout.laterLine(hash, source) * Grid.LINE_WORDS;
    }
}
