package dev.bloomery.cli.guard;

import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "guard",
        description = "Inspect, rebuild, switch or erase a shared guard.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "%nExamples:",
            "  bloomery guard list --redis redis://localhost",
            "  bloomery guard status --redis redis://localhost shop.users",
            "  bloomery guard switch-off --jdbc jdbc:mysql://localhost/shop --user shop shop.users"
        })
public final class GuardCommand implements Runnable {
    private GuardCommand() {}

    /** The command with its subcommands. */
    public static CommandLine create(Terminal terminal) {
        return new CommandLine(new GuardCommand())
                .addSubcommand(new ListGuards(terminal))
                .addSubcommand(new ShowStatus(terminal))
                .addSubcommand(new RequestRebuild(terminal))
                .addSubcommand(new SetSwitch.Off(terminal))
                .addSubcommand(new SetSwitch.On(terminal))
                .addSubcommand(new EraseGuard(terminal));
    }

    @Override
    public void run() {
        throw new CommandException("guard needs one of list, status, rebuild, switch-off, switch-on or erase");
    }
}
