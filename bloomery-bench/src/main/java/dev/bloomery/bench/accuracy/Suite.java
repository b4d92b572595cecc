package dev.bloomery.bench.accuracy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Prints the tables of docs/accuracy.md: all of them, or those of the studies that the arguments name. Keys and seeds
 * are fixed, so every run prints the same. Exits with 1 if a figure misses its promise or target.
 */
public final class Suite {
    private Suite() {}

    public static void main(String[] arguments) {
        Map<String, Consumer<Report>> studies = new LinkedHashMap<>();
        studies.put("rates", BloomStudies::rates);
        studies.put("low-rates", BloomStudies::lowRates);
        studies.put("shapes", ShapeStudy::run);
        studies.put("memory", BloomStudies::memory);
        studies.put("two-words", TwoWordStudy::run);
        studies.put("kinds", KindStudies::compare);
        studies.put("static", StaticStudy::run);
        studies.put("growing", KindStudies::growing);
        studies.put("removal", KindStudies::removal);
        studies.put("window", WindowStudy::run);

        List<String> chosen = arguments.length == 0 ? List.copyOf(studies.keySet()) : List.of(arguments);
        if (!studies.keySet().containsAll(chosen)) {
            System.err.println("the studies are " + studies.keySet() + ", but " + chosen + " was asked for");
            System.exit(2);
        }
        studies.keySet().retainAll(chosen);
        Report report = new Report();
        studies.values().forEach(study -> study.accept(report));
        System.exit(report.missed() ? 1 : 0);
    }
}
