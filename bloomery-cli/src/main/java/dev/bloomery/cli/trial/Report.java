package dev.bloomery.cli.trial;

import dev.bloomery.guard.GuardStats;
import java.time.Duration;
import java.util.List;

/**
 * What a trial measured.
 *
 * @param shared whether the filters were in Redis
 * @param following whether the guard followed the change log
 * @param scan how long it took to fill all the filters
 * @param madeUp whether the lookups were made up, not given
 */
record Report(
        String table,
        long rows,
        boolean shared,
        boolean following,
        Duration scan,
        boolean madeUp,
        List<Line> lines,
        List<String> notes) {
    /** One column. {@code found} and {@code guard} are of the guarded pass. */
    record Line(
            String column,
            boolean indexed,
            long found,
            long wrongAnswers,
            Duration timeWithout,
            Duration timeWith,
            GuardStats guard) {

        /** Also the number of database reads without the guard. */
        long lookups() {
            return guard.lookups();
        }
    }

    long wrongAnswers() {
        return lines.stream().mapToLong(Line::wrongAnswers).sum();
    }
}
