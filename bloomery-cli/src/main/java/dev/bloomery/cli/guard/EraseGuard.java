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
        name = "erase",
        description = "Delete a retired guard's filters and record from Redis.",
        footer = "%nIt refuses a guard that is in use. Cached answers are left to expire.")
final class EraseGuard extends RedisCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = NAME_HELP)
    String name = "";

    EraseGuard(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(RedisGuardStore store) throws IOException {
        SharedGuardStatus guard = find(store, name);
        if (guard.state() != State.IDLE) {
            throw new CommandException("'" + name + "' is in use; stop every process that has it, and try again "
                    + (guard.inUseFor().toSeconds() + 1) + " s later");
        }
        store.erase(name);
        print(new TreeMap<>(Map.of("name", name, "erased", true)), name + ": erased\n");
    }
}
