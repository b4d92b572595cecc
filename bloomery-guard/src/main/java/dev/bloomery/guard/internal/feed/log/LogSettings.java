package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.spi.ChangeSource;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * How one guard follows a change log.
 *
 * @param members for each of the guard's filters, the positions of its columns in {@code table}
 * @param staleness zero if every empty answer waits for a barrier
 */
public record LogSettings(
        ChangeSource log, FollowedTable table, List<List<Integer>> members, Duration staleness, Duration maxWait) {
    /**
     * Asks the server whether the table can be followed, and throws with everything that must change if not.
     *
     * @param groups each filter's columns; {@code table} has each of them once, in the order of their first mention
     */
    public static LogSettings checked(
            ChangeSource log,
            FollowedTable table,
            List<List<String>> groups,
            ConnectionSource scans,
            Duration staleness,
            Duration maxWait) {
        String refusal = "Cannot follow the change log of the table " + table;
        List<String> obstacles;
        try (Connection connection = scans.open()) {
            try {
                obstacles = log.database().obstacles(table, connection);
            } finally {
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
            }
        } catch (SQLException e) {
            throw GuardException.of(refusal, e);
        }
        if (!obstacles.isEmpty()) {
            throw new GuardException(refusal + ":\n- " + String.join("\n- ", obstacles));
        }
        List<String> names = groups.stream().flatMap(List::stream).distinct().toList();
        List<List<Integer>> members = groups.stream()
                .map(group -> group.stream().map(names::indexOf).toList())
                .toList();
        return new LogSettings(log, table, members, staleness, maxWait);
    }
}
