package dev.bloomery.bench.filters;

import static dev.bloomery.bench.filters.Library.BARE_LOOP;
import static dev.bloomery.bench.filters.Library.BLOOMERY;
import static dev.bloomery.bench.filters.Library.BOOST32;
import static dev.bloomery.bench.filters.Library.BOOST64;
import static dev.bloomery.bench.filters.Library.COUNTING;
import static dev.bloomery.bench.filters.Library.CUCKOO;
import static dev.bloomery.bench.filters.Library.DATASKETCHES;
import static dev.bloomery.bench.filters.Library.FASTFILTER;
import static dev.bloomery.bench.filters.Library.FASTFILTER_COUNTING;
import static dev.bloomery.bench.filters.Library.FASTFILTER_CUCKOO16;
import static dev.bloomery.bench.filters.Library.FASTFILTER_CUCKOO8;
import static dev.bloomery.bench.filters.Library.GROWING;
import static dev.bloomery.bench.filters.Library.GUAVA;
import static dev.bloomery.bench.filters.Library.IN_MEMORY;
import static dev.bloomery.bench.filters.Library.LEAST_MEMORY;
import static dev.bloomery.bench.filters.Library.MAPPED;
import static dev.bloomery.bench.filters.Library.OFF_HEAP;
import static dev.bloomery.bench.filters.Library.PARQUET;
import static dev.bloomery.bench.filters.Library.SPARK;
import static dev.bloomery.bench.filters.Library.WINDOW;

import dev.bloomery.BloomFilter;
import dev.bloomery.bench.filters.Case.Job;
import dev.bloomery.bench.filters.Case.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the filter benchmarks: all of them into the docs, or those that match a pattern onto the screen. */
public final class Suite {
    static final int LARGEST = 100_000_000;
    static final List<Integer> SIZES = List.of(100_000, 10_000_000, LARGEST);
    static final List<Library> PEERS = List.of(FASTFILTER, GUAVA, SPARK, PARQUET, DATASKETCHES);
    static final List<Library> BOOST = List.of(BOOST32, BOOST64);
    static final List<Library> VARIANTS = List.of(LEAST_MEMORY, GROWING, COUNTING, CUCKOO, WINDOW);
    static final List<Library> VARIANT_PEERS = List.of(FASTFILTER_COUNTING, FASTFILTER_CUCKOO8, FASTFILTER_CUCKOO16);

    private Suite() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Predicate<String> only =
                Pattern.compile(arguments.length == 0 ? "" : arguments[0]).asPredicate();
        List<List<Case>> forks = select(forks(), measured -> only.test(measured.name()));
        Predicate<Case> isBoost = measured -> BOOST.contains(measured.library());
        if (forks.stream().flatMap(List::stream).anyMatch(isBoost) && !BoostBloom.compile()) {
            forks = select(forks, isBoost.negate());
        }
        System.err.println("Kernel: " + BloomFilter.kernel());
        List<String> lines = new ArrayList<>(List.of(Results.HEADER));
        System.out.println(Results.HEADER);
        for (List<Case> fork : forks) {
            List<String> results = Fork.run(fork);
            results.forEach(System.out::println);
            lines.addAll(results);
        }
        if (arguments.length == 0) {
            Files.write(Results.FILE, lines);
            Report.main(arguments);
        }
    }

    private static List<List<Case>> select(List<List<Case>> forks, Predicate<Case> wanted) {
        return forks.stream()
                .map(fork -> fork.stream().filter(wanted).toList())
                .filter(fork -> !fork.isEmpty())
                .toList();
    }

    /** The cases of each JVM. Those that are compared run close together, since a machine's speed drifts. */
    private static List<List<Case>> forks() {
        List<List<Case>> forks = new ArrayList<>();
        for (int size : SIZES) {
            nativeKernels().forEach(jvm -> forks.add(rivals(jvm, size)));
            forks.add(rivals(Jvm.PLAIN, size));
            forks.add(calls(BLOOMERY, Jvm.VECTOR, size, Job.PUT, Job.LOOKUP));
            forks.add(calls(BLOOMERY, Jvm.PLAIN, size, Job.PUT, Job.LOOKUP));
            if (size == LARGEST) {
                forks.add(List.of(new Case(Job.PARALLEL, BLOOMERY, true, Jvm.PLAIN, size)));
            }
            PEERS.forEach(peer -> forks.add(calls(peer, Jvm.PLAIN, size, Job.PUT, Job.LOOKUP)));
            forks.add(calls(BARE_LOOP, Jvm.PLAIN, size, Job.LOOKUP));
            forks.add(calls(BLOOMERY, Jvm.VECTOR, size, Job.STRINGS));
            forks.add(calls(BLOOMERY, Jvm.PLAIN, size, Job.STRINGS));
            forks.add(calls(GUAVA, Jvm.PLAIN, size, Job.STRINGS));
            if (size < LARGEST) {
                Stream.concat(VARIANTS.stream(), VARIANT_PEERS.stream())
                        .forEach(variant -> forks.add(calls(variant, Jvm.PLAIN, size, Job.PUT, Job.LOOKUP)));
            }
        }
        return forks;
    }

    /** Those that this machine runs. */
    private static List<Jvm> nativeKernels() {
        String kernel = BloomFilter.kernel();
        if (!kernel.startsWith("native")) {
            return List.of();
        }
        return kernel.startsWith("native AVX2") ? List.of(Jvm.AVX2) : List.of(Jvm.AVX512, Jvm.AVX2);
    }

    private static List<Case> rivals(Jvm jvm, int size) {
        List<Case> cases = new ArrayList<>();
        for (Library library : jvm == Jvm.PLAIN ? List.<Library>of() : List.of(OFF_HEAP, BOOST32, BOOST64)) {
            cases.add(new Case(Job.LOOKUP, library, true, jvm, size));
            cases.add(new Case(Job.PUT, library, true, jvm, size));
        }
        if (jvm != Jvm.AVX2 || !nativeKernels().contains(Jvm.AVX512)) {
            cases.add(new Case(Job.LOOKUP, IN_MEMORY, true, jvm, size));
            cases.add(new Case(Job.LOOKUP, MAPPED, true, jvm, size));
        }
        return cases;
    }

    /** Single calls, and batches if the library has them. */
    private static List<Case> calls(Library library, Jvm jvm, int size, Job... jobs) {
        List<Case> cases = new ArrayList<>();
        for (Job job : jobs) {
            cases.add(new Case(job, library, false, jvm, size));
            if (library == BLOOMERY || VARIANTS.contains(library)) {
                cases.add(new Case(job, library, true, jvm, size));
            }
        }
        return cases;
    }
}
