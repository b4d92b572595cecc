package dev.bloomery.changelog.internal.mysql;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An event that holds a statement's text.
 *
 * @param schema the session's default database
 * @param accessedSchemas all that the statement opened, with its triggers and views, or null if the server does not say
 * @param whole false if the text was too long to keep
 */
record QueryEvent(String schema, String sql, @Nullable List<String> accessedSchemas, boolean whole) {
    private static final int LONGEST_TEXT = 1 << 20;

    private static final int ACCESSED_SCHEMAS = 12;
    private static final int TOO_MANY_SCHEMAS = 254;

    static QueryEvent read(EventInput in, boolean compressed) throws IOException {
        in.skip(8); // The thread, and the time that it took.
        int schemaLength = in.u8();
        in.skip(2); // An error code.
        byte[] status = in.bytes(in.uint(2));
        String schema = new String(in.bytes(schemaLength), StandardCharsets.UTF_8);
        in.skip(1);
        byte[] text;
        if (compressed) {
            try (InputStream inflated = inflate(in)) {
                text = inflated.readNBytes(LONGEST_TEXT);
            }
        } else {
            text = in.bytes(Math.min(in.remaining(), LONGEST_TEXT));
        }
        return new QueryEvent(
                schema, new String(text, StandardCharsets.UTF_8), accessedSchemas(status), text.length < LONGEST_TEXT);
    }

    /** Opens the compressed part of one of MariaDB's events. Its first byte counts the bytes of its length. */
    static InputStream inflate(EventInput in) throws IOException {
        in.skip(in.u8() & 7);
        return new InflaterInputStream(in.rest());
    }

    LoggedStatement statement() {
        return whole ? LoggedStatement.of(sql, schema, accessedSchemas) : LoggedStatement.unlogged(accessedSchemas);
    }

    /** MySQL lists them for parallel replicas, among the session's settings. Each setting's code implies its length. */
    private static @Nullable List<String> accessedSchemas(byte[] status) {
        int at = 0;
        while (at < status.length && status[at] != ACCESSED_SCHEMAS) {
            int code = status[at++];
            at += switch (code) {
                case 7, 8 -> 2;
                case 0, 3, 10 -> 4;
                case 4 -> 6;
                case 1, 9 -> 8;
                case 5, 6 -> 1 + (status[at] & 0xFF);
                default -> status.length;
            };
        }
        if (at + 1 >= status.length || status[at + 1] == 0 || (status[at + 1] & 0xFF) == TOO_MANY_SCHEMAS) {
            return null;
        }
        int count = status[at + 1];
        String names = new String(status, at + 2, status.length - at - 2, StandardCharsets.UTF_8);
        List<String> schemas = List.of(names.split("\0", count + 1)).subList(0, count);
        return schemas.contains("") ? null : schemas;
    }
}
