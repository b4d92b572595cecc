package dev.bloomery.changelog.internal.postgres;

import java.sql.SQLException;

/**
 * One database in one run of one server. A restart or a failover gives another instance.
 *
 * @param started when the server started, to the microsecond
 */
record Instance(String database, String started, boolean standby) {
    static final String STANDBY = "The change log's URL reaches a standby. Give the primary's address.";

    /** It also runs on the application's connections, so it depends on no setting and needs no grant. */
    private static final String QUERY = """
            SELECT pg_catalog.current_database(),
                   CAST(EXTRACT(EPOCH FROM pg_catalog.pg_postmaster_start_time()) AS text),
                   pg_catalog.pg_is_in_recovery()""";

    static Instance of(Session session) throws SQLException {
        return session.row(QUERY, row -> new Instance(row.getString(1), row.getString(2), row.getBoolean(3)));
    }

    static Instance primary(Session session) throws SQLException {
        Instance instance = of(session);
        if (instance.standby) {
            throw new SQLException(STANDBY);
        }
        return instance;
    }

    static SQLException several(Connector connector) {
        return new SQLException(
                "Connections to " + connector + " reach different servers. Give the primary's own address.");
    }

    /** Says how the instance that the guard's scans reach differs from this one, whose log is read. */
    String mismatch(Instance scans) {
        String reached = scans.standby
                ? "a standby"
                : scans.started.equals(started) ? "the database \"" + scans.database + "\"" : "another server";
        return "The guard's connections reach %s, but the change log is that of the database \"%s\" on the primary."
                        .formatted(reached, database)
                + " Point both at the same database on the primary.";
    }
}
