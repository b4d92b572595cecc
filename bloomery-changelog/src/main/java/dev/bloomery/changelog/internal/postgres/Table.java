package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the catalog says of a followed table. Reading it takes no lock on the table.
 *
 * @param members the table, and then its partitions and inheritance children at any depth; empty if it does not exist
 * @param columns those of the followed columns that exist, in their order
 */
record Table(FollowedTable followed, List<Member> members, List<Column> columns) {
    /**
     * One relation of the tree.
     *
     * @param name qualified, and quoted for SQL
     * @param hasIdentity whether its updates and deletes still work once they are published
     * @param generatedInIdentity {@code s} if the replica identity has a stored generated column, {@code v} for a
     *     virtual one, and otherwise empty
     */
    record Member(
            long oid,
            long parent,
            String name,
            String kind,
            boolean logged,
            boolean owned,
            boolean hasPrimaryKey,
            boolean hasIdentity,
            String generatedInIdentity) {
        boolean isPartitioned() {
            return kind.equals("p");
        }
    }

    /**
     * A followed column.
     *
     * @param type the OID of its declared type, which may be a domain
     * @param generated {@code s} for stored, {@code v} for virtual, and otherwise empty
     */
    record Column(String name, int type, TextFormat format, String generated) {}

    private static final String MEMBERS = """
            WITH RECURSIVE tree AS (
                SELECT c.oid, 0::oid AS parent, 0 AS depth
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ?::name AND relname = ?::name
              UNION
                SELECT inhrelid, inhparent, depth + 1 FROM tree JOIN pg_inherits ON inhparent = tree.oid)
            SELECT c.oid, parent, format('%I.%I', nspname, relname), relkind, relpersistence = 'p',
                   pg_has_role(relowner, 'USAGE'),
                   EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indisvalid AND indimmediate),
                   relreplident = 'f' OR indkey IS NOT NULL,
                   (SELECT coalesce(max(attgenerated::text), '') FROM pg_attribute
                    WHERE attrelid = c.oid AND NOT attisdropped AND (relreplident = 'f' OR attnum = ANY (indkey)))
            FROM tree JOIN pg_class c ON c.oid = tree.oid JOIN pg_namespace n ON n.oid = relnamespace
            LEFT JOIN pg_index ON indrelid = c.oid AND indisvalid AND indimmediate
                 AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END
            ORDER BY depth, c.oid""";

    /** A partition or child may generate a column that its parent does not. */
    private static final String COLUMN = """
            WITH RECURSIVE chain AS (
                SELECT atttypid AS declared, atttypid AS type FROM pg_attribute WHERE attrelid = ?::oid AND attname = ?::name
              UNION ALL
                SELECT declared, typbasetype FROM chain JOIN pg_type t ON t.oid = chain.type AND typtype = 'd')
            SELECT declared, type,
                   (SELECT max(attgenerated::text) FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attname = ?::name)
            FROM chain JOIN pg_type t ON t.oid = chain.type AND typtype <> 'd'""";

    static Table read(Session session, FollowedTable followed) throws SQLException {
        List<Member> members = session.rows(
                MEMBERS,
                row -> new Member(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getString(9)),
                followed.schema(),
                followed.name());
        long[] oids = members.stream().mapToLong(Member::oid).toArray();
        List<Column> columns = new ArrayList<>();
        for (String name : members.isEmpty() ? List.<String>of() : followed.columns()) {
            columns.addAll(session.rows(
                    COLUMN,
                    row -> new Column(name, (int) row.getLong(1), TextFormat.of(row.getLong(2)), row.getString(3)),
                    oids[0],
                    name,
                    oids,
                    name));
        }
        return new Table(followed, members, columns);
    }

    /** What is wrong with the table itself. It must not join a publication until this is empty. */
    List<String> obstacles(Server server) {
        if (members.isEmpty()) {
            return List.of("The table " + followed + " does not exist in the change log's database.");
        }
        List<String> obstacles = new ArrayList<>();
        members.forEach(member -> obstacle(member, server).ifPresent(obstacles::add));
        for (String name : followed.columns()) {
            if (columns.stream().noneMatch(column -> column.name.equals(name))) {
                obstacles.add("The table " + followed + " has no column \"" + name + "\".");
            }
        }
        for (Column column : columns) {
            if (column.generated.equals("v") || (column.generated.equals("s") && server.major() < 18)) {
                obstacles.add("The column \"" + column.name + "\" of " + followed + " is generated, so its values are"
                        + " not in the log. Guard an ordinary column or, from PostgreSQL 18, a STORED one.");
            }
        }
        return obstacles;
    }

    private static Optional<String> obstacle(Member member, Server server) {
        String name = member.name;
        if (member.isPartitioned()) {
            return Optional.empty();
        }
        if (!member.kind.equals("r")) {
            String kind = switch (member.kind) {
                case "v" -> "a view";
                case "m" -> "a materialized view";
                case "f" -> "a foreign table";
                default -> "not a table";
            };
            return Optional.of(
                    name + " is " + kind + ", so its rows are not in the log. Follow a base or partitioned table.");
        }
        if (!member.logged) {
            return Optional.of(name + " is unlogged or temporary, so its rows are not in the log. Run ALTER TABLE "
                    + name + " SET LOGGED;");
        }
        if (!member.hasIdentity) {
            return Optional.of(name + " has no replica identity, so publishing it would make its updates and deletes"
                    + " fail. Give it a primary key that is not deferrable, with REPLICA IDENTITY DEFAULT, or run"
                    + " ALTER TABLE " + name + " REPLICA IDENTITY FULL;");
        }
        if (server.major() >= 18 && member.generatedInIdentity.equals("v")) {
            return Optional.of(name + " has a virtual generated column in its replica identity, so publishing it would"
                    + " make its updates and deletes fail. Give it a primary key, and run ALTER TABLE " + name
                    + " REPLICA IDENTITY DEFAULT;");
        }
        return Optional.empty();
    }

    /** Whether the stream, or the application's updates, depend on generated columns being published. */
    boolean needsGeneratedColumns() {
        return columns.stream().anyMatch(column -> column.generated.equals("s"))
                || members.stream().anyMatch(member -> member.generatedInIdentity.equals("s"));
    }
}
