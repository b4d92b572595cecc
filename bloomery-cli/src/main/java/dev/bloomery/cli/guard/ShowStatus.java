package dev.bloomery.cli.guard;

import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show a guard's state, last rebuild, settings and filters.",
        footer = "%nThis is what Redis holds. One process may be worse off; its health and its meters show that.")
final class ShowStatus extends RedisCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = NAME_HELP)
    String name = "";

    ShowStatus(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(RedisGuardStore store) throws IOException {
        StatusReport report = new StatusReport(find(store, name));
        print(report.fields(), report.text());
    }
}
