package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The two servers of this package's tests, which may change global settings and restart them, but must put them back.
 * MySQL runs with the defaults of version 8: no GTIDs, and cascades that are not logged.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum Server {
    MYSQL(
            SqlServer.MYSQL,
            "--gtid-mode=OFF",
            "--enforce-gtid-consistency=OFF",
            "--loose-innodb-native-foreign-keys=ON",
            "--plugin-load-add=semisync_source.so"),
    MARIADB(SqlServer.MARIADB, "--rpl-semi-sync-master-wait-point=AFTER_SYNC");

    private final SqlServer kind;
    private final List<String> options;
    private SqlInstance instance;

    Server(SqlServer kind, String... options) {
        this.kind = kind;
        this.options = new ArrayList<>(List.of(options));
    }

    synchronized SqlInstance instance() throws IOException {
        if (instance == null) {
            Path keys = Certificates.folder();
            options.addAll(List.of(
                    "--ssl-ca=" + keys.resolve("client.pem"),
                    "--ssl-cert=" + keys.resolve("server.pem"),
                    "--ssl-key=" + keys.resolve("server.key"),
                    "--max-allowed-packet=64M"));
            instance = kind.startPrivate(options.toArray(String[]::new));
        }
        return instance;
    }

    TestDatabase newDatabase() throws IOException, SQLException {
        return instance().newDatabase();
    }

    /** The testkit's server of the same kind, with its own defaults. */
    SqlServer other() {
        return kind;
    }

    void restartWith(String... more) throws IOException {
        instance().stop();
        List<String> all = new ArrayList<>(options);
        all.addAll(List.of(more));
        instance.start(all.toArray(String[]::new));
    }

    /** Runs one statement now, and the other on closing. */
    AutoCloseable changing(String change, String undo) throws IOException, SQLException {
        TestDatabase administration = instance().administration().execute(change);
        return () -> administration.execute(undo);
    }

    /** Until this is closed, each commit is logged and then waits for a replica that does not exist. */
    AutoCloseable stallingCommits() throws IOException, SQLException {
        String prefix = this == MYSQL ? "GLOBAL rpl_semi_sync_source_" : "GLOBAL rpl_semi_sync_master_";
        return changing(
                "SET " + prefix + "timeout = 600000, " + prefix + "enabled = ON", "SET " + prefix + "enabled = OFF");
    }

    void resetBinlog() throws IOException, SQLException {
        TestDatabase administration = instance().administration();
        boolean older =
                this == MARIADB || administration.text("SELECT VERSION()").startsWith("8.0");
        administration.execute(older ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
    }
}
