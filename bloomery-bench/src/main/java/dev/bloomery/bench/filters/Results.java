package dev.bloomery.bench.filters;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** The file of the last full run, with a line for each case that the machine could run. */
record Results(Map<Case, Measurement> byCase) {
    static final Path FILE = Path.of("docs", "benchmarks.csv");
    static final String HEADER = "job,library,mode,jvm,keys,nanoseconds,rate,bitsPerKey";

    static Results read() throws IOException {
        return new Results(Files.readAllLines(FILE).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .collect(toMap(
                        cells -> Case.parse(String.join(",", Arrays.copyOf(cells, 5))),
                        cells -> Measurement.parse(cells[5], cells[6], cells[7]))));
    }

    boolean has(Case measured) {
        return byCase.containsKey(measured);
    }

    Measurement of(Case measured) {
        Measurement result = byCase.get(measured);
        if (result == null) {
            throw new IllegalArgumentException(FILE + " has no line for " + measured.name());
        }
        return result;
    }
}
