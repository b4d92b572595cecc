package dev.bloomery.bench.filters;

import static dev.bloomery.bench.filters.Library.BOOST32;
import static dev.bloomery.bench.filters.Library.BOOST64;
import static dev.bloomery.bench.filters.Library.IN_MEMORY;
import static dev.bloomery.bench.filters.Library.MAPPED;
import static dev.bloomery.bench.filters.Library.OFF_HEAP;

import dev.bloomery.bench.filters.Case.Job;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;

/** Batches whose times are so close that they must {@linkplain Turns take turns} in one JVM to be compared. */
final class Rivals {
    static final List<Library> LIBRARIES = List.of(OFF_HEAP, BOOST32, BOOST64, IN_MEMORY, MAPPED);

    private Rivals() {}

    /** Puts go into the filled filters, after the lookups. None of them does less work for a bit that is set. */
    static Map<Case, Measurement> measure(List<Case> cases) {
        int size = cases.get(0).size();
        Map<Library, Filled> filters = new EnumMap<>(Library.class);
        cases.forEach(measured -> filters.computeIfAbsent(measured.library(), library -> Filled.of(library, size)));
        Map<Case, Measurement> results = new LinkedHashMap<>();
        for (Job job : List.of(Job.LOOKUP, Job.PUT)) {
            List<Case> rivals = cases.stream().filter(each -> each.job() == job).toList();
            List<ToIntFunction<long[]>> turns = new ArrayList<>();
            for (Case rival : rivals) {
                // The first of two turns brings the filter back into the cache, and does not count.
                ToIntFunction<long[]> turn = turn(job, Objects.requireNonNull(filters.get(rival.library())));
                turns.addAll(List.of(turn, turn));
            }
            double[] nanos = Turns.nanosPerLookup(size, turns);
            for (int i = 0; i < rivals.size(); i++) {
                Accuracy accuracy = Objects.requireNonNull(
                                filters.get(rivals.get(i).library()))
                        .accuracy();
                results.put(rivals.get(i), new Measurement(nanos[2 * i + 1], accuracy.rate(), accuracy.bitsPerKey()));
            }
        }
        return results;
    }

    private static ToIntFunction<long[]> turn(Job job, Filled filled) {
        boolean[] answers = new boolean[Keys.BATCH];
        return keys -> {
            if (job == Job.PUT) {
                filled.filter().putEach().accept(keys);
            } else {
                filled.filter().lookupEach().accept(keys, answers);
            }
            return keys.length;
        };
    }
}
