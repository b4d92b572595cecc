package dev.bloomery.cli.trial;

import dev.bloomery.cli.sql.Engine;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.trial.Subject.Column;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Guards a table's columns, and replays lookups on each within a time limit. */
final class Trial {
    /** Fixed, so that a second trial on the same data gives the same counts. */
    static final long SEED = 1;

    private final Deployment deployment;
    private final double fpp;
    private final Duration limit;
    private final List<String> givenKeys;
    private final List<String> notes;
    private final Progress progress;

    /** With no {@code givenKeys}, lookups are made up. Whatever the reader should know is added to {@code notes}. */
    Trial(
            Deployment deployment,
            double fpp,
            Duration limit,
            List<String> givenKeys,
            List<String> notes,
            Progress progress) {
        this.deployment = deployment;
        this.fpp = fpp;
        this.limit = limit;
        this.givenKeys = givenKeys;
        this.notes = notes;
        this.progress = progress;
    }

    Report run(Subject whole) throws SQLException {
        List<Column> columns = new ArrayList<>(whole.columns());
        deployment.prepare(whole, columns, notes);
        GuardedTable guards = guard(whole, columns);
        Subject subject = whole.with(whole.title(), columns);
        int steps = 1 + columns.size();
        progress.step("scanning the table", 0, steps);
        try (Connection connection = subject.database().open()) {
            MadeUpLookups madeUp = givenKeys.isEmpty() ? new MadeUpLookups(connection, subject) : null;
            long rows = count(connection, subject);
            long start = System.nanoTime();
            guards.rebuild();
            Duration scan = Duration.ofNanos(System.nanoTime() - start);

            // Indexed columns go first, and leave the time that they do not need to the others.
            List<Column> waiting = new ArrayList<>(columns);
            waiting.sort(Comparator.comparing(column -> !column.indexed()));
            Map<Column, Report.Line> lines = new HashMap<>();
            Duration left = limit;
            for (Column column : waiting) {
                progress.step("looking up " + column.label(), 1 + lines.size(), steps);
                List<@Nullable Object> keys =
                        madeUp != null ? madeUp.forColumn(columns.indexOf(column)) : parsed(column, subject.engine());
                Duration share = left.dividedBy(columns.size() - lines.size());
                Report.Line line = Replay.run(connection, subject, column, guards.column(column.name()), keys, share);
                if (line.guard().state() != GuardStats.State.LIVE) {
                    throw new CommandException("the guard stopped answering during the trial: "
                            + line.guard().problem());
                }
                lines.put(column, line);
                left = left.minus(line.timeWithout());
                remarkOn(line);
            }
            List<Report.Line> inOrder = columns.stream().map(lines::get).toList();
            return new Report(
                    subject.title(),
                    rows,
                    deployment.isShared(),
                    deployment.follows(),
                    scan,
                    madeUp != null,
                    inOrder,
                    List.copyOf(notes));
        }
    }

    /** Removes from {@code columns} those that are left out. */
    private GuardedTable guard(Subject subject, List<Column> columns) {
        while (true) {
            int tried = subject.chosen() ? columns.size() : Math.min(columns.size(), Subject.MOST_COLUMNS);
            GuardedTable.Builder builder = GuardedTable.builder(
                            subject.database(), subject.table().name())
                    .columns(columns.stream().limit(tried).map(Column::name).toArray(String[]::new))
                    .allowReplica() // A trial serves no application, and is safest there.
                    .fpp(fpp)
                    .seed(SEED);
            String schema = subject.table().schema();
            try {
                GuardedTable guards = deployment.start(schema == null ? builder : builder.schema(schema));
                if (tried < columns.size()) {
                    notes.add(Subject.TOO_MANY_COLUMNS);
                    columns.subList(tried, columns.size()).clear();
                }
                return guards;
            } catch (UnsupportedColumnException e) {
                if (subject.chosen() || columns.size() == 1) {
                    throw e;
                }
                columns.removeIf(column -> column.name().equals(e.column()));
                notes.add(String.valueOf(e.getMessage()));
            }
        }
    }

    private List<@Nullable Object> parsed(Column column, Engine engine) {
        List<@Nullable Object> keys = new ArrayList<>(givenKeys.size());
        givenKeys.forEach(key -> keys.add(column.form().parse(key, engine)));
        return keys;
    }

    private void remarkOn(Report.Line line) {
        if (line.lookups() < givenKeys.size()) {
            note(
                    "%s: time ran out after %,d of the %,d lookups; --seconds raises the limit.",
                    line, line.lookups(), givenKeys.size());
        }
        if (line.guard().passedThrough() > 0) {
            note(
                    "%s: %,d of the %,d keys did not fit the column's type"
                            + (deployment.isShared() ? " or got no answer from Redis" : "")
                            + ", and went straight to the database.",
                    line,
                    line.guard().passedThrough(),
                    line.lookups());
        }
        if (line.wrongAnswers() > 0) {
            note(
                    "%s: %,d of the %,d answers differed. Unless the table changed meanwhile, this is a bug in Bloomery.",
                    line, line.wrongAnswers(), line.lookups());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void note(String format, Report.Line line, long some, long all) {
        notes.add(String.format(Locale.ROOT, format, line.column(), some, all));
    }

    private static long count(Connection connection, Subject subject) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT count(*)" + subject.from())) {
            result.next();
            return result.getLong(1);
        }
    }
}
