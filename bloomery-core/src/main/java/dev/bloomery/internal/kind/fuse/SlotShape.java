package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Shape;

/** The slots of all shards, {@code width} bits each and without gaps. A spare word lets any slot be read as 8 bytes. */
record SlotShape(long slots, int width) implements Shape {
    static final int CODE = 7;

    /** The most that eight bytes hold from any bit of the first one, in whole bytes. */
    static final int MAX_WIDTH = 56;

    SlotShape {
        Limits.requireField("fingerprint width", width, 1, MAX_WIDTH);
        if (slots < 1 || slots > (long) Limits.MAX_WORDS * Long.SIZE) {
            throw new IllegalArgumentException("a static filter cannot have " + slots + " slots");
        }
        Limits.requireWords(words(slots, width));
    }

    private static long words(long slots, int width) {
        return (slots * width + Long.SIZE + Grid.LINE_BITS - 1) / Grid.LINE_BITS * Grid.LINE_WORDS;
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, width, slots);
    }

    @Override
    public int formatVersion() {
        return 2;
    }

    @Override
    public int words() {
        return (int) words(slots, width);
    }

    @Override
    public String toString() {
        return "binary fuse, " + width + "-bit fingerprints";
    }
}
