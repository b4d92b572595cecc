package dev.bloomery.cli.guard;

import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.guard.SharedGuardStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A guard's status as text and as JSON. */
record StatusReport(SharedGuardStatus guard) {
    private static final String ROW = "%-10s  %14s  %14s  %s\n";

    static final String HEADER = ROW.formatted("STATE", "KEYS", "REBUILT", "NAME");

    private static String lowerCase(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    private static long bytes(FilterStatus filter) {
        return filter.live().map(FilterStatus.Live::bytes).orElse(0L);
    }

    private String rebuilt() {
        return guard.builtAgo()
                .map(age -> age.toMinutes() < 2
                        ? age.toSeconds() + " s ago"
                        : age.toHours() < 2 ? age.toMinutes() + " min ago" : age.toHours() + " h ago")
                .orElse("never");
    }

    String row() {
        return ROW.formatted(
                lowerCase(guard.state()), Numbers.count(guard.keys()), rebuilt(), ErrorLine.oneLine(guard.name()));
    }

    String text() {
        StringBuilder text = new StringBuilder();
        BiConsumer<String, String> line =
                (label, value) -> text.append("%-10s %s\n".formatted(label, ErrorLine.oneLine(value)));
        line.accept("guard", guard.name());
        line.accept("state", lowerCase(guard.state()) + (guard.problem() == null ? "" : ": " + guard.problem()));
        line.accept(
                "rebuilt",
                rebuilt()
                        + (guard.rebuilding()
                                ? "; a rebuild is running"
                                : guard.rebuildRequested() ? "; a rebuild is requested" : ""));
        line.accept(
                "keys",
                Numbers.count(guard.keys()) + " at that time; " + Numbers.count(guard.deletes()) + " deleted since");
        line.accept("settings", guard.settings());
        guard.filters()
                .forEach((name, filter) -> line.accept(
                        "filter", name + ", " + lowerCase(filter.state()) + ", " + Numbers.size(bytes(filter))));
        return text.toString();
    }

    Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", guard.name());
        fields.put("state", lowerCase(guard.state()));
        if (guard.problem() != null) {
            fields.put("problem", guard.problem());
        }
        guard.builtAgo().ifPresent(age -> fields.put("rebuiltSecondsAgo", age.toSeconds()));
        fields.put("keys", guard.keys());
        fields.put("deletes", guard.deletes());
        fields.put("rebuilding", guard.rebuilding());
        fields.put("rebuildRequested", guard.rebuildRequested());
        fields.put("settings", guard.settings());
        List<Map<String, Object>> filters = new ArrayList<>();
        guard.filters()
                .forEach((name, filter) -> filters.add(new TreeMap<>(
                        Map.of("name", name, "state", lowerCase(filter.state()), "bytes", bytes(filter)))));
        fields.put("filters", filters);
        return fields;
    }
}
