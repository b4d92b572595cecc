package dev.bloomery.dedup.internal;

import dev.bloomery.dedup.DedupStats;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.spi.Memory;
import java.util.concurrent.atomic.LongAdder;

/** The running counts behind {@link DedupStats}. */
public final class Counters {
    public final LongAdder failures = new LongAdder();
    public final LongAdder keyless = new LongAdder();
    final LongAdder exactChecks = new LongAdder();
    final LongAdder exactChecksSaved = new LongAdder();
    final LongAdder falsePositives = new LongAdder();
    final LongAdder unknown = new LongAdder();
    public final LongAdder lostClaims = new LongAdder();
    private final LongAdder processed = new LongAdder();
    private final LongAdder duplicates = new LongAdder();
    private final LongAdder busy = new LongAdder();

    public LongAdder of(Outcome outcome) {
        return switch (outcome) {
            case PROCESSED -> processed;
            case DUPLICATE -> duplicates;
            case BUSY -> busy;
        };
    }

    public DedupStats read(Memory.Status status) {
        return new DedupStats(
                status.state(),
                status.problem(),
                processed.sum(),
                duplicates.sum(),
                busy.sum(),
                failures.sum(),
                keyless.sum(),
                exactChecks.sum(),
                exactChecksSaved.sum(),
                falsePositives.sum(),
                unknown.sum(),
                lostClaims.sum());
    }
}
