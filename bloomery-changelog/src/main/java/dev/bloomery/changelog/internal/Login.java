package dev.bloomery.changelog.internal;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JDBC URL and its credentials. It keeps the passwords out of everything that may be printed. */
public record Login(
        String url, @Nullable String user, @Nullable String password) {
    private static final Pattern SCHEME = Pattern.compile("jdbc:([a-z0-9+-]+):");

    /** {@code //user:password@}, which a host and port are not. The password may hold any character. */
    private static final Pattern USER_INFO =
            Pattern.compile("//[^/:@?;(\\[]*:(?!\\d+(?:[/?,;]|$))([^@]*(?:@[^?@]*)*)@");

    /** A password among the options, before the host, or in MySQL's {@code (host=h,password=p)}. */
    private static final List<Pattern> SECRETS = List.of(
            Pattern.compile("(?i)[?&;][\\w.-]*(?:password|pwd|secret|token)\\w*=([^&]+)"),
            USER_INFO,
            Pattern.compile("(?i)[(,]\\s*password\\d?\\s*=([^,)]+)"));

    public Login {
        url = url.strip();
        user = user == null || user.isEmpty() ? null : user;
        password = password == null || password.isEmpty() ? null : password;
    }

    /** The word after {@code jdbc:}, or an empty string. */
    public String scheme() {
        Matcher scheme = SCHEME.matcher(url);
        return scheme.lookingAt() ? scheme.group(1) : "";
    }

    /**
     * Loads a driver by its name, since {@code DriverManager} does not find the drivers inside some application jars.
     *
     * @param artifact the driver's Maven coordinates, for the error
     */
    public Driver driver(String className, String artifact) {
        try {
            return Class.forName(className)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "The JDBC driver for " + this + " is not on the class path. Add the dependency " + artifact + ".",
                    e);
        }
    }

    /** Connects to {@code address}, which is the URL or a form of it, and adds the credentials to the options. */
    public Connection connect(Driver driver, String address, Properties options) throws SQLException {
        if (user != null) {
            options.setProperty("user", user);
        }
        if (password != null) {
            options.setProperty("password", password);
        }
        Connection connection;
        try {
            connection = driver.connect(address, options);
        } catch (SQLException | RuntimeException e) {
            throw withoutPasswords("Cannot connect to " + this, e);
        }
        if (connection == null) {
            throw new SQLException("The driver does not accept the URL " + this + ". Check its form.", "08001");
        }
        return connection;
    }

    /** Wraps a driver's failure. The cause is kept only if none of its messages holds a password. */
    public SQLException withoutPasswords(String doing, Exception failure) {
        boolean clean = true;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            clean &= hide(cause.toString()).equals(cause.toString());
        }
        String message = doing + ": " + hide(failure.getMessage() == null ? failure.toString() : failure.getMessage());
        return failure instanceof SQLException sql
                ? new SQLException(message, sql.getSQLState(), sql.getErrorCode(), clean ? failure : null)
                : new SQLException(message, clean ? failure : null);
    }

    /** Replaces every password in a text. */
    public String hide(String text) {
        List<String> secrets = new ArrayList<>();
        if (password != null) {
            secrets.add(password);
        }
        for (Pattern pattern : SECRETS) {
            pattern.matcher(url).results().forEach(found -> {
                secrets.add(found.group(1));
                secrets.add(decoded(found.group(1)));
            });
        }
        secrets.removeIf(String::isEmpty);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        return text;
    }

    private static String decoded(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return value;
        }
    }

    /** The URL without its credentials and options. */
    @Override
    public String toString() {
        return USER_INFO
                .matcher(url)
                .replaceFirst("//")
                .replaceFirst("(?s)[?;&].*", "")
                .replaceFirst("(//|:thin:)[^(]*@", "$1")
                .replaceAll("(?i)(password\\d?\\s*=)[^,)]*", "$1***");
    }
}
