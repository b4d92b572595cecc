package dev.bloomery.cli.guard;

import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.redis.guard.SharedGuardStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** A command on the guards in one Redis. */
abstract class RedisCommand implements Callable<Integer> {
    static final String NAME_HELP = "The guard's name, as 'bloomery guard list' shows it.";

    private final Terminal terminal;

    @Option(names = "--redis", required = true, paramLabel = "URI", description = RedisAddress.HELP)
    String address = "";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    RedisCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract void run(RedisGuardStore store) throws IOException;

    @Override
    public Integer call() throws IOException {
        try (RedisStore redis = RedisAddress.connect(address, terminal);
                RedisGuardStore store = RedisGuardStore.using(redis, Duration.ZERO)) {
            run(store);
        }
        return 0;
    }

    static SharedGuardStatus find(RedisGuardStore store, String name) {
        return store.status(name)
                // Filters can outlast their guard's record.
                .or(() -> store.guards().stream()
                        .filter(guard -> guard.name().equals(name))
                        .findFirst())
                .orElseThrow(() -> new CommandException(
                        "Redis has no guard '" + name + "'; 'bloomery guard list' shows the names"));
    }

    void print(Map<String, ?> fields, String text) throws IOException {
        if (json) {
            JsonOutput.print(terminal, fields);
        } else {
            terminal.print(text);
        }
    }
}
