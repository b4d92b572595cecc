package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.Login;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC URL, taken apart as its driver does. The binlog connection needs its host, credentials and TLS options. JDBC
 * connections go to one host at a time, so that no driver moves them to another server unnoticed.
 */
final class MySqlUrl {
    /** For connecting, and for each answer. */
    static final int TIMEOUT_MILLIS = 10_000;

    private static final String CONNECTOR_J = "com.mysql.cj.jdbc.Driver";
    private static final String MARIADB_DRIVER = "org.mariadb.jdbc.Driver";
    private static final int DEFAULT_PORT = 3306;

    private static final Pattern URL = Pattern.compile(
            "(?s)jdbc:(?:mysql|mariadb):(?:[a-z-]+:)?//(?:([^:@/?]*)(?::([^@/?]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern ONE_HOST = Pattern.compile("(?:\\([^)]*\\)|[^,(])+");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([^\\]]+)]|([^:\\[\\]]*))(?::(\\d{1,5}))?");
    private static final Pattern HOST_OPTION = Pattern.compile("(\\w+)\\s*=\\s*([^,()]*)(?=[,)])");

    /** These replace the URL's own. A connection that reopened itself could be one to a restarted server. */
    private static final Map<String, String> FIXED_OPTIONS = Map.of(
            "autoReconnect", "false",
            "autoReconnectForPools", "false",
            "pool", "false",
            "createDatabaseIfNotExist", "false",
            "connectTimeout", Integer.toString(TIMEOUT_MILLIS),
            "socketTimeout", Integer.toString(TIMEOUT_MILLIS));

    record Host(String name, int port) {
        @Override
        public String toString() {
            return (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
        }
    }

    private final Login login;
    private final Driver driver;
    private final List<Host> hosts = new ArrayList<>();
    private final String database;

    /** As they are written in the URL. Those inside a host's brackets count for all hosts. */
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    MySqlUrl(Login login) {
        this.login = login;
        Matcher parts = URL.matcher(login.url());
        if (!parts.matches()) {
            throw malformed();
        }
        database = parts.group(4) == null ? "" : parts.group(4);
        for (String option : (parts.group(5) == null ? "" : parts.group(5)).split("&", -1)) {
            String[] pair = option.split("=", 2);
            if (!pair[0].isBlank()) {
                options.put(pair[0].strip(), pair.length == 2 ? pair[1] : "");
            }
        }
        if (parts.group(1) != null) {
            options.put("user", parts.group(1));
            options.put("password", parts.group(2) == null ? "" : parts.group(2));
        }
        ONE_HOST.matcher(parts.group(3))
                .results()
                .forEach(host -> hosts.add(host(host.group().strip())));
        if (hosts.isEmpty()) {
            hosts.add(new Host("localhost", DEFAULT_PORT));
        }
        // Credentials that were given beside the URL come first.
        if (login.user() != null) {
            options.remove("user");
        }
        if (login.password() != null) {
            options.remove("password");
        }
        FIXED_OPTIONS.keySet().forEach(options::remove);
        options.putAll(FIXED_OPTIONS);
        boolean forMariaDb = login.scheme().equals("mariadb")
                || (isPresent(MARIADB_DRIVER) && (options.containsKey("permitMysqlScheme") || !isPresent(CONNECTOR_J)));
        driver = forMariaDb
                ? login.driver(MARIADB_DRIVER, "org.mariadb.jdbc:mariadb-java-client")
                : login.driver(CONNECTOR_J, "com.mysql:mysql-connector-j");
    }

    List<Host> hosts() {
        return hosts;
    }

    boolean usesConnectorJ() {
        return driver.getClass().getName().equals(CONNECTOR_J);
    }

    /** The value of the first of these options that is set. */
    @Nullable
    String option(String... names) {
        for (String name : names) {
            String value = options.get(name);
            if (value != null) {
                // Only Connector/J decodes its URL.
                return usesConnectorJ() ? URLDecoder.decode(value, StandardCharsets.UTF_8) : value;
            }
        }
        return null;
    }

    /** Whether the option is set to anything that does not mean "no". */
    boolean isOn(String name) {
        String value = option(name);
        return value != null && !value.matches("(?i)false|no|0");
    }

    String user() {
        String user = login.user() != null ? login.user() : option("user");
        return user == null ? "" : user;
    }

    String password() {
        String password = login.password() != null ? login.password() : option("password");
        return password == null ? "" : password;
    }

    Connection connect(Host host) throws SQLException {
        StringJoiner address = new StringJoiner(
                "&", (usesConnectorJ() ? "jdbc:mysql://" : "jdbc:mariadb://") + host + "/" + database + "?", "");
        options.forEach((name, value) -> address.add(name + "=" + value));
        return login.connect(driver, address.toString(), new Properties());
    }

    SQLException failure(String doing, Exception cause) {
        return login.withoutPasswords(doing, cause);
    }

    private Host host(String text) {
        if (text.contains("(")) {
            HOST_OPTION
                    .matcher(text)
                    .results()
                    .forEach(option ->
                            options.put(option.group(1), option.group(2).strip()));
            String name = options.remove("host");
            String port = options.remove("port");
            options.remove("type");
            return host("[" + (name == null ? "localhost" : name.replaceAll("[\\[\\]]", "")) + "]"
                    + (port == null ? "" : ":" + port));
        }
        Matcher parts = HOST_AND_PORT.matcher(text);
        if (!parts.matches()) {
            throw malformed();
        }
        String name = parts.group(1) != null ? parts.group(1) : parts.group(2);
        return new Host(
                name.isEmpty() ? "localhost" : name,
                parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3)));
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("Cannot find the host and port in " + login + ". Write the URL as jdbc:"
                + login.scheme() + "://HOST:PORT/DATABASE?OPTIONS.");
    }

    private static boolean isPresent(String className) {
        return MySqlUrl.class.getClassLoader().getResource(className.replace('.', '/') + ".class") != null;
    }

    @Override
    public String toString() {
        return login.toString();
    }
}
