package dev.bloomery.cli.command;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterPlan;
import dev.bloomery.KeyType;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Compare the memory that each kind of filter would need.",
        footer = {"%nExample:", "  bloomery plan --expected 100M --fpp 0.1%%"})
public final class PlanCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = {"-n", "--expected"},
            required = true,
            paramLabel = "N",
            converter = Values.Count.class,
            description = "The number of distinct keys, such as 50000 or 10M.")
    long expected;

    @Option(
            names = {"-p", "--fpp"},
            paramLabel = "P",
            converter = Values.Rate.class,
            description = BuildCommand.FPP_HELP)
    double fpp = BuildCommand.DEFAULT_FPP;

    @Option(names = "--fastest-lookups", description = "Plan the bloom kind as 'build --fastest-lookups' makes it.")
    boolean fastestLookups;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    public PlanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        StringBuilder text = new StringBuilder()
                .append(Numbers.keys(expected) + " at a false-positive rate of at most " + Numbers.rate(fpp) + "\n\n")
                .append(row("kind", "memory", "bits a key", "rate", "choose it to"));
        List<Map<String, Object>> kinds = new ArrayList<>();
        for (FilterKind kind : FilterKind.values()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("kind", kind.toString());
            kinds.add(fields);
            try {
                FilterPlan plan = plan(kind);
                fields.put("bits", plan.bits());
                fields.put("bytes", plan.bytes());
                fields.put("bitsPerKey", plan.bitsPerKey());
                fields.put("expectedFpp", plan.expectedFpp());
                fields.put("layout", plan.layout());
                text.append(row(
                        kind.toString(),
                        Numbers.size(plan.bytes()),
                        String.format(Locale.ROOT, "%.1f", plan.bitsPerKey()),
                        Numbers.rate(plan.expectedFpp()),
                        purpose(kind)));
            } catch (IllegalArgumentException impossible) {
                if (kind == FilterKind.BLOOM) {
                    throw impossible;
                }
                fields.put("impossible", String.valueOf(impossible.getMessage()));
                text.append(row(kind.toString(), "-", "-", "-", "not possible: " + impossible.getMessage()));
            }
        }
        if (json) {
            Map<String, Object> report = new LinkedHashMap<>();
            report.put("expectedKeys", expected);
            report.put("fpp", fpp);
            report.put("kinds", kinds);
            JsonOutput.print(terminal, report);
        } else {
            terminal.print(text.toString());
        }
        return 0;
    }

    private FilterPlan plan(FilterKind kind) {
        return kind == FilterKind.BLOOM && fastestLookups
                ? BloomFilter.builder(KeyType.strings())
                        .expectedKeys(expected)
                        .fpp(fpp)
                        .fastestLookups()
                        .plan()
                : FilterPlan.of(kind, expected, fpp);
    }

    private static String row(String kind, String memory, String bitsPerKey, String rate, String purpose) {
        return String.format(Locale.ROOT, "%-9s %10s %11s %10s   %s\n", kind, memory, bitsPerKey, rate, purpose);
    }

    private static String purpose(FilterKind kind) {
        return switch (kind) {
            case BLOOM -> "be fastest, and merge";
            case GROWING -> "add keys without limit";
            case COUNTING -> "remove keys that repeat";
            case CUCKOO -> "remove keys, in little space";
            case WINDOW -> "forget keys in time (Java API)";
            case STATIC -> "be smallest, if the keys never change";
        };
    }
}
