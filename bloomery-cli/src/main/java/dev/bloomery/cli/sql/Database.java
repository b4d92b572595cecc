package dev.bloomery.cli.sql;

import dev.bloomery.guard.ConnectionSource;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Connections to the database that {@code --jdbc} names. */
public final class Database {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final String CONNECT_SECONDS = "10";

    /** This driver logs a URL that it cannot parse. The field keeps the logger, and so its level, alive. */
    private static final Logger POSTGRES_LOG = Logger.getLogger("org.postgresql");

    private Database() {}

    /** On these connections the database itself refuses every write. */
    public static ConnectionSource readOnly(String url, Credentials credentials) throws IOException {
        return at(url, credentials, true);
    }

    public static ConnectionSource writable(String url, Credentials credentials) throws IOException {
        return at(url, credentials, false);
    }

    private static ConnectionSource at(String url, Credentials credentials, boolean readOnly) throws IOException {
        Path file = file(url);
        if (file != null) {
            return sqlite(file, readOnly);
        }
        if (!url.matches("(?s)jdbc:(postgresql|mysql|mariadb):.*")) {
            throw new IllegalArgumentException("--jdbc takes a URL such as jdbc:sqlite:FILE,"
                    + " jdbc:postgresql://HOST/DATABASE, jdbc:mysql://HOST/DATABASE or jdbc:mariadb://HOST/DATABASE");
        }
        // The drivers would take NAME:PASSWORD for a host and port, and print pieces of it.
        if (url.matches("(?s)[^?]*@.*") || url.matches("(?s)[^?]*//[^/?\\[]*:(?!\\d+([/?,]|$)).*@.*")) {
            throw new IllegalArgumentException(
                    "a JDBC URL cannot hold NAME:PASSWORD@; use --user and the variable BLOOMERY_DB_PASSWORD");
        }
        return url.startsWith("jdbc:postgresql:")
                ? postgres(url, credentials, readOnly)
                : mysql(url, credentials, readOnly);
    }

    /** The file that a SQLite URL names; null for any other URL. */
    public static @Nullable Path file(String url) throws IOException {
        return url.startsWith(SQLITE) ? existingFile(url.substring(SQLITE.length())) : null;
    }

    public static ConnectionSource sqlite(Path file, boolean readOnly) {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        return () -> config.createConnection(SQLITE + file.toUri());
    }

    /** The URL's settings are dropped, since some of them, such as the journal mode, change the file. */
    private static Path existingFile(String address) throws IOException {
        String name = address.replaceFirst("(?s)\\?.*", "");
        if (name.startsWith("file:")) {
            name = URI.create(name.substring("file:".length()).replace(" ", "%20"))
                    .getPath();
        }
        if (name == null || name.isEmpty() || name.equals(":memory:")) {
            throw new IllegalArgumentException(
                    "an in-memory database is empty; name a file, as in jdbc:sqlite:shop.db");
        }
        if (!Files.isRegularFile(Path.of(name))) {
            throw new NoSuchFileException(name);
        }
        return Path.of(name);
    }

    private static ConnectionSource postgres(String url, Credentials credentials, boolean readOnly) {
        POSTGRES_LOG.setLevel(Level.OFF);
        Properties properties = credentials.properties();
        properties.setProperty("ApplicationName", "bloomery");
        properties.setProperty("loginTimeout", CONNECT_SECONDS);
        return () -> {
            // Each transaction is read-only, not the session, which a pooler would hand on to other clients.
            Connection connection = connect(url, properties);
            connection.setAutoCommit(false);
            connection.setReadOnly(readOnly);
            return connection;
        };
    }

    private static ConnectionSource mysql(String url, Credentials credentials, boolean readOnly) {
        Properties properties = credentials.properties();
        properties.setProperty("connectTimeout", CONNECT_SECONDS + "000");
        properties.setProperty("allowLocalInfile", "false");
        properties.setProperty("tinyInt1isBit", "false");
        String forDriver = forDriver(url);
        return () -> {
            Connection connection = connect(forDriver, properties);
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET SESSION TRANSACTION " + (readOnly ? "READ ONLY" : "READ WRITE"));
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
            return connection;
        };
    }

    /** MySQL is reached through MariaDB's driver, which must not create the database. */
    static String forDriver(String url) {
        return url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:")
                .replaceAll("(?i)([?&])createDatabaseIfNotExist(=[^&]*)?", "$1");
    }

    static Connection connect(String url, Properties properties) throws SQLException {
        try {
            return DriverManager.getConnection(url, properties);
        } catch (SQLException | RuntimeException e) {
            String reason = String.valueOf(e.getMessage());
            String hint = reason.contains("RSA public key")
                    ? "; add ?sslMode=verify-full to the URL, or on a trusted network ?allowPublicKeyRetrieval=true"
                    : "";
            throw new SQLException("cannot connect: " + reason + hint, e);
        }
    }
}
