package dev.bloomery.bench.accuracy;

import static dev.bloomery.bench.accuracy.Report.count;
import static dev.bloomery.bench.accuracy.Report.format;
import static dev.bloomery.bench.accuracy.Report.promise;

import dev.bloomery.KeyType;
import dev.bloomery.StaticFilter;
import java.util.ArrayList;
import java.util.List;

/** The static filter's rate and memory, over sizes and rates. */
final class StaticStudy {
    private static final List<Long> SIZES = List.of(100L, 10_000L, 100_000L, 1_000_000L, 10_000_000L);

    private StaticStudy() {}

    static void run(Report report) {
        List<String> headings = new ArrayList<>(List.of("Promise", "Lookups"));
        SIZES.forEach(keys -> headings.add(count(keys) + " keys"));
        report.table(headings);
        for (double fpp : List.of(0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-6)) {
            long probes = fpp >= 1e-3 ? 10_000_000 : 50_000_000;
            List<String> row = new ArrayList<>(List.of(promise(fpp), count(probes)));
            for (long keys : SIZES) {
                StaticFilter<Long> filter = StaticFilter.create(KeyType.longs(), Series.numbers(0, keys), fpp);
                Sample.requireAll(filter, Series.numbers(0, keys));
                row.add(report.judged(Sample.of(filter, probes), fpp)
                        + format(" (%.2f)", (double) filter.stats().bits() / keys));
            }
            report.row(row);
        }
    }
}
