package dev.bloomery.cli.guard;

import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.redis.guard.SharedGuardStatus;
import dev.bloomery.redis.guard.SharedGuardStatus.State;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rebuild",
        description = "Ask a guard's processes to rebuild its filters.",
        footer = "%nIt returns at once. 'bloomery guard status' shows when the rebuild has ended.")
final class RequestRebuild extends RedisCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = NAME_HELP)
    String name = "";

    RequestRebuild(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(RedisGuardStore store) throws IOException {
        SharedGuardStatus guard = find(store, name);
        if (guard.state() == State.IDLE) {
            throw new CommandException("nobody would rebuild '" + name + "', because " + guard.problem()
                    + ". It is rebuilt when it next starts or is switched on");
        }
        store.requestRebuild(name);
        print(
                new TreeMap<>(Map.of("name", name, "rebuildRequested", true)),
                name + ": a rebuild is requested; 'bloomery guard status' shows when it has ended\n");
    }
}
