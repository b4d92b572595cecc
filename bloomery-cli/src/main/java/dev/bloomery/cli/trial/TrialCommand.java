package dev.bloomery.cli.trial;

import dev.bloomery.cli.input.Dialect;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.option.DatabaseOptions;
import dev.bloomery.cli.option.DialectOptions;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.redis.RedisStore;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reads the options of {@code bloomery trial}, and prints its report. */
@Command(
        name = "trial",
        header = "Measure what a filter saves a real database, on a sample or your data.",
        description = {
            "Builds a filter for each column, then replays the same lookups with and without it. Exits with 1 if any"
                    + " answer differs between the two passes.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomery trial",
            "  bloomery trial --csv customers.csv --column email --lookups asked.txt",
            "  bloomery trial --redis redis://localhost",
            "  bloomery trial --jdbc jdbc:sqlite:shop.db --table orders",
            "  bloomery trial --jdbc jdbc:postgresql://localhost/shop --user me \\",
            "      --table users --column email --json",
            "  bloomery trial --jdbc jdbc:mysql://localhost/shop --table users --follow"
        })
public final class TrialCommand implements Callable<Integer> {
    private static final double SECONDS_FOR_GENERATED = 6;
    private static final double SECONDS_FOR_GIVEN = 60;

    @Option(
            names = "--csv",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Load these CSV, TSV or JSON Lines files into a scratch database, as one table.")
    List<Path> csv = new ArrayList<>();

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Option(
            names = {"-c", "--column"},
            paramLabel = "NAME|NUMBER",
            description = "A column to try; repeatable. Default: all.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--lookups",
            arity = "1..*",
            paramLabel = "KEYS",
            description = "Look up these keys, one a line (- for standard input). Default: made-up keys, 90%% absent.")
    List<Path> lookups = new ArrayList<>();

    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Share the guard through this Redis, and delete its keys afterwards: " + RedisAddress.HELP)
    @Nullable
    String redis;

    @Option(
            names = "--follow",
            description = "Check that the change log of --jdbc can be followed, and try a guard that follows it.")
    boolean follow;

    @Option(
            names = "--fpp",
            paramLabel = "P",
            converter = Values.Rate.class,
            description = "The promised false-positive rate. Default: 0.01.")
    double fpp = 0.01;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "The time limit of the pass without the guard. Default: 6, or 60 with --lookups.")
    @Nullable
    Double seconds;

    @Mixin
    InputOptions text = new InputOptions();

    @Mixin
    DialectOptions written = new DialectOptions();

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    private final Terminal terminal;
    private final List<String> notes = new ArrayList<>();

    public TrialCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        checkOptions();
        double limit = seconds != null ? seconds : lookups.isEmpty() ? SECONDS_FOR_GENERATED : SECONDS_FOR_GIVEN;
        Dialect dialect = written.dialect(!csv.isEmpty(), "--csv");
        List<String> keys =
                lookups.isEmpty() ? List.of() : GivenLookups.read(text.sources(lookups, terminal), dialect, notes);
        Following following = follow ? new Following(database.log(terminal)) : null;
        Report report;
        try (RedisStore store = redis == null ? null : RedisAddress.connect(redis, terminal);
                Deployment deployment = new Deployment(store, following, terminal::warn);
                Progress progress = Progress.steps(terminal, database.isGiven() ? "connecting" : "loading the table")) {
            Trial trial = new Trial(deployment, fpp, Duration.ofNanos((long) (limit * 1e9)), keys, notes, progress);
            report = database.isGiven()
                    ? database.read(terminal, (source, table) -> trial.run(Subject.find(source, table, columns)))
                    : onScratchDatabase(trial, dialect);
        } finally {
            if (following != null) {
                following
                        .obstacles()
                        .forEach(obstacle -> terminal.err().println("- " + TextReport.printable(obstacle)));
            }
        }
        if (json) {
            JsonOutput.print(terminal, JsonReport.of(report));
        } else {
            terminal.print(TextReport.of(report));
        }
        return report.wrongAnswers() == 0 ? 0 : 1;
    }

    private void checkOptions() {
        require(csv.isEmpty() || !database.isGiven(), "give --csv or --jdbc, not both");
        database.requireConsistent();
        require(!follow || database.isGiven(), "--follow needs --jdbc and --table");
        require(
                !csv.contains(InputOptions.STANDARD_INPUT) || !lookups.contains(InputOptions.STANDARD_INPUT),
                "--csv and --lookups cannot both read standard input; name a file for one");
        require(seconds == null || seconds > 0, "--seconds is " + seconds + "; it must be above 0");
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new CommandException(otherwise);
        }
    }

    private Report onScratchDatabase(Trial trial, Dialect dialect) throws IOException, SQLException {
        try (ScratchDatabase scratch = new ScratchDatabase()) {
            if (csv.isEmpty()) {
                return trial.run(SampleTable.create(scratch, columns));
            }
            KeyFiles files = new KeyFiles(text.sources(csv, terminal), dialect, columns, false);
            return trial.run(CsvTable.load(scratch, files, notes));
        }
    }
}
