package dev.bloomery.guard;

import dev.bloomery.guard.internal.sql.SqlSwitch;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Where a shared guard's on/off switch is kept. It must work while Redis does not. A {@link GuardedTable} keeps it in
 * its own database, so implement this only for another store, or to keep it elsewhere.
 *
 * <p>The position is the number of times that it has been flipped: even is on, odd is off. Every process reads it once
 * a check interval.
 */
public interface GuardSwitch {
    /**
     * The table {@code bloomery_switch} of a SQLite, PostgreSQL, MySQL or MariaDB database, as a {@link GuardedTable} uses it. The
     * first flip creates the table.
     *
     * @param schema that of the guarded table (in MySQL, its database), or null for the connection's own
     * @throws SQLException if the database cannot be reached
     */
    static GuardSwitch inDatabase(ConnectionSource connections, @Nullable String schema) throws SQLException {
        return SqlSwitch.in(connections, schema);
    }

    /** Returns the current count, never a cached one: 0 if the guard was never switched. */
    long flips(String guard) throws Exception;

    /** Atomically and durably adds one to the count if it is {@code from}, and otherwise does nothing. */
    void flip(String guard, long from) throws Exception;
}
