package dev.bloomery.dedup;

import com.alibaba.druid.pool.DruidDataSource;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;

enum Databases {
    SQLITE(null),
    POSTGRESQL(SqlServer.POSTGRESQL),
    MARIADB(SqlServer.MARIADB),
    MYSQL(SqlServer.MYSQL),
    MYSQL_BEHIND_A_WALL(SqlServer.MYSQL);

    final SqlServer server;

    Databases(SqlServer server) {
        this.server = server;
    }

    TestDatabase create(Path folder) throws SQLException {
        return this == SQLITE
                ? new TestDatabase(
                        "jdbc:sqlite:" + folder.resolve("test.db") + "?busy_timeout=60000&synchronous=OFF", "", "")
                : server.newDatabase();
    }

    boolean isMySql() {
        return this != SQLITE && this != POSTGRESQL;
    }

    /** A pool with Druid's stock SQL firewall. It connects when it is first used. */
    static DruidDataSource wall(TestDatabase database) throws SQLException {
        DruidDataSource pool = new DruidDataSource();
        pool.setUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setFilters("wall");
        pool.setValidationQuery("SELECT 1");
        return pool;
    }
}
