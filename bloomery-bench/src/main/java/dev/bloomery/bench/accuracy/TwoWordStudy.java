package dev.bloomery.bench.accuracy;

import static dev.bloomery.bench.accuracy.Report.count;
import static dev.bloomery.bench.accuracy.Report.format;
import static dev.bloomery.bench.accuracy.Report.promise;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterPlan;
import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import java.util.ArrayList;
import java.util.List;

/** Where {@code fastestLookups()} takes the two-word layout, and the rate and memory that it then has. */
final class TwoWordStudy {
    private static final List<Long> SIZES = List.of(1000L, 10_000L, 1_000_000L, 100_000_000L);
    private static final long PROBES = 10_000_000;

    private TwoWordStudy() {}

    static void run(Report report) {
        List<String> headings = new ArrayList<>(List.of("Promise"));
        SIZES.forEach(keys -> headings.add(count(keys) + " keys"));
        report.table(headings);
        for (double fpp : List.of(0.2, 0.1, 0.03, 0.01, 0.007, 0.005, 0.001)) {
            List<String> row = new ArrayList<>(List.of(promise(fpp)));
            SIZES.forEach(keys -> row.add(measure(report, keys, fpp)));
            report.row(row);
        }
    }

    private static String measure(Report report, long keys, double fpp) {
        BloomFilter.Builder<Long> builder =
                BloomFilter.builder(KeyType.longs()).expectedKeys(keys).fpp(fpp).fastestLookups();
        FilterPlan plan = builder.plan();
        if (!plan.layout().startsWith("two words")) {
            return "default layout";
        }
        long filters = Math.max(1, 1_000_000 / keys);
        Sample sample = Sample.NONE;
        for (long i = 0; i < filters; i++) {
            BloomFilter<Long> filter = LongBloomFilter.create(builder);
            filter.putEach(Series.numbers(i * keys, (i + 1) * keys));
            Sample.requireAll(filter, Series.numbers(i * keys, i * keys + Math.min(keys, 1_000_000)));
            sample = sample.plus(Sample.of(filter, -(i + 1) * (PROBES / filters), PROBES / filters));
        }
        double ratio = plan.bitsPerKey() / (-Math.log(fpp) / Math.pow(Math.log(2), 2));
        return report.judged(sample, fpp)
                + report.judged(format(" (%.2f, %.3f)", plan.bitsPerKey(), ratio), ratio <= 1.15);
    }
}
