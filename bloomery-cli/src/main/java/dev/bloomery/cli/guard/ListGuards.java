package dev.bloomery.cli.guard;

import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the guards in Redis, with their state.")
final class ListGuards extends RedisCommand {
    ListGuards(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(RedisGuardStore store) throws IOException {
        List<StatusReport> guards =
                store.guards().stream().map(StatusReport::new).toList();
        print(
                Map.of("guards", guards.stream().map(StatusReport::fields).toList()),
                guards.isEmpty()
                        ? "Redis has no guards\n"
                        : guards.stream()
                                .map(StatusReport::row)
                                .collect(Collectors.joining("", StatusReport.HEADER, "")));
    }
}
