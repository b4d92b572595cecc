package dev.bloomery.changelog.internal.mysql;

import static dev.bloomery.changelog.internal.mysql.Follower.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.changelog.internal.Login;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Logging in, and what happens when the connection or the log breaks. */
@ResourceLock("mysql")
class BinlogConnectionTest {
    private static final String PASSWORD = "pä+ss%41w0rd";
    private static final String DUMPS = "FROM information_schema.processlist WHERE command = 'Binlog Dump' AND user = ";

    /** A user with the grants that the manual names, and no others. */
    static TestDatabase leastPrivilege(TestDatabase database, String requirement) throws SQLException {
        String user = "u" + database.name().substring(5, 20);
        database.execute(
                "CREATE USER " + user + " IDENTIFIED BY '" + PASSWORD + "' " + requirement,
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user,
                "GRANT SELECT ON t TO " + user);
        return database.as(user, PASSWORD);
    }

    private static TestDatabase through(String scheme, TestDatabase database, String options) {
        String url = database.url().replaceFirst("mysql|mariadb", scheme).replaceFirst("\\?.*", "");
        return new TestDatabase(url + "?" + options, database.user(), database.password());
    }

    private static void assertFollows(TestDatabase owner, TestDatabase reader) throws Exception {
        try (Follower follower = new Follower(reader)) {
            Follower.Feed feed = follower.follow("t", "id");
            owner.execute("INSERT INTO t VALUES (1)");
            assertThat(feed.rows()).containsExactly("+1");
            await("it has ended", () -> follower.hasEnded(feed.transaction));
            follower.stream.check();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eitherDriverWorksWithTheLeastPrivileges(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        TestDatabase user = leastPrivilege(database, "");
        assertThat(Follower.obstacles(user, "t", "id")).isEmpty();
        assertFollows(database, through("mysql", user, "sslMode=DISABLED&allowPublicKeyRetrieval=true"));
        assertFollows(database, through("mariadb", user, "allowPublicKeyRetrieval=true"));
        assertFollows(database, through("mysql", user, "permitMysqlScheme&autoReconnect=true"));
        String inUrl = "user=" + user.user() + "&password=";
        assertFollows(database, through("mariadb", user.as("", ""), inUrl + PASSWORD));
        assertFollows(database, through("mysql", user.as("", ""), inUrl + "p%C3%A4%2Bss%2541w0rd"));
    }

    @Test
    void logsInWhenTheServersPasswordCacheIsCold() throws Exception {
        TestDatabase database = Server.MYSQL.newDatabase().execute("CREATE TABLE t (id INT)");
        TestDatabase user = leastPrivilege(database, "");
        try (Session session = Session.open(url(database))) {
            for (String options : List.of("sslMode=REQUIRED", "sslMode=DISABLED&allowPublicKeyRetrieval=true")) {
                database.execute("FLUSH PRIVILEGES");
                DumpConnection.open(url(through("mysql", user, options)), session, session.logStatus())
                        .close();
            }
            database.execute("FLUSH PRIVILEGES");
            assertRefused(session, through("mysql", user, "sslMode=DISABLED"), "allowPublicKeyRetrieval");
            assertRefused(session, through("mysql", user.as(user.user(), "wrong"), ""), "Access denied");
        }
    }

    @ParameterizedTest
    @EnumSource
    void tlsIsAsStrictAsTheUrl(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        TestDatabase user = leastPrivilege(database, "REQUIRE SSL");
        Path keys = Certificates.folder();
        String store = "&trustCertificateKeyStorePassword=" + Certificates.PASSWORD
                + "&trustCertificateKeyStoreUrl=file:" + keys;
        String pem = "&serverSslCert=" + keys;
        assertFollows(database, through("mysql", user, ""));
        assertFollows(database, through("mysql", user, "sslMode=VERIFY_IDENTITY" + store + "/server.p12"));
        assertFollows(database, through("mariadb", user, "sslMode=trust"));
        assertFollows(database, through("mariadb", user, "sslMode=verify-full" + pem + "/server.pem"));

        // The driver would refuse these first, so the binlog connection is tried alone.
        try (Session session = Session.open(url(database))) {
            assertRefused(session, through("mysql", user, "sslMode=VERIFY_CA" + store + "/client.p12"), "PKIX");
            assertRefused(session, through("mysql", user, "useSSL=true&verifyServerCertificate=true"), "PKIX");
            assertRefused(session, through("mariadb", user, "sslMode=verify-ca" + pem + "/client.pem"), "PKIX");
            assertRefused(session, through("mariadb", user, "useSsl=true"), "PKIX");
        }
        MySqlUrl.Host otherName =
                new MySqlUrl.Host("localhost", server.instance().port());
        try (Session session = Session.open(url(database), otherName)) {
            assertRefused(session, through("mariadb", user, "sslMode=verify-full" + pem + "/server.pem"), "localhost");
            MySqlUrl anyName = url(through("mariadb", user, "sslMode=verify-ca" + pem + "/server.pem"));
            DumpConnection.open(anyName, session, session.logStatus()).close();
        }

        database.execute("ALTER USER " + user.user() + " REQUIRE X509");
        String client = "sslMode=trust&keyStorePassword=" + Certificates.PASSWORD + "&keyStore=" + keys + "/client.p12";
        assertFollows(database, through("mariadb", user, client));
    }

    @Test
    void doesNotFallBackToPlainText() throws Exception {
        TestDatabase database = Server.MARIADB.other().newDatabase();
        try (Session session = Session.open(url(database))) {
            assertRefused(session, through("mysql", database, "sslMode=REQUIRED"), "does not offer it");
            assertRefused(session, through("mysql", database, "socketFactory=a.Tunnel"), "option socketFactory");
        }
    }

    private static MySqlUrl url(TestDatabase database) {
        return new MySqlUrl(new Login(database.url(), database.user(), database.password()));
    }

    private static void assertRefused(Session session, TestDatabase user, String words) {
        assertThatThrownBy(() -> DumpConnection.open(url(user), session, session.logStatus()))
                .hasMessageContaining(words)
                .hasMessageNotContaining(PASSWORD);
    }

    @ParameterizedTest
    @EnumSource
    void followersDoNotThrowEachOtherOffAndLeaveNothingBehind(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        TestDatabase user = leastPrivilege(database, "");
        try (Follower first = new Follower(user)) {
            Follower.Feed feed = first.follow("t", "id");
            assertFollows(database, user);
            assertThat(feed.rows()).containsExactly("+1");
        }
        String sessions = "SELECT 1 FROM information_schema.processlist WHERE user = '" + user.user() + "'";
        await("its sessions are gone", () -> database.text(sessions) == null);
    }

    @ParameterizedTest
    @EnumSource
    void aStreamThatIsCutInsideATransactionFailsAndNeverPassesIt(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT, a LONGBLOB)");
        TestDatabase user = leastPrivilege(database, "");
        try (Follower follower = new Follower(user)) {
            follower.catchUp();
            long before = follower.applied;
            follower.stream.subscribe(new FollowedTable(database.name(), "t", List.of("id")), onRow(() -> {
                String dump = database.text("SELECT id " + DUMPS + "'" + user.user() + "'");
                if (dump != null) {
                    database.execute("KILL " + dump);
                    await("it is gone", () -> database.text("SELECT id " + DUMPS + "'" + user.user() + "'") == null);
                }
            }));
            // More than the sockets can buffer.
            database.execute("INSERT INTO t VALUES (1, ''), (2, REPEAT('x', 20000000))");
            await("the stream fails", () -> follower.failure != null);
            assertThat(follower.failure).hasMessageContaining("Cannot read the binlog");
            assertThat(follower.applied).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aListenersFailureFreezesThePosition(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try (Follower follower = new Follower(database)) {
            follower.catchUp();
            long before = follower.applied;
            follower.stream.subscribe(new FollowedTable(database.name(), "t", List.of("id")), onRow(() -> {
                throw new SQLException("broken listener");
            }));
            database.execute("INSERT INTO t VALUES (1)", "CREATE TABLE later (id INT)");
            await("the stream fails", () -> follower.failure != null);
            assertThat(follower.failure).hasMessageContaining("broken listener");
            assertThat(follower.applied).isEqualTo(before);
        }
    }

    private static RowListener onRow(AutoCloseable action) {
        return new RowListener() {
            @Override
            public void row(Object transaction, Object[] before, Object[] after) {
                try {
                    action.close();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }

            @Override
            public void lost(String reason) {}
        };
    }

    @ParameterizedTest
    @EnumSource
    void positionsRiseThroughRotationsPurgesAndChangesOfChecksum(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            for (String statement : List.of(
                    "FLUSH BINARY LOGS",
                    "SET GLOBAL binlog_checksum = NONE",
                    "PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY",
                    "SET GLOBAL binlog_checksum = CRC32")) {
                database.execute(statement);
                follower.catchUp();
                assertFollows(database, database);
                assertThat(feed.rows()).as(statement).containsExactly("+1");
            }
            assertThat(fingerprint(follower.barrier, database)).isEqualTo(feed.subscription.fingerprint());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResetIsNoticedEvenIfTheLogGrowsToTheSameSize(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        server.resetBinlog();
        database.execute("INSERT INTO t VALUES (1)");
        try (Follower follower = new Follower(database)) {
            String before = follower.follow("t", "id").subscription.fingerprint();
            server.resetBinlog();
            database.execute("INSERT INTO t VALUES (2)");
            assertThatThrownBy(() -> follower.barrier.end(List.of())).hasMessageContaining("reset");
            assertThatThrownBy(follower.stream::check).hasMessageContaining("reset");
            try (BarrierSession fresh = Follower.log(database).database().openBarrier()) {
                assertThat(fingerprint(fresh, database)).isNotEqualTo(before);
            }
        }
    }

    static String fingerprint(BarrierSession barrier, TestDatabase database) throws SQLException {
        return barrier.end(List.of(new FollowedTable(database.name(), "t", List.of("id"))))
                .fingerprints()
                .get(0);
    }

    @ParameterizedTest
    @EnumSource
    void aUrlWithSeveralHostsLeadsToThePrimary(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        int port = server.instance().port();
        Server replica = server == Server.MYSQL ? Server.MARIADB : Server.MYSQL;
        replica.instance().administration().execute("CREATE DATABASE " + database.name());
        String hosts = "127.0.0.1:" + replica.instance().port() + ",address=(host=127.0.0.1)(port=" + port + ")";
        String url = "jdbc:mariadb:replication://" + hosts + "/" + database.name() + "?allowPublicKeyRetrieval=true";
        try (AutoCloseable readOnly = replica.changing("SET GLOBAL read_only = ON", "SET GLOBAL read_only = OFF")) {
            assertThat(Follower.log(new TestDatabase(url, database.user(), database.password()))
                            .database()
                            .identity())
                    .isEqualTo(Follower.log(database).database().identity());
        }
    }
}
