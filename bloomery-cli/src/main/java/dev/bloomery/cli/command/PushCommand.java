package dev.bloomery.cli.command;

import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.format.FilterFileReader;
import dev.bloomery.internal.format.Header;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilterBuilder;
import dev.bloomery.redis.RedisStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "push",
        description = "Put a filter into Redis, for many processes to share.",
        footer = {
            "%nA filter of that name keeps answering until this one replaces it, in one step. Its keys are then"
                    + " dropped, so the file must hold all that matter. Only the bloom kind can be pushed.",
            "%nExamples:",
            "  bloomery push emails.bloom --redis redis://localhost --name emails",
            "  echo ada@example.com | bloomery query --redis redis://localhost emails"
        })
public final class PushCommand implements Callable<Integer> {
    /** How long a push that was killed keeps the next one out. */
    private static final Duration TAKEOVER = Duration.ofSeconds(10);

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "FILTER", description = "A filter file.")
    Path file = Path.of("");

    @Mixin
    RedisTarget target = new RedisTarget();

    @Option(
            names = "--lease",
            paramLabel = "MILLIS",
            description = "Let programs keep local copies of a new filter. Every put then takes this much longer.")
    @Nullable
    Integer leaseMillis;

    public PushCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Header header = FilterFileReader.header(file);
        if (header.settings().kind() != FilterKind.BLOOM) {
            throw new CommandException("cannot push " + file + ", a "
                    + header.settings().kind() + " filter; only the bloom kind can be shared");
        }
        Filter<Object> source = FilterFile.map(file, Internals.opaqueKeyType(header.keyTypeId()));
        try (RedisStore redis = RedisAddress.connect(target.address, terminal)) {
            RedisFilterBuilder<Object> options =
                    redis.filter(target.name, source.keyType()).takeoverAfter(TAKEOVER);
            if (leaseMillis != null) {
                options.lease(Duration.ofMillis(leaseMillis));
            }
            RedisFilter<Object> shared = options.openUnfilled();
            shared.push(source);
        }
        FilterStats stats = source.stats();
        Outcome.warnIfOverfull(terminal, target.name, stats);
        Outcome.print(terminal, target.name, "pushed about " + Numbers.keys(stats.estimatedKeys()), stats);
        return 0;
    }
}
