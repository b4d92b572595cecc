package dev.bloomery.internal.table;

import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.store.Words;

/** One run of words in a stored filter. */
public record Segment(Info info, Words words) {
    /** What the header says about a segment. Fields that a kind has no use for are zero. */
    public record Info(Shape shape, long capacity, long count, long endMillis) {}

    public static Segment of(Shape shape, Words words) {
        return new Segment(new Info(shape, 0, 0, 0), words);
    }
}
