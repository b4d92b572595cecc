package dev.bloomery.changelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.changelog.internal.Login;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class ChangeLogTest {
    private static final String POSTGRES = "jdbc:postgresql://127.0.0.1/shop";

    @Test
    void logsAreEqualIfTheirAddressesAndCredentialsAre() {
        assertThat(ChangeLog.of(POSTGRES, "me", "a"))
                .isEqualTo(ChangeLog.of(POSTGRES, "me", "a"))
                .hasSameHashCodeAs(ChangeLog.of(POSTGRES, "me", "a"))
                .isNotEqualTo(ChangeLog.of(POSTGRES, "me", "b"))
                .isNotEqualTo(ChangeLog.of(POSTGRES, "you", "a"))
                .isNotEqualTo(ChangeLog.of(POSTGRES + "2", "me", "a"));
        assertThat(ChangeLog.of(POSTGRES)).isEqualTo(ChangeLog.of(POSTGRES, null, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/shop?user=me&password=hunter2",
                "jdbc:postgresql://127.0.0.1/shop?password=hunter2@x&sslpassword=hunter2",
                "jdbc:postgresql://127.0.0.1/shop?password=hunter2%",
                "jdbc:postgresql://127.0.0.1/shop&password=hunter2",
                "jdbc:postgresql://me:hunter2@127.0.0.1/shop",
                "jdbc:postgresql://me:hunter2?x@127.0.0.1/shop",
                "jdbc:mysql://me:hunter2@127.0.0.1/shop",
                "jdbc:mysql://(host=127.0.0.1,password=hunter2)/shop",
                "jdbc:mariadb://127.0.0.1/shop?password=hunter2",
                "jdbc:sqlserver://127.0.0.1;password=x@hunter2",
                "jdbc:oracle:thin:me/hunter2@127.0.0.1:1521:shop",
                "postgres://me:hunter2@127.0.0.1/shop"
            })
    void aPasswordInTheUrlIsNeverPrinted(String url) {
        String printed;
        try {
            ChangeLog log = ChangeLog.of(url);
            printed = log + " " + log.database();
        } catch (IllegalArgumentException e) {
            printed = trace(e);
        }
        assertThat(printed).contains("127.0.0.1").doesNotContain("hunter2");
    }

    @Test
    void aPasswordInADriversMessageIsHidden() {
        Login login = new Login(POSTGRES + "?sslpassword=open%20sesame", "me", "hunter2");
        SQLException failure = new SQLException("bad " + login.url(), "08001", new Error("hunter2, open sesame"));

        SQLException hidden = login.withoutPasswords("Cannot connect", failure);

        assertThat(trace(hidden)).contains("Cannot connect: bad jdbc").doesNotContain("hunter2", "sesame");
        assertThat(hidden.getSQLState()).isEqualTo("08001");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:aws-wrapper:postgresql://127.0.0.1/shop",
                "jdbc:p6spy:mysql://127.0.0.1/shop",
                "jdbc:sqlite:shop.db",
                "127.0.0.1:5432"
            })
    void otherUrlsAreRefused(String url) {
        assertThatThrownBy(() -> ChangeLog.of(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(url, "jdbc:postgresql:", "give the primary's own URL");
    }

    @Test
    void aPublicationsNameMustBePlain() {
        assertThatThrownBy(() -> ChangeLog.of(POSTGRES + "?bloomeryPublication=a'b"))
                .hasMessageContainingAll("a'b", "lower-case letters");
    }

    @Test
    void aMissingDriverIsNamed() throws Exception {
        assertThat(catchThrowable(() -> logWithout("postgresql-", POSTGRES)).getCause())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("Add the dependency org.postgresql:postgresql");
    }

    @Test
    void postgresNeedsNoneOfMySqlsLibraries() throws Exception {
        assertThat(logWithout("mysql|mariadb", POSTGRES)).isEqualTo(POSTGRES);
    }

    private static String logWithout(String jars, String url) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!new File(entry).getName().matches("(" + jars + ").*\\.jar")) {
                path.add(new File(entry).toURI().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            return loader.loadClass(ChangeLog.class.getName())
                    .getMethod("of", String.class)
                    .invoke(null, url)
                    .toString();
        }
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
