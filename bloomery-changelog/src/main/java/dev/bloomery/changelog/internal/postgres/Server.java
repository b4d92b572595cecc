package dev.bloomery.changelog.internal.postgres;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The server's settings, and the grants of the follower's role, as they are now.
 *
 * @param version such as 150004 for 15.4
 * @param role quoted for SQL
 * @param direct whether the session has the settings that it asked for. A pooler drops them.
 * @param followed whether a follower already streams from this database
 */
record Server(
        int version,
        String role,
        boolean direct,
        String walLevel,
        String synchronousStandbys,
        int maxSlots,
        int usedSlots,
        boolean followed,
        boolean mayEmitMessages) {
    private static final String QUERY = """
            SELECT current_setting('server_version_num')::int, quote_ident(session_user),
                   current_setting('synchronous_commit') = 'local' AND current_setting('lock_timeout') = '1500ms',
                   current_setting('wal_level'), current_setting('synchronous_standby_names'),
                   current_setting('max_replication_slots')::int, (SELECT count(*) FROM pg_replication_slots),
                   EXISTS (SELECT FROM pg_replication_slots
                           WHERE database = current_database() AND temporary AND starts_with(slot_name, ?)),
                   (SELECT bool_and(has_function_privilege(oid, 'EXECUTE')) FROM pg_proc
                    WHERE proname = 'pg_logical_emit_message' AND proargtypes[2] = 'text'::regtype)""";

    /** For each major version, the first minor one that tells open transactions of a changed publication. */
    private static final Map<Integer, Integer> FIXED_MINOR = Map.of(14, 18, 15, 13, 16, 9, 17, 5);

    static Server of(Session session) throws SQLException {
        return session.row(
                QUERY,
                row -> new Server(
                        row.getInt(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getString(4),
                        row.getString(5),
                        row.getInt(6),
                        row.getInt(7),
                        row.getBoolean(8),
                        row.getBoolean(9)),
                Slot.PREFIX);
    }

    int major() {
        return version / 10_000;
    }

    /**
     * Whether a running stream reliably starts to send a table that joins its publication. In older releases, one
     * transaction that is open at that moment can make the stream leave the table out from then on.
     */
    boolean tablesMayJoinStreams() {
        return version % 10_000 >= FIXED_MINOR.getOrDefault(major(), 0);
    }

    /**
     * Whether a running stream starts to send a table that is attached to a published one. On version 14, a stream that
     * has once left the table's rows out goes on doing so.
     */
    boolean partitionsMayJoinStreams() {
        return major() >= 15;
    }

    List<String> obstacles() {
        List<String> obstacles = new ArrayList<>();
        if (!direct) {
            obstacles.add(Connector.POOLER);
        }
        if (!walLevel.equals("logical")) {
            obstacles.add(
                    "wal_level is " + walLevel + ", and must be logical. Run ALTER SYSTEM SET wal_level = logical;"
                            + " and restart the server. On Amazon RDS, set rds.logical_replication to 1.");
        }
        synchronousStandbyObstacle().ifPresent(obstacles::add);
        // A slot that is in use may be the very one that this guard will share.
        if (usedSlots >= maxSlots && !followed) {
            obstacles.add("No replication slot is free: max_replication_slots is " + maxSlots
                    + ". Raise it and restart the server, or drop a slot that is not used.");
        }
        if (!mayEmitMessages) {
            obstacles.add("The role " + role + " may not call pg_logical_emit_message. Run GRANT EXECUTE ON FUNCTION"
                    + " pg_logical_emit_message(boolean, text, text" + (major() >= 17 ? ", boolean" : "") + ") TO "
                    + role + ";");
        }
        return obstacles;
    }

    Optional<String> synchronousStandbyObstacle() {
        if (!synchronousStandbys.contains("*")
                && !synchronousStandbys.toLowerCase(Locale.ROOT).contains(Connector.APPLICATION_NAME)) {
            return Optional.empty();
        }
        return Optional.of("synchronous_standby_names is '" + synchronousStandbys + "', which would let the guard count"
                + " as a synchronous standby. List only the real standbys there, by their names.");
    }
}
