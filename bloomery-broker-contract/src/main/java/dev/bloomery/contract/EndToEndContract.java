package dev.bloomery.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two consumer processes with a ledger in PostgreSQL, through resent messages, failures, rebalances and a kill. */
public abstract class EndToEndContract {
    private static final int KEYS = 1000;

    private final Random random = new Random(1);
    private int sent;

    /** A topic of four queues, with retries to spare. */
    protected abstract Subscription subscribe() throws Exception;

    protected abstract String address();

    /** Runs a class that builds a {@link Worker} from the arguments. The first of them is "first" or "second". */
    protected abstract List<String> command(String... arguments) throws IOException;

    @Test
    void everyKeyHasExactlyOneEffect(@TempDir Path folder) throws Exception {
        TestDatabase database =
                SqlServer.POSTGRESQL.newDatabase().execute("CREATE TABLE effects (id text, worker text)");
        List<Process> workers = new ArrayList<>();
        Path log = Files.createFile(folder.resolve("log"));
        try (RedisServer redis = RedisServer.start();
                Subscription topic = subscribe();
                Connection observer = database.connect()) {
            for (String name : List.of("first", "second")) {
                workers.add(new ProcessBuilder(command(
                                name,
                                address(),
                                topic.scope(),
                                folder.toString(),
                                redis.uri(),
                                database.url(),
                                database.user(),
                                database.password()))
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                        .start());
                // A trickle goes on until a rebalance has given this worker some.
                Await.until(() -> {
                    assertThat(workers).allMatch(Process::isAlive);
                    send(topic, Math.min(KEYS / 4 * workers.size(), sent + 1));
                    Thread.sleep(200);
                    return count(observer, "DISTINCT worker") == workers.size();
                });
            }
            send(topic, sent + KEYS / 10);
            Path hang = Files.createFile(folder.resolve("hang-first"));
            Await.until(() -> {
                send(topic, Math.min(KEYS, sent + 2));
                return !Files.exists(hang);
            });
            workers.get(0).destroyForcibly().waitFor();
            assertThat(count(observer, "*")).as("effects at the kill").isLessThan(sent);

            send(topic, KEYS);
            Await.until(() -> count(observer, "DISTINCT id") == KEYS && topic.isDrained());
            assertThat(count(observer, "*")).isEqualTo(KEYS);
            assertThat(topic.deadLetters()).isZero();
            assertThat(Files.readString(log)).contains("a planned failure");
        } catch (AssertionError failure) {
            System.out.print(Files.readString(log));
            throw failure;
        } finally {
            for (Process worker : workers) {
                worker.destroyForcibly().waitFor();
            }
        }
    }

    /** Sends keys up to that number, and some again: at once, or long after the first. */
    private void send(Subscription topic, int upTo) throws Exception {
        for (; sent < upTo; sent++) {
            sendKey(topic, sent);
            if (sent % 5 == 0) {
                sendKey(topic, sent % 10 == 0 ? sent : random.nextInt(sent));
            }
        }
    }

    private static void sendKey(Subscription topic, int number) throws Exception {
        topic.send("order-" + number, "order-" + number);
    }

    private static long count(Connection observer, String what) throws SQLException {
        try (Statement statement = observer.createStatement();
                ResultSet row = statement.executeQuery("SELECT count(" + what + ") FROM effects")) {
            row.next();
            return row.getLong(1);
        }
    }
}
