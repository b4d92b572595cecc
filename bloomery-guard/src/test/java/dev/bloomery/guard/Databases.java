package dev.bloomery.guard;

import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

public enum Databases {
    SQLITE,
    POSTGRESQL,
    MARIADB,
    MYSQL;

    public TestDatabase create(Path folder) throws SQLException, IOException {
        return this == SQLITE
                ? TestDatabase.sqlite(Files.createTempFile(folder, "test", ".db"))
                : SqlServer.valueOf(name()).newDatabase();
    }

    public static GuardedTable.Builder guard(TestDatabase database, String table, String... columns) {
        return GuardedTable.builder(database::connect, table)
                .columns(columns)
                .fpp(1e-6)
                .seed(1)
                .rebuildOnlyOnRequest()
                .auditBudget(0)
                .singleProcess();
    }
}
