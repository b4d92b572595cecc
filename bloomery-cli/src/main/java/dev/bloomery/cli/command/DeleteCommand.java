package dev.bloomery.cli.command;

import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.RedisStore;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete a filter from Redis.",
        footer = {
            "%nProcesses that have the filter open then answer \"unknown\", and their puts fail.",
            "%nExample:",
            "  bloomery delete --redis redis://localhost emails"
        })
public final class DeleteCommand implements Callable<Integer> {
    private static final String GUARD_FILTER = "guard\\..+\\.[0-9a-f]{16}";

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "NAME", description = "The filter's name, as 'bloomery list' shows it.")
    String name = "";

    @Option(names = "--redis", required = true, paramLabel = "URI", description = RedisAddress.HELP)
    String address = "";

    @Option(names = "--force", description = "Delete it even if it belongs to a guard.")
    boolean force;

    public DeleteCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (name.matches(GUARD_FILTER) && !force) {
            throw new CommandException("'" + name + "' belongs to a guard, whose inserts would fail until it begins a"
                    + " rebuild; use 'bloomery guard erase', or give --force");
        }
        try (RedisStore redis = RedisAddress.connect(address, terminal)) {
            if (!redis.delete(name)) {
                throw new CommandException("Redis has no filter '" + name + "'; 'bloomery list' shows the names");
            }
        }
        terminal.print(name + ": deleted\n");
        return 0;
    }
}
