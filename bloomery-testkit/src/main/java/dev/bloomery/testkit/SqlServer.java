package dev.bloomery.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A real SQL server that starts when it is first asked for a database, serves every test in the JVM, and stops when
 * the JVM exits. It asks for a password, and keeps a change log. It never waits for the disk, so its commits survive
 * the end of its process, but not of the machine.
 */
public enum SqlServer {
    POSTGRESQL("postgresql", "", "postgres", "INT", "QUIT") {
        @Override
        List<String> install(ServerProcess server) throws IOException {
            Path folder = server.folder();
            Path passwordFile = Files.writeString(folder.resolve("password"), PASSWORD);
            List<String> asOwner = new ArrayList<>();
            if (isRoot()) {
                // PostgreSQL refuses to run as root. setpriv replaces itself, so the child's id is the server's.
                server.run(List.of("chown", "-R", NOBODY + ":" + NOBODY, folder.toString()));
                asOwner.add(Programs.find("setpriv").toString());
                asOwner.addAll(List.of("--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
            }
            Path initdb = Programs.initdb();

            List<String> init = new ArrayList<>(asOwner);
            init.addAll(List.of(initdb.toString(), "-D", "data", "-U", USER, "--pwfile=" + passwordFile));
            // SCRAM costs every connection many milliseconds, so only the roles that tests create use it.
            init.addAll(List.of("--auth=md5", "--encoding=UTF8", "--locale=C", "--no-sync"));
            server.run(init);

            List<String> serve = new ArrayList<>(asOwner);
            serve.addAll(List.of(initdb.resolveSibling("postgres").toString(), "-D", "data", "-F", "-k", ""));
            serve.addAll(List.of("-h", ServerProcess.HOST, "-p", Integer.toString(server.port())));
            serve.addAll(List.of("--wal_level=logical", "--max_wal_senders=40", "--max_replication_slots=40"));
            serve.add("--password_encryption=scram-sha-256");
            return serve;
        }
    },

    MARIADB("mariadb", "", "mysql", "TERM", "KILL") {
        @Override
        List<String> install(ServerProcess server) throws IOException {
            List<String> init = command(Programs.find("mariadb-install-db"), server);
            init.addAll(List.of("--innodb-log-file-size=16M", "--skip-test-db"));
            server.run(init);

            List<String> serve = serving(Programs.find("mariadbd"), server);
            serve.addAll(List.of("--innodb-log-file-size=16M", "--binlog-format=ROW"));
            return serve;
        }
    },

    /** Reached through Connector/J. Its URLs have options, so add more with {@link TestDatabase#with}. */
    MYSQL("mysql", "?sslMode=DISABLED&allowPublicKeyRetrieval=true", "mysql", "TERM", "KILL") {
        @Override
        List<String> install(ServerProcess server) throws IOException {
            List<String> small = List.of("--innodb-redo-log-capacity=32M", "--innodb-use-native-aio=OFF");
            List<String> init = command(Programs.mysqld(), server);
            init.addAll(small);
            init.add("--initialize-insecure");
            server.run(init);

            List<String> serve = serving(Programs.mysqld(), server);
            serve.addAll(small);
            // The X protocol would open a second port, on every interface.
            serve.add("--mysqlx=OFF");
            return serve;
        }
    };

    static final String USER = "bloomery";
    static final String PASSWORD = "pw" + UUID.randomUUID();
    private static final String NOBODY = "65534";

    private final String scheme;
    private final String urlOptions;
    final String firstDatabase;
    final String stopSignal;
    final String crashSignal;

    // An enum constant is the one shared server of its kind in this JVM.
    @SuppressWarnings("ImmutableEnumChecker")
    private @Nullable SqlInstance shared;

    SqlServer(String scheme, String urlOptions, String firstDatabase, String stopSignal, String crashSignal) {
        this.scheme = scheme;
        this.urlOptions = urlOptions;
        this.firstDatabase = firstDatabase;
        this.stopSignal = stopSignal;
        this.crashSignal = crashSignal;
    }

    /** Creates an empty database on the shared server, starting it first if need be. */
    public TestDatabase newDatabase() throws SQLException {
        return shared().newDatabase();
    }

    /** The server that all tests in this JVM share. Do not stop it, or change its global settings. */
    public synchronized SqlInstance shared() {
        if (shared == null) {
            try {
                shared = startPrivate();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /**
     * Starts a server for the caller alone, who closes it. The options go last on its command line, so they override
     * the usual ones: {@code --wal_level=replica}, {@code --binlog-row-image=MINIMAL}.
     */
    public SqlInstance startPrivate(String... options) throws IOException {
        ServerProcess process = new ServerProcess(scheme, crashSignal);
        SqlInstance instance = new SqlInstance(this, process, install(process));
        instance.start(options);
        return instance;
    }

    /** Creates the server's files, and returns the command that serves them. */
    abstract List<String> install(ServerProcess server) throws IOException;

    String url(int port, String database) {
        return "jdbc:%s://%s:%s/%s%s".formatted(scheme, ServerProcess.HOST, port, database, urlOptions);
    }

    /** A program of MySQL or MariaDB, with the options that both installing and serving need. */
    private static List<String> command(Path program, ServerProcess server) {
        return new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + server.folder().resolve("data"),
                "--tmpdir=" + server.folder(),
                "--skip-name-resolve",
                "--innodb-doublewrite=OFF",
                "--innodb-flush-method=nosync",
                "--innodb-flush-log-at-trx-commit=2"));
    }

    private static List<String> serving(Path program, ServerProcess server) throws IOException {
        // The file runs at every start, and stays out of the binlog.
        String account = "'%s'@'%s'".formatted(USER, ServerProcess.HOST);
        Path grants = Files.write(
                server.folder().resolve("grants.sql"),
                List.of(
                        "SET sql_log_bin = 0;",
                        "CREATE USER IF NOT EXISTS " + account + " IDENTIFIED BY '" + PASSWORD + "';",
                        "GRANT ALL ON *.* TO " + account + " WITH GRANT OPTION;"));
        List<String> serve = command(program, server);
        if (isRoot()) {
            // Not for MariaDB's install script, which would hand the system's PAM folder to that user as well.
            serve.add("--user=root");
        }
        serve.addAll(List.of("--bind-address=" + ServerProcess.HOST, "--port=" + server.port()));
        serve.addAll(List.of("--socket=socket", "--init-file=" + grants, "--character-set-server=utf8mb4"));
        serve.addAll(List.of("--log-bin=binlog", "--sync-binlog=0", "--server-id=" + server.port()));
        return serve;
    }

    private static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }
}
