package dev.bloomery.cli.command;

import dev.bloomery.FilterInfo;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.store.FilterStore;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "info",
        description = "Check a filter and show its settings and how full it is.",
        footer = {
            "%nA keyed filter needs no secret here; one that is given is checked.",
            "%nExamples:",
            "  bloomery info emails.bloom",
            "  bloomery info emails.bloom --json | jq .currentFpp"
        })
public final class InfoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    FilterArgument filter = new FilterArgument();

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    SecretOptions secret = new SecretOptions();

    public InfoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (FilterStore store = filter.open(terminal, secret)) {
            FilterStore.Description found = store.describe();
            if (secret.isGiven()) {
                store.hasher();
            }
            if (json) {
                Map<String, Object> fields = fields(found.filter());
                fields.putAll(found.place());
                JsonOutput.print(terminal, fields);
            } else {
                terminal.print(text(found.filter()) + text(found.place()));
            }
        }
        return 0;
    }

    private static Map<String, Object> fields(FilterInfo info) {
        FilterStats stats = info.stats();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("kind", info.kind().toString());
        fields.put("keyType", KeyFormat.withoutSecret(info.keyTypeId()));
        fields.put("keyed", KeyFormat.isKeyed(info.keyTypeId()));
        fields.put("seed", info.seed());
        fields.put("layout", info.layout());
        info.window().ifPresent(window -> fields.put("windowMillis", window.toMillis()));
        fields.put("bits", stats.bits());
        fields.put("bytes", stats.bits() / Byte.SIZE);
        fields.put("expectedKeys", stats.expectedKeys());
        fields.put("estimatedKeys", stats.estimatedKeys());
        fields.put("fill", stats.fill());
        fields.put("fpp", stats.fpp());
        fields.put("currentFpp", stats.currentFpp());
        fields.put("saturated", stats.saturated());
        return fields;
    }

    private static String text(FilterInfo info) {
        FilterStats stats = info.stats();
        String keyType = KeyFormat.withoutSecret(info.keyTypeId());
        return line("kind", info.kind().toString())
                + line("key type", KeyFormat.isKeyed(info.keyTypeId()) ? keyType + ", with a secret" : keyType)
                + info.window()
                        .map(window ->
                                line("window", window.toString().substring(2).toLowerCase(Locale.ROOT)))
                        .orElse("")
                + line("size", Numbers.size(stats.bits() / Byte.SIZE) + " (" + Numbers.count(stats.bits()) + " bits)")
                + line("layout", info.layout())
                + line("seed", Long.toString(info.seed()))
                + line("sized for", Numbers.keys(stats.expectedKeys()))
                + line(
                        "holds",
                        (info.kind() == FilterKind.STATIC ? "" : "about ") + Numbers.keys(stats.estimatedKeys()))
                + line("fill", Numbers.threeDigits(stats.fill() * 100) + "%")
                + line("promised rate", Numbers.rate(stats.fpp()))
                + line("current rate", Numbers.rate(stats.currentFpp()))
                + line("saturated", stats.saturated() ? "yes: no key is lost, but build a larger filter" : "no");
    }

    private static String text(Map<String, Object> place) {
        StringBuilder text = new StringBuilder();
        place.forEach((name, value) ->
                text.append(line(name.replaceAll("(?=\\p{Lu})", " ").toLowerCase(Locale.ROOT), value.toString())));
        return text.toString();
    }

    private static String line(String label, String value) {
        return String.format(Locale.ROOT, "%-15s%s\n", label, value);
    }
}
