package dev.bloomery.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.bench.filters.Case.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Cases that share a new JVM. Those of one library run under JMH, one after the other, so that lookups use the filter
 * that the puts have filled: a peer takes up to a minute to fill the largest. The others {@linkplain Rivals take turns}.
 */
public final class Fork {
    private Fork() {}

    /** Returns a line of results for each case. */
    static List<String> run(List<Case> cases) throws IOException, InterruptedException {
        Case first = cases.get(0);
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        // The first touch of a heap page is a fault in the kernel, which would be charged to whoever allocates.
        String heap = first.size() == Suite.LARGEST && first.job() != Job.LOOKUP ? "1500m" : "600m";
        command.addAll(
                List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch", "--enable-native-access=ALL-UNNAMED"));
        command.addAll(first.jvm().options());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Fork.class.getName()));
        cases.forEach(measured -> command.add(measured.name()));
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        if (child.waitFor() != 0) {
            throw new IllegalStateException("the JVM of " + first.name() + " failed: " + output);
        }
        return output.lines().toList();
    }

    public static void main(String[] names) throws RunnerException {
        List<Case> cases = Stream.of(names).map(Case::parse).toList();
        if (Rivals.LIBRARIES.contains(cases.get(0).library())) {
            Rivals.measure(cases).forEach(Fork::print);
        } else {
            for (Case measured : cases) {
                print(measured, underJmh(measured));
            }
        }
    }

    private static void print(Case measured, Measurement result) {
        System.out.println(measured.name() + "," + result.csv());
    }

    private static Measurement underJmh(Case measured) throws RunnerException {
        Class<?> benchmark = switch (measured.job()) {
            case LOOKUP -> LongLookup.class;
            case PUT -> LongPut.class;
            case STRINGS -> StringLookup.class;
            case PARALLEL -> ParallelBuild.class;
        };
        boolean fills = measured.job() == Job.PUT || measured.job() == Job.PARALLEL;
        // Filling a large filter takes seconds, beside which warming up adds nothing, and repeating adds little.
        boolean slow = fills && measured.size() >= 10_000_000;
        boolean quick = measured.library() == Library.BLOOMERY || measured.library() == Library.FASTFILTER;
        int repeats = quick && (measured.batch() || measured.size() < Suite.LARGEST) ? 3 : 1;
        RunResult result = new Runner(new OptionsBuilder()
                        .include(benchmark.getName() + (measured.batch() ? ".batch" : ".single"))
                        .param("library", measured.library().name())
                        .param("size", Integer.toString(measured.size()))
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .operationsPerInvocation(fills ? measured.size() : Keys.BATCH)
                        .warmupIterations(slow ? 0 : 4)
                        .warmupTime(TimeValue.milliseconds(100))
                        .measurementIterations(slow ? repeats : 7)
                        .measurementTime(TimeValue.milliseconds(60))
                        .forks(0)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        IterationResult any = result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .findFirst()
                .orElseThrow();
        return new Measurement(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                counter(any, "rate"),
                counter(any, "bitsPerKey"));
    }

    private static double counter(IterationResult iteration, String name) {
        return Stream.ofNullable(iteration.getSecondaryResults().get(name))
                .mapToDouble(counter -> counter.getScore())
                .sum();
    }
}
