package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.postgres.Table.Member;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The publication that names the followed tables, as it is now. All processes share it. They only ever add to it, and
 * never change its options, because that would change every table's fingerprint.
 */
final class Publication {
    static final String DEFAULT_NAME = "bloomery";

    /** Columns that only newer versions have are read through JSON. */
    private static final String OPTIONS = """
            SELECT oid || '.' || xmin, pg_has_role(pubowner, 'USAGE'), puballtables,
                   pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot,
                   to_jsonb(p) ->> 'pubgencols' = 's'
            FROM pg_publication p WHERE pubname = ?::name""";

    private static final String ENTRIES = """
            SELECT prrelid, r.oid, coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL
            FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?::name""";

    private static final String ATTACHMENTS = "SELECT inhrelid, xmin::text FROM pg_inherits";

    /** Another process has just done the same. */
    private static final Set<String> DUPLICATE = Set.of("42710", "23505");

    private record Options(String version, boolean owned, boolean allTables, boolean complete, boolean generated) {}

    private record Entry(long table, long oid, boolean partial) {}

    private final Session session;
    private final Server server;
    private final String name;
    private final boolean mayPublish;
    private final boolean exists;
    private final Options options;
    private final Map<Long, Entry> entries = new HashMap<>();

    /** For each partition, the transaction that attached it. Read only where the stream misses attachments. */
    private final Map<Long, String> attachments = new HashMap<>();

    Publication(Session session, Server server, Connector connector) throws SQLException {
        this.session = session;
        this.server = server;
        this.name = connector.publication();
        this.mayPublish = connector.mayPublish();
        List<Options> found = session.rows(
                OPTIONS,
                row -> new Options(
                        row.getString(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4), row.getBoolean(5)),
                name);
        exists = !found.isEmpty();
        options = exists ? found.get(0) : new Options("", mayCreate(session), false, true, true);
        session.rows(ENTRIES, row -> new Entry(row.getLong(1), row.getLong(2), row.getBoolean(3)), name)
                .forEach(entry -> entries.put(entry.table, entry));
        if (!server.partitionsMayJoinStreams()) {
            session.rows(ATTACHMENTS, row -> Map.entry(row.getLong(1), row.getString(2)))
                    .forEach(link -> attachments.put(link.getKey(), link.getValue()));
        }
    }

    private static boolean mayCreate(Session session) throws SQLException {
        return session.row("SELECT has_database_privilege(current_database(), 'CREATE')", row -> row.getBoolean(1));
    }

    /** What an administrator must do before the table can be followed. */
    List<String> obstacles(Table table) {
        List<String> obstacles = new ArrayList<>();
        if (!options.complete) {
            obstacles.add("The publication " + name + " leaves out some changes, or reports partitions as their root."
                    + " Check that all its tables have a replica identity, and run " + alter()
                    + " SET (publish = 'insert, update, delete, truncate', publish_via_partition_root = false);");
        }
        if (server.major() >= 18 && !options.generated && table.needsGeneratedColumns()) {
            obstacles.add("The publication " + name + " leaves out the generated columns of " + table.followed()
                    + ". Run " + alter() + " SET (publish_generated_columns = stored);");
        }
        for (Member member : table.members()) {
            Entry entry = entries.get(member.oid());
            if (entry != null && entry.partial) {
                obstacles.add("The publication " + name + " has a row filter or a column list for " + member.name()
                        + ". Run " + alter() + " DROP TABLE ONLY " + member.name() + "; " + add(List.of(member)) + ";");
            }
        }
        List<Member> missing = missing(table);
        if (!missing.isEmpty()
                && !(mayPublish && options.owned && missing.stream().allMatch(Member::owned))) {
            String after = table.obstacles(server).isEmpty()
                    ? ""
                    : " After the table's other problems are mended, and not before:";
            obstacles.add("The guard, as the role " + server.role() + ", may not add " + table.followed()
                    + " to the publication "
                    + name + "." + after + " Have an administrator run " + (exists ? "" : create() + "; ")
                    + add(missing) + ";");
        }
        return obstacles;
    }

    /** A stream fails on a change that is older than its publication, so this comes before the slot. */
    void createIfMissing() throws SQLException {
        if (exists) {
            return;
        }
        if (!mayPublish || !options.owned) {
            throw new SQLException("The publication " + name + " does not exist, and the guard, as the role "
                    + server.role() + ", may not create it. Have an administrator run " + create() + ";");
        }
        change(create());
    }

    /**
     * Adds what is missing of a table that has no obstacles. The lock that this takes does not conflict with reads or
     * writes. Each statement locks one relation, so it never holds a lock while it waits for another.
     */
    void publish(Table table) throws SQLException {
        createIfMissing();
        for (Member member : missing(table)) {
            change(add(List.of(member)));
        }
    }

    boolean covers(Table table) {
        return exists && missing(table).isEmpty();
    }

    /** Whether the table is published just as it was at an earlier reading. */
    boolean isUnchangedSince(Publication earlier, Table table) {
        return options.version.equals(earlier.options.version)
                && table.members().stream()
                        .map(member -> entries.get(member.oid()))
                        .allMatch(entry -> entry == null || entry.equals(earlier.entries.get(entry.table)));
    }

    /** Whether a partition that is published only through its parent was attached after an earlier reading. */
    boolean hasAttachmentSince(Publication earlier, Table table) {
        return !options.allTables
                && table.members().stream()
                        .map(Member::oid)
                        .filter(oid -> !entries.containsKey(oid))
                        .anyMatch(oid -> !Objects.equals(attachments.get(oid), earlier.attachments.get(oid)));
    }

    /**
     * A partitioned table is published whole only if it has a primary key, which every later partition gets too.
     * Otherwise a new partition would be published with no replica identity, and its updates would fail.
     */
    private List<Member> missing(Table table) {
        List<Member> missing = new ArrayList<>();
        Set<Long> whole = new HashSet<>();
        for (Member member : options.allTables ? List.<Member>of() : table.members()) {
            boolean covered = whole.contains(member.parent()) || entries.containsKey(member.oid());
            boolean joins = !covered
                    && (member.isPartitioned()
                            ? member.hasPrimaryKey()
                            : member.kind().equals("r"));
            if (joins && missing.stream().noneMatch(other -> other.oid() == member.oid())) {
                missing.add(member);
            }
            if (member.isPartitioned() && (covered || joins)) {
                whole.add(member.oid());
            }
        }
        return missing;
    }

    private void change(String sql) throws SQLException {
        try {
            session.execute(sql);
        } catch (SQLException e) {
            if (!DUPLICATE.contains(String.valueOf(e.getSQLState()))) {
                throw new SQLException(sql + " failed: " + e.getMessage(), e.getSQLState(), e);
            }
        }
    }

    /** From version 18, updates fail if the replica identity has a generated column that is not published. */
    private String create() {
        return "CREATE PUBLICATION " + quoted()
                + (server.major() >= 18 ? " WITH (publish_generated_columns = stored)" : "");
    }

    private String add(List<Member> members) {
        return members.stream()
                .map(member -> "ONLY " + member.name())
                .collect(Collectors.joining(", ", alter() + " ADD TABLE ", ""));
    }

    private String alter() {
        return "ALTER PUBLICATION " + quoted();
    }

    private String quoted() {
        return name.equals(DEFAULT_NAME) ? name : '"' + name + '"';
    }
}
