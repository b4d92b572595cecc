package dev.bloomery.changelog.internal.mysql;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Counts the transactions that are logged but not yet committed. This works in every {@code gtid_mode}, and needs no
 * privilege.
 *
 * <p>A transaction takes a GTID, or an anonymous one, before it is written to the binlog. It owns that until InnoDB has
 * committed it, and then a GTID moves to {@code gtid_executed}. Transactions commit in the log's order, and one that also
 * writes a MyISAM table is logged as two. So if n are owned now, at most the last 2n that the stream had read before are
 * still invisible.
 */
final class MySqlVisibility implements Visibility {
    private final Session session;

    MySqlVisibility(Session session) {
        this.session = session;
    }

    @Override
    public Predicate<Progress> visible(Progress read) throws SQLException {
        List<String> row = session.rows("SELECT @@gtid_mode, @@binlog_order_commits, @@GLOBAL.gtid_owned")
                .get(0);
        // Each entry has the form GTID#THREAD.
        long owned = row.get(2).chars().filter(c -> c == '#').count();
        if (!row.get(0).equals("ON")) {
            owned += Long.parseLong(session.status("Ongoing_anonymous_transaction_count"));
        }
        if (owned > 0 && !Session.isOn(row.get(1))) {
            return place -> false;
        }
        long visible = read.transactions() - 2 * owned;
        return place -> place.transactions() <= visible;
    }

    /** {@code XA COMMIT} owns a GTID like any other commit. */
    @Override
    public Set<String> unfinishedXa() {
        return Set.of();
    }
}
