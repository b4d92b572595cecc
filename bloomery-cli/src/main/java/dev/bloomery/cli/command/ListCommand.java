package dev.bloomery.cli.command;

import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.RedisStore;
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
        name = "list",
        description = "List the filters in Redis, with their state and size.",
        footer = {
            "%nThe state is the stored one. 'bloomery info' also checks every part of a filter.",
            "%nExamples:",
            "  bloomery list --redis redis://localhost",
            "  bloomery list --redis redis://localhost --json | jq -r '.filters[].name'"
        })
public final class ListCommand implements Callable<Integer> {
    private static final String ROW = "%-12s  %10s  %s\n";

    private final Terminal terminal;

    @Option(names = "--redis", required = true, paramLabel = "URI", description = RedisAddress.HELP)
    String address = "";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    public ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        List<Map<String, Object>> filters = new ArrayList<>();
        StringBuilder table = new StringBuilder(ROW.formatted("STATE", "SIZE", "NAME"));
        try (RedisStore redis = RedisAddress.connect(address, terminal)) {
            for (Map.Entry<String, FilterStatus> filter : redis.filters().entrySet()) {
                String name = filter.getKey();
                FilterStatus status = filter.getValue();
                String state = status.state().name().toLowerCase(Locale.ROOT);
                long bytes = status.live().map(FilterStatus.Live::bytes).orElse(0L);
                table.append(ROW.formatted(state, Numbers.size(bytes), name.replaceAll("\\p{Cc}", "?")));
                Map<String, Object> fields = new LinkedHashMap<>();
                fields.put("name", name);
                fields.put("state", state);
                fields.put("bytes", bytes);
                if (status.problem() != null) {
                    fields.put("problem", status.problem());
                }
                filters.add(fields);
            }
        }
        if (json) {
            JsonOutput.print(terminal, Map.of("filters", filters));
        } else {
            terminal.print(filters.isEmpty() ? "Redis has no filters\n" : table.toString());
        }
        return 0;
    }
}
