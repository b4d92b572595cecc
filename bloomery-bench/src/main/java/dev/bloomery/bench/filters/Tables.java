package dev.bloomery.bench.filters;

import static dev.bloomery.bench.filters.Case.Job.LOOKUP;
import static dev.bloomery.bench.filters.Case.Job.PARALLEL;
import static dev.bloomery.bench.filters.Case.Job.PUT;
import static dev.bloomery.bench.filters.Case.Job.STRINGS;
import static dev.bloomery.bench.filters.Library.BARE_LOOP;
import static dev.bloomery.bench.filters.Library.BLOOMERY;
import static dev.bloomery.bench.filters.Library.BOOST32;
import static dev.bloomery.bench.filters.Library.GUAVA;
import static dev.bloomery.bench.filters.Library.IN_MEMORY;
import static dev.bloomery.bench.filters.Library.MAPPED;
import static dev.bloomery.bench.filters.Library.OFF_HEAP;
import static dev.bloomery.bench.filters.Suite.LARGEST;
import static dev.bloomery.bench.filters.Suite.SIZES;
import static java.util.stream.Collectors.joining;

import dev.bloomery.bench.filters.Case.Job;
import dev.bloomery.bench.filters.Case.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The results as Markdown tables, with a column for each size. Rows that the machine could not run are left out. */
final class Tables {
    private static final List<Integer> VARIANT_SIZES = SIZES.subList(0, 2);

    /** A row of a table: a case of any size. */
    record Series(Library library, boolean batch, Jvm jvm) {
        static Series single(Library library) {
            return new Series(library, false, Jvm.PLAIN);
        }

        Case at(Job job, int size) {
            return new Case(job, library, batch, jvm, size);
        }

        String label() {
            return library.label + (batch ? ", batch" : "") + (Suite.BOOST.contains(library) ? "" : jvm.label);
        }
    }

    private static final List<Series> IN_JAVA = List.of(
            new Series(BLOOMERY, true, Jvm.VECTOR),
            new Series(BLOOMERY, true, Jvm.PLAIN),
            new Series(BLOOMERY, false, Jvm.VECTOR),
            Series.single(BLOOMERY));

    private final Results results;

    Tables(Results results) {
        this.results = results;
    }

    Map<String, String> byName() {
        List<Series> variants = new ArrayList<>();
        for (Library variant : Suite.VARIANTS) {
            variants.addAll(List.of(Series.single(variant), new Series(variant, true, Jvm.PLAIN)));
        }
        Suite.VARIANT_PEERS.forEach(peer -> variants.add(Series.single(peer)));
        String parallel = row(
                "Bloomery, `putEachInParallel`",
                SIZES,
                size -> size == LARGEST ? cell(new Case(PARALLEL, BLOOMERY, true, Jvm.PLAIN, size)) : "");
        return Map.of(
                "lookups", times(LOOKUP, inJava(Stream.concat(Suite.PEERS.stream(), Stream.of(BARE_LOOP))), SIZES),
                "puts", times(PUT, inJava(Suite.PEERS.stream()), SIZES) + parallel,
                "strings", times(STRINGS, inJava(Stream.of(GUAVA)), SIZES),
                "native lookups", besideBoost(LOOKUP),
                "native puts", besideBoost(PUT),
                "mapped", mapped(),
                "variant lookups", times(LOOKUP, variants, VARIANT_SIZES),
                "variant puts", times(PUT, variants, VARIANT_SIZES));
    }

    /** The rows of the chart: the widest native kernel and the Boost layout beside it, then those in Java. */
    List<Series> charted() {
        Jvm widest = has(new Series(OFF_HEAP, true, Jvm.AVX512)) ? Jvm.AVX512 : Jvm.AVX2;
        return Stream.concat(
                        Stream.of(new Series(OFF_HEAP, true, widest), new Series(BOOST32, true, widest)),
                        inJava(Suite.PEERS.stream()).stream())
                .filter(this::has)
                .toList();
    }

    private static List<Series> inJava(Stream<Library> peers) {
        return Stream.concat(IN_JAVA.stream(), peers.map(Series::single)).toList();
    }

    private boolean has(Series series) {
        return results.has(series.at(LOOKUP, LARGEST));
    }

    private String besideBoost(Job job) {
        return heading(SIZES)
                + compared(job, Jvm.AVX512, OFF_HEAP, Suite.BOOST, "the faster Boost layout")
                + compared(job, Jvm.AVX2, OFF_HEAP, Suite.BOOST, "the faster Boost layout");
    }

    private String mapped() {
        return heading(SIZES)
                + Stream.of(Jvm.AVX512, Jvm.AVX2, Jvm.PLAIN)
                        .map(jvm -> compared(LOOKUP, jvm, MAPPED, List.of(IN_MEMORY), "the filter in memory"))
                        .collect(joining());
    }

    /** The rows of those that took turns in one JVM, and the ratio between them. */
    private String compared(Job job, Jvm jvm, Library ours, List<Library> others, String other) {
        List<Series> all = Stream.concat(Stream.of(ours), others.stream())
                .map(library -> new Series(library, true, jvm))
                .filter(this::has)
                .toList();
        if (all.size() < 2) {
            return rows(job, all, SIZES);
        }
        return rows(job, all, SIZES)
                + row("*Speed over " + other + "*", SIZES, size -> {
                    double[] nanos = all.stream()
                            .mapToDouble(
                                    series -> results.of(series.at(job, size)).nanos())
                            .toArray();
                    return format("*%.2fx*", Math.min(nanos[1], nanos[nanos.length - 1]) / nanos[0]);
                });
    }

    private String times(Job job, List<Series> rows, List<Integer> sizes) {
        return heading(sizes) + rows(job, rows, sizes);
    }

    private String rows(Job job, List<Series> rows, List<Integer> sizes) {
        return rows.stream()
                .map(series -> row(series.label(), sizes, size -> cell(series.at(job, size))))
                .collect(joining());
    }

    /** Puts fill the very filter that the lookups then use, so only lookups show its accuracy. */
    private String cell(Case measured) {
        Measurement result = results.of(measured);
        String time = format("**%.1f**", result.nanos());
        return measured.job() == PUT || result.bitsPerKey() == 0
                ? time
                : time + format(" (%.2f%%, %.1f)", 100 * result.rate(), result.bitsPerKey());
    }

    private static String heading(List<Integer> sizes) {
        return row("", sizes, Tables::keys) + "|---" + "|---:".repeat(sizes.size()) + "|\n";
    }

    private static String row(String label, List<Integer> sizes, IntFunction<String> cell) {
        return sizes.stream().map(cell::apply).collect(joining(" | ", "| " + label + " | ", " |\n"));
    }

    static String keys(int size) {
        return size < 1_000_000 ? size / 1000 + " K keys" : size / 1_000_000 + " M keys";
    }

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
