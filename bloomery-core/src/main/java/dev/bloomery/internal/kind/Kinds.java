package dev.bloomery.internal.kind;

import dev.bloomery.FilterKind;
import dev.bloomery.internal.kind.bloom.BloomKind;
import dev.bloomery.internal.kind.counting.CountingKind;
import dev.bloomery.internal.kind.cuckoo.CuckooKind;
import dev.bloomery.internal.kind.fuse.FuseKind;
import dev.bloomery.internal.kind.growing.GrowingKind;
import dev.bloomery.internal.kind.window.WindowKind;
import dev.bloomery.internal.table.Kind;

/** Finds the descriptor of each kind. */
public final class Kinds {
    private Kinds() {}

    public static Kind of(FilterKind kind) {
        return switch (kind) {
            case BLOOM -> new BloomKind();
            case GROWING -> new GrowingKind();
            case COUNTING -> new CountingKind();
            case CUCKOO -> new CuckooKind();
            case WINDOW -> new WindowKind();
            case STATIC -> new FuseKind();
        };
    }

    public static FilterKind withCode(int code) {
        for (FilterKind kind : FilterKind.values()) {
            if (of(kind).code() == code) {
                return kind;
            }
        }
        throw new IllegalArgumentException("kind " + code + " is unknown");
    }
}
