package dev.bloomery.cli.trial;

import dev.bloomery.cli.sql.Database;
import dev.bloomery.guard.ConnectionSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** A SQLite file that only this user can read, and that is deleted when the trial ends or is interrupted. */
final class ScratchDatabase implements AutoCloseable {
    private static final int ROWS_PER_BATCH = 1000;
    private static final int CACHE_KIB = 64 * 1024;

    /** The rows of a new table. */
    interface Rows {
        /** Fills in the next row, or returns false if there is none. */
        boolean next(@Nullable Object[] row) throws IOException;
    }

    private final Path file;

    ScratchDatabase() throws IOException {
        file = Files.createTempFile("bloomery-trial-", ".db");
        file.toFile().deleteOnExit();
    }

    /** Creates and fills a table. The names and column definitions go into SQL as they are. */
    void create(String table, List<String> definitions, List<String> indexed, Rows rows)
            throws IOException, SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setCacheSize(-CACHE_KIB);
        try (Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("CREATE TABLE " + table + " (" + String.join(", ", definitions) + ")");
            insert(connection, table, definitions.size(), rows);
            for (String column : indexed) {
                statement.execute("CREATE INDEX by_" + column + " ON " + table + " (" + column + ")");
            }
            connection.commit();
        }
    }

    private static void insert(Connection connection, String table, int width, Rows rows)
            throws IOException, SQLException {
        String marks = String.join(", ", Collections.nCopies(width, "?"));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + table + " VALUES (" + marks + ")")) {
            @Nullable Object[] row = new Object[width];
            for (long count = 1; rows.next(row); count++) {
                for (int i = 0; i < width; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
                if (count % ROWS_PER_BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }

    ConnectionSource reader() {
        return Database.sqlite(file, true);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
