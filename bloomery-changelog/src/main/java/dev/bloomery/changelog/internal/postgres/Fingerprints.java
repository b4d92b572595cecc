package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Reads the end of the log together with the tables' fingerprints, in one statement that locks no table.
 *
 * <p>A fingerprint covers the catalog rows that decide which rows the table's name stands for, and which of them are
 * published: those of the publication, the schema, the table and its followed columns, and each partition or child. It
 * holds each row's {@code xmin}, so a change shows even after it has been undone. {@code VACUUM} and {@code ANALYZE}
 * write in place, and leave {@code xmin} as it is.
 */
final class Fingerprints {
    /**
     * One statement's view of the server.
     *
     * @param position where the next WAL record will be inserted. Unlike the flushed position, it lies behind the
     *     commits of writers with {@code synchronous_commit = off} too.
     * @param snapshot which transactions had ended. While it stays the same, so does the catalog.
     */
    record Reading(long position, String snapshot, List<String> fingerprints) {}

    private static final String QUERY = """
            SELECT (pg_current_wal_insert_lsn() - '0/0')::int8, pg_current_snapshot()::text, ARRAY(
                SELECT (
                    WITH RECURSIVE tree AS (
                        SELECT c.oid, c.xmin, relfilenode, concat(n.xmin, ARRAY(
                            SELECT a.xmin FROM pg_attribute a
                            WHERE attrelid = c.oid AND attname = ANY (wanted.columns::name[]) ORDER BY attname)) AS link
                        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE nspname = wanted.schema AND relname = wanted.name
                      UNION ALL
                        SELECT c.oid, c.xmin, c.relfilenode, i.xmin::text
                        FROM tree JOIN pg_inherits i ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid)
                    SELECT left(encode(sha256(textsend(concat(p.oid, '.', p.xmin, ARRAY(
                        SELECT concat(tree, (SELECT r.oid FROM pg_publication_rel r WHERE prrelid = tree.oid AND prpubid = p.oid))
                        FROM tree ORDER BY tree.oid, link)))), 'hex'), 32))
                FROM unnest(?::name[], ?::name[], ?::text[]) WITH ORDINALITY wanted (schema, name, columns, place)
                ORDER BY place)
            FROM (SELECT) one LEFT JOIN pg_publication p ON pubname = ?::name""";

    private final Session session;
    private final String publication;
    private final String prefix;

    Fingerprints(Session session, Instance instance, String publication) {
        this.session = session;
        this.publication = publication;
        this.prefix = instance.started() + "/" + instance.database() + "/";
    }

    Reading read(List<FollowedTable> tables) throws SQLException {
        String[] schemas = new String[tables.size()];
        String[] names = new String[tables.size()];
        String[] columns = new String[tables.size()];
        for (int i = 0; i < names.length; i++) {
            schemas[i] = tables.get(i).schema();
            names[i] = tables.get(i).name();
            columns[i] = arrayLiteral(tables.get(i).columns());
        }
        return session.row(
                QUERY,
                row -> {
                    List<String> fingerprints = new ArrayList<>();
                    for (String digest : (String[]) row.getArray(3).getArray()) {
                        fingerprints.add(prefix + digest);
                    }
                    return new Reading(row.getLong(1), row.getString(2), List.copyOf(fingerprints));
                },
                schemas,
                names,
                columns,
                publication);
    }

    private static String arrayLiteral(List<String> names) {
        return names.stream()
                .map(name -> '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}"));
    }
}
