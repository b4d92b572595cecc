package dev.bloomery.cli.trial;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.cli.sql.Engine;
import dev.bloomery.cli.sql.LogAddress;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.trial.Subject.Column;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks that a table's change log can be followed, and sets up what that needs for the length of a trial. */
final class Following {
    private static final String NO_PUBLISHING = "bloomeryPublish=false";

    private final LogAddress address;
    private final List<String> obstacles = new ArrayList<>();
    private @Nullable TrialPublication publication;

    Following(LogAddress address) {
        this.address = address;
    }

    /** All that must change, once {@link #open} has refused. */
    List<String> obstacles() {
        return obstacles;
    }

    /**
     * Returns a log on which the guard changes nothing. Unless the user chose the columns, those that are not in the
     * log are removed from {@code columns}.
     */
    ChangeLog open(Subject subject, List<Column> columns, List<String> notes) throws SQLException {
        if (subject.engine() == Engine.SQLITE) {
            throw new CommandException("SQLite has no change log; --follow needs PostgreSQL, MySQL or MariaDB");
        }
        if (!subject.chosen()) {
            leaveOutUnlogged(subject, columns, notes);
        }
        List<String> forService = check(address, subject, columns);
        if (subject.engine() != Engine.POSTGRESQL) {
            refuse(subject, forService);
            return address.changeLog();
        }
        LogAddress asItIs = address.with(NO_PUBLISHING);
        List<String> unpublished = check(asItIs, subject, columns);
        if (unpublished.isEmpty()) {
            return asItIs.changeLog();
        }
        if (!check(publishedAs(TrialPublication.PREFIX + "check").with("bloomeryPublish=true"), subject, columns)
                .isEmpty()) {
            refuse(subject, forService.isEmpty() ? unpublished : forService);
        }
        forService.forEach(
                obstacle -> notes.add("The trial used a publication of its own. For a service: " + obstacle));
        publication = new TrialPublication(address, subject.table());
        return publishedAs(publication.name()).with(NO_PUBLISHING).changeLog();
    }

    private LogAddress publishedAs(String name) {
        return address.with("bloomeryPublication=" + name);
    }

    private void leaveOutUnlogged(Subject subject, List<Column> columns, List<String> notes) throws SQLException {
        List<String> ofTable = check(address, subject, List.of());
        if (ofTable.containsAll(check(address, subject, columns))) {
            return;
        }
        for (Column column : List.copyOf(columns)) {
            List<String> own = new ArrayList<>(check(address, subject, List.of(column)));
            own.removeAll(ofTable);
            if (!own.isEmpty() && columns.size() > 1) {
                columns.remove(column);
                notes.addAll(own);
            }
        }
    }

    private static List<String> check(LogAddress log, Subject subject, List<Column> columns) throws SQLException {
        FollowedTable table = new FollowedTable(
                Objects.requireNonNull(subject.table().schema()),
                subject.table().name(),
                columns.stream().map(Column::name).toList());
        try (Connection scans = subject.database().open()) {
            return log.changeLog().database().obstacles(table, scans);
        }
    }

    private void refuse(Subject subject, List<String> found) {
        if (!found.isEmpty()) {
            obstacles.addAll(found);
            throw new CommandException("the change log of " + subject.title() + " cannot be followed until "
                    + (found.size() == 1 ? "the point above is" : "the " + found.size() + " points above are")
                    + " mended");
        }
    }

    /** Undoes the set-up. The guard must be closed first. */
    void close(Consumer<String> warn) {
        if (publication == null) {
            return;
        }
        try {
            publication.close();
        } catch (SQLException e) {
            warn.accept("the trial's publication may be left; run DROP PUBLICATION IF EXISTS " + publication.name());
        }
        publication = null;
    }
}
