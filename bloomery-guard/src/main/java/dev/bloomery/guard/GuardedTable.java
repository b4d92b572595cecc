package dev.bloomery.guard;

import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.Engine;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.internal.sql.SqlSource;
import dev.bloomery.guard.internal.write.OpenWrite;
import dev.bloomery.guard.spi.ChangeSource;
import dev.bloomery.internal.Arguments;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Guard} for each of several columns, or groups of columns, of a SQLite, PostgreSQL, MySQL or MariaDB table,
 * all filled by one streaming scan. Each lets through whatever {@code WHERE column = ?} would find. Thread-safe.
 *
 * <pre>{@code
 * GuardedTable users = GuardedTable.builder(dataSource::getConnection, "users")
 *         .columns("id", "email").follow(ChangeLog.of(jdbcUrl)).build();
 * Optional<User> user = users.column("email").get(email, repository::findByEmail);
 * }</pre>
 *
 * <p>A table that does not {@linkplain Builder#follow follow its change log} needs every insert and update wrapped in {@link
 * #write} or a {@link GuardedWrite}.
 */
public final class GuardedTable extends Guarded {
    private final ConnectionSource connections;
    private final SqlSource source;
    private final Map<List<String>, Guard<?>> guards = new LinkedHashMap<>();
    private final Map<String, Guard<Object>> byColumn = new HashMap<>();

    private GuardedTable(Engine engine, ConnectionSource connections, SqlSource source, List<List<String>> groups) {
        super(engine);
        this.connections = connections;
        this.source = source;
        for (List<String> group : groups) {
            List<String> overlapping = groups.stream()
                    .filter(other -> !other.equals(group) && !Collections.disjoint(lowerCase(other), lowerCase(group)))
                    .map(other -> String.join("+", other))
                    .toList();
            Guard<Object> guard = new Guard<>(engine, engine.columns().get(guards.size()), overlapping);
            guards.put(group, guard);
            if (group.size() == 1) {
                byColumn.put(group.get(0), guard);
            }
        }
    }

    private static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /** {@code table} is one identifier, spelled as the database stores it, without quotes. */
    public static Builder builder(ConnectionSource connections, String table) {
        return new Builder(connections, table);
    }

    /** The guard of a column that was given to {@link Builder#columns}. */
    public Guard<Object> column(String name) {
        Guard<Object> guard = byColumn.get(name);
        if (guard == null) {
            throw notGuarded("Column \"" + name + "\"");
        }
        return guard;
    }

    /** The guard of a group that was given to {@link Builder#group}. A key lists its values in the same order. */
    @SuppressWarnings("unchecked") // A guard of objects takes lists too.
    public Guard<List<?>> group(String... columns) {
        Guard<?> guard = columns.length < 2 ? null : guards.get(List.of(columns));
        if (guard == null) {
            throw notGuarded("The group " + List.of(columns));
        }
        return (Guard<List<?>>) guard;
    }

    private IllegalArgumentException notGuarded(String what) {
        return new IllegalArgumentException(what + " is not guarded; these are: " + stats().keySet());
    }

    /**
     * Whether the column can hold NULL, as it was declared when the guard was built. If it cannot, a null that is sent for it
     * is refused or replaced by the database, so null is never the value to give to {@link #write}.
     *
     * @throws GuardException if the table has no such column
     */
    public boolean isNullable(String column) {
        return source.isNullable(column);
    }

    /** The stats of each column, and of each group under its columns' names joined by "+". */
    public Map<String, GuardStats> stats() {
        Map<String, GuardStats> stats = new LinkedHashMap<>();
        guards.forEach((group, guard) -> stats.put(String.join("+", group), guard.stats()));
        return Collections.unmodifiableMap(stats);
    }

    /** How the table's feed of changes is doing. Empty if the guard learns of rows only from wrapped writes. */
    public Optional<FeedStats> feedStats() {
        return engine.feedStats();
    }

    /**
     * Like {@link Guard#write}, for a whole row. The row must name every guarded column, with null for NULL, so that
     * none is forgotten; other entries are ignored.
     */
    public <X extends Exception> void write(Map<String, ? extends @Nullable Object> row, Commit<X> commit) throws X {
        try (GuardedWrite write = GuardedWrite.begin()) {
            write.put(this, row).commit(commit);
        }
    }

    /** Like {@link #write}, for an update that changes a guarded column: values cached under the old key go too. */
    public <X extends Exception> void update(
            Map<String, ? extends @Nullable Object> before,
            Map<String, ? extends @Nullable Object> after,
            Commit<X> commit)
            throws X {
        try (GuardedWrite write = GuardedWrite.begin()) {
            if (!before.equals(after)) {
                write.remove(this, before);
            }
            write.put(this, after).commit(commit);
        }
    }

    /** Like {@link Guard#delete}, for a whole row. */
    public <X extends Exception> void delete(Map<String, ? extends @Nullable Object> row, Commit<X> commit) throws X {
        try (GuardedWrite write = GuardedWrite.begin()) {
            write.remove(this, row).commit(commit);
        }
    }

    /**
     * Opens a transaction, runs the work, puts its keys in the filters, commits, and clears the caches. If anything
     * fails before the commit, it rolls back.
     */
    public <T extends @Nullable Object> T inTransaction(Transaction<T> work) throws SQLException {
        try (GuardedWrite write = GuardedWrite.begin();
                Connection connection = connections.open()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(false);
            T result;
            try {
                result = work.run(connection, write);
                write.prepare();
                connection.commit();
            } catch (Throwable failure) {
                try {
                    connection.rollback();
                    connection.setAutoCommit(autoCommit);
                } catch (SQLException alsoBroken) {
                    failure.addSuppressed(alsoBroken);
                }
                throw failure;
            }
            connection.setAutoCommit(autoCommit);
            return result;
        }
    }

    void forEachKey(
            Map<String, ? extends @Nullable Object> row, OpenWrite write, BiConsumer<Column, @Nullable Object> keys) {
        guards.forEach((group, guard) -> {
            List<@Nullable Object> values = new ArrayList<>(group.size());
            for (String name : group) {
                if (!row.containsKey(name)) {
                    write.refuse(new IllegalArgumentException("The row has no value for the guarded column \"" + name
                            + "\". Give one, or null for NULL."));
                }
                values.add(row.get(name));
            }
            keys.accept(guard.column, group.size() == 1 ? values.get(0) : values);
        });
    }

    public static final class Builder extends GuardBuilder<Builder> {
        private static final Duration DEFAULT_BARRIER_WAIT = Duration.ofMillis(500);

        private record CatchUp(String column, Duration interval, Duration lateness) {}

        private final ConnectionSource connections;
        private final String table;
        private final Set<List<String>> groups = new LinkedHashSet<>();
        private @Nullable String schema;
        private @Nullable CatchUp catchUp;
        private @Nullable ChangeSource log;
        private @Nullable Duration staleness;
        private @Nullable Duration barrierWait;
        private boolean replicaAllowed;

        private Builder(ConnectionSource connections, String table) {
            this.connections = Objects.requireNonNull(connections, "connections");
            this.table = Objects.requireNonNull(table, "table");
        }

        /** The table's schema (in MySQL, its database), if it is not the connection's own. */
        public Builder schema(String schema) {
            this.schema = schema;
            return this;
        }

        /** Adds columns to guard, indexed or not. Letter case matters only between columns that differ by it. */
        public Builder columns(String... columns) {
            Arrays.stream(columns).forEach(column -> groups.add(List.of(column)));
            return this;
        }

        /** Adds one filter for lookups by all of these columns at once: {@code WHERE a = ? AND b = ?}. */
        public Builder group(String... columns) {
            if (columns.length < 2 || Set.copyOf(List.of(columns)).size() < columns.length) {
                throw new IllegalArgumentException(
                        "The group is " + List.of(columns) + "; it must have two or more different columns");
            }
            groups.add(List.of(columns));
            return this;
        }

        /**
         * Follows the database's change log, so that the guard learns of every committed row, whoever wrote it. No write needs to
         * be wrapped, and none is slowed down or fails because of the guard.
         *
         * <p>Alone, each process reads the log and scans the table for itself. With {@link #shared}, one does so for all.
         *
         * @param log from {@code ChangeLog.of(jdbcUrl)}, in {@code bloomery-changelog}
         */
        public Builder follow(ChangeSource log) {
            this.log = Objects.requireNonNull(log, "log is null");
            return this;
        }

        /**
         * Accepts that a row may be reported missing for this long after its commit, as on a read replica. An empty answer then
         * waits for nothing. Without this, it first waits for a barrier: a query, shared by all who wait, for the end of the log.
         *
         * @param staleness at least 10 ms. When the log is further behind, lookups pass through.
         */
        public Builder maxStaleness(Duration staleness) {
            this.staleness = Arguments.within("maxStaleness", staleness, Duration.ofMillis(10), Duration.ofHours(24));
            return this;
        }

        /**
         * How long a lookup waits for a barrier before it asks the database instead. Later lookups then pass through without
         * waiting, until the log has caught up. The default is 500 ms.
         */
        public Builder maxBarrierWait(Duration wait) {
            barrierWait = requirePositive("maxBarrierWait", wait);
            return this;
        }

        /**
         * Accepts a server that is read-only or replicates from another, which is otherwise refused. Use it only if no
         * row can reach the table through replication, as on the active one of two MySQL primaries. Such a row would be
         * reported missing.
         */
        public Builder allowReplica() {
            replicaAllowed = true;
            return this;
        }

        /**
         * Looks for rows written behind the guard's back. Such a row is then reported missing only for about one
         * interval after its commit.
         *
         * @param column an indexed column whose values increase with time: a generated id finds inserts, and a time of
         *     last change finds updates too
         * @param lateness the longest time between a row's getting that value and its commit; the first scan waits this
         *     long
         */
        public Builder catchUp(String column, Duration interval, Duration lateness) {
            catchUp = new CatchUp(column, requirePositive("interval", interval), requirePositive("lateness", lateness));
            return this;
        }

        /**
         * Reads the columns' types and collations, and starts the guard. It passes lookups through until its first
         * scan, in the background, has ended.
         *
         * @throws UnsupportedColumnException if the guard cannot follow a column's equality
         * @throws GuardException if the database, the table or a column cannot be read, the connection reaches a replica,
         *     the change log cannot be followed (the message lists all that must change), or a guard of this name is in
         *     use with other settings
         */
        public GuardedTable build() {
            requireDeployment(log != null);
            require(
                    log == null || catchUp == null,
                    "Choose follow(...) or catchUp(...), not both. The change log has every row that a catch-up would find.");
            require(
                    log != null || (staleness == null && barrierWait == null),
                    "maxStaleness(...) and maxBarrierWait(...) need follow(...).");
            if (groups.isEmpty()) {
                throw new IllegalStateException("No column to guard. Name at least one with columns(...).");
            }
            List<List<String>> chosen = List.copyOf(groups);
            SqlSource source;
            try {
                // A change log has its own checks of the server.
                source = new SqlSource(connections, schema, table, chosen, replicaAllowed || log != null);
            } catch (SQLException e) {
                throw GuardException.of("Cannot read the table \"" + table + "\"", e);
            }
            if (catchUp != null) {
                source.catchUpBy(
                        catchUp.column, catchUp.interval, catchUp.lateness, Clock.system(ZoneId.systemDefault()));
            }
            LogSettings following = log == null
                    ? null
                    : LogSettings.checked(
                            log,
                            source.followedTable(),
                            chosen,
                            connections,
                            Objects.requireNonNullElse(staleness, Duration.ZERO),
                            Objects.requireNonNullElse(barrierWait, DEFAULT_BARRIER_WAIT));
            return new GuardedTable(
                    new Engine(settings(table, source.guardSwitch(), following), source, ticker),
                    connections,
                    source,
                    chosen);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
