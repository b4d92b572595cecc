package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.FilterStats;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.trust.Status;
import dev.bloomery.guard.internal.trust.Status.Cause;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Watches one column's live filter for reasons to rebuild it. */
public final class FilterMonitor {
    /** Measuring reads the whole filter, so it waits for puts of this fraction of its room. */
    private static final int PUTS_BETWEEN_MEASURES = 64;

    /** False positives that the promised rate gives in one window of lookups. */
    private static final int WINDOW = 200;

    /** A count this many standard deviations above the promise, plus as many again, is no accident. */
    private static final int DEVIATIONS = 5;

    private record Tally(long rejected, long falsePositives) {
        Tally minus(Tally earlier) {
            return new Tally(rejected - earlier.rejected, falsePositives - earlier.falsePositives);
        }

        long absent() {
            return rejected + falsePositives;
        }
    }

    private final Column column;
    private final double promisedFpp;

    private @Nullable String build;
    private long putsAtMeasure;
    private Tally atWindow = new Tally(0, 0);
    private volatile Tally atBuild = atWindow;
    private volatile boolean rateLooksHigh;
    private volatile boolean rateTooHigh;
    private volatile @Nullable FilterStats measured;
    private volatile @Nullable Status fault;

    FilterMonitor(Column column, double promisedFpp) {
        this.column = column;
        this.promisedFpp = promisedFpp;
    }

    /** Looks at the filter that the given rebuild made. */
    synchronized void update(String liveBuild) {
        Tally now = tally();
        if (!liveBuild.equals(build)) {
            build = liveBuild;
            atBuild = now;
            atWindow = now;
            rateLooksHigh = false;
            rateTooHigh = false;
            measured = null;
        }
        Tally window = now.minus(atWindow);
        double promised = window.absent() * promisedFpp;
        if (window.falsePositives > promised + DEVIATIONS * (Math.sqrt(promised) + 1)) {
            rateLooksHigh = !rateTooHigh;
        } else if (promised >= WINDOW) {
            atWindow = now;
        }

        try {
            String damage = column.filter.damage();
            fault = damage == null ? null : new Status(Cause.DAMAGE, damage);
            if (damage == null) {
                measure();
            }
        } catch (RuntimeException e) {
            fault = new Status(
                    Cause.STORE_UNREACHABLE, "the filter of \"" + column.name + "\" cannot be read: " + e.getMessage());
        }
    }

    boolean needsRateCheck() {
        return rateLooksHigh;
    }

    /**
     * A loader also finds nothing for a row that its query hides, such as a soft-deleted one, and every new filter would have that
     * key again. So a high rate counts only if the store has none of the keys that were missed last.
     */
    void checkRate(Source source) throws Exception {
        String checked;
        synchronized (this) {
            if (!rateLooksHigh) {
                return;
            }
            rateLooksHigh = false;
            atWindow = tally();
            checked = build;
        }
        List<Object> missed = column.takeMissed();
        for (Object key : missed) {
            if (source.contains(column.index, key)) {
                return;
            }
        }
        synchronized (this) {
            rateTooHigh |= !missed.isEmpty() && Objects.equals(checked, build);
        }
    }

    private void measure() {
        FilterStats last = measured;
        long puts = column.counters.puts.sum();
        if (last == null || puts - putsAtMeasure > last.expectedKeys() / PUTS_BETWEEN_MEASURES) {
            measured = column.filter.measure();
            putsAtMeasure = puts;
        }
    }

    private Tally tally() {
        return new Tally(
                column.counters.rejections.sum() + column.counters.shadowRejections.sum(),
                column.counters.falsePositives.sum());
    }

    @Nullable
    Status fault() {
        return fault;
    }

    /** Says why the filter, though true, should be replaced, or returns null. */
    @Nullable
    String wear() {
        FilterStats last = measured;
        if (last != null && last.saturated()) {
            return "the filter of \"" + column.name + "\" is saturated";
        }
        return rateTooHigh ? "the false-positive rate of \"" + column.name + "\" has passed the promise" : null;
    }

    public double measuredFpp() {
        Tally base = atBuild;
        Tally since = tally().minus(base);
        return since.falsePositives == 0 ? 0 : (double) since.falsePositives / since.absent();
    }

    public long bytes() {
        FilterStats last = measured;
        return last == null ? 0 : last.bits() / Byte.SIZE;
    }
}
