package dev.bloomery.cli;

import dev.bloomery.cli.command.AddCommand;
import dev.bloomery.cli.command.BuildCommand;
import dev.bloomery.cli.command.CompletionCommand;
import dev.bloomery.cli.command.DeleteCommand;
import dev.bloomery.cli.command.InfoCommand;
import dev.bloomery.cli.command.ListCommand;
import dev.bloomery.cli.command.MergeCommand;
import dev.bloomery.cli.command.PlanCommand;
import dev.bloomery.cli.command.PullCommand;
import dev.bloomery.cli.command.PushCommand;
import dev.bloomery.cli.command.QueryCommand;
import dev.bloomery.cli.command.RemoveCommand;
import dev.bloomery.cli.command.UniqCommand;
import dev.bloomery.cli.guard.GuardCommand;
import dev.bloomery.cli.option.UsageError;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.cli.terminal.StandardOutput;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.cli.trial.TrialCommand;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The {@code bloomery} command. A subcommand returns its exit code, and fails by throwing: the exception's message
 * becomes one line on standard error and the exit code is 2.
 */
@Command(
        name = "bloomery",
        description =
                "Builds and queries Bloom filters. A filter answers \"maybe\" or \"no\", and \"no\" is always true.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "%nExamples:",
            "  bloomery trial",
            "  bloomery build words.txt -o words.bloom",
            "  echo hello | bloomery query words.bloom",
            "%n'bloomery COMMAND --help' shows a command's options and examples."
        })
public final class Main {
    private static final int ERROR = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    /** Subcommands in the order of the help. */
    private static Map<String, Function<Terminal, Object>> subcommands() {
        Map<String, Function<Terminal, Object>> commands = new LinkedHashMap<>();
        commands.put("build", BuildCommand::new);
        commands.put("query", QueryCommand::new);
        commands.put("add", AddCommand::new);
        commands.put("remove", RemoveCommand::new);
        commands.put("merge", MergeCommand::new);
        commands.put("info", InfoCommand::new);
        commands.put("push", PushCommand::new);
        commands.put("pull", PullCommand::new);
        commands.put("list", ListCommand::new);
        commands.put("delete", DeleteCommand::new);
        commands.put("guard", GuardCommand::create);
        commands.put("plan", PlanCommand::new);
        commands.put("uniq", UniqCommand::new);
        commands.put("trial", TrialCommand::new);
        commands.put("completion", CompletionCommand::new);
        return commands;
    }

    /** Runs the command line and exits. */
    public static void main(String[] args) {
        System.exit(run(Terminal.system(), args));
    }

    /** Runs the command line on the given streams and returns its exit code. */
    public static int run(Terminal terminal, String... words) {
        String[] args = words.length > 0 && words[0].equals("help") ? asHelpOption(words) : words;
        try {
            CommandLine.ParseResult parsed = commandLine(terminal, args).parseArgs(args);
            if (!parsed.hasSubcommand() && !parsed.isUsageHelpRequested() && !parsed.isVersionHelpRequested()) {
                CommandLine root = parsed.commandSpec().commandLine();
                root.usage(root.getErr());
                return ERROR;
            }
            int code = new CommandLine.RunLast().execute(parsed);
            parsed.commandSpec().commandLine().getOut().flush();
            return code;
        } catch (CommandLine.ParameterException usage) {
            return fail(terminal, new CommandException(UsageError.describe(usage, List.of(args))));
        } catch (CommandLine.ExecutionException wrapped) {
            return fail(terminal, Objects.requireNonNullElse(wrapped.getCause(), wrapped));
        } catch (RuntimeException | Error failure) {
            return fail(terminal, failure);
        }
    }

    private static int fail(Terminal terminal, Throwable failure) {
        if (failure instanceof StandardOutput.ReaderGone) {
            return 0;
        }
        terminal.err().println("bloomery: " + ErrorLine.of(failure));
        return ERROR;
    }

    /** {@code help build} means {@code build --help}. */
    private static String[] asHelpOption(String[] words) {
        return words.length > 1 ? new String[] {words[1], "--help"} : new String[] {"--help"};
    }

    private static CommandLine commandLine(Terminal terminal, String[] args) {
        CommandLine root = new CommandLine(new Main());
        root.getCommandSpec()
                .version("bloomery "
                        + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
        Map<String, Function<Terminal, Object>> commands = subcommands();
        // Reading a command's annotations is most of the start-up time, so only the one that runs is read.
        if (args.length > 0 && commands.containsKey(args[0]) && !args[0].equals("completion")) {
            commands.keySet().retainAll(Set.of(args[0]));
        }
        commands.forEach((name, create) -> {
            Object made = create.apply(terminal);
            CommandLine command = made instanceof CommandLine withSubcommands ? withSubcommands : new CommandLine(made);
            layOutHelp(command);
            root.addSubcommand(name, command);
        });
        return root.setExpandAtFiles(false)
                .registerConverter(Path.class, Values::file)
                .registerConverter(Charset.class, Values::charset)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(utf8(terminal.out()))
                .setErr(utf8(terminal.err()));
    }

    private static void layOutHelp(CommandLine command) {
        command.getCommandSpec()
                .usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .longOptionsMaxWidth(24);
        command.getSubcommands().values().forEach(Main::layOutHelp);
    }

    private static PrintWriter utf8(OutputStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
    }
}
