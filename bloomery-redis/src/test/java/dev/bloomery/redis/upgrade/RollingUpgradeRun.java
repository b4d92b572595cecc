package dev.bloomery.redis.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.guard.Guard;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A process of an earlier release and one of this checkout share a filter, a guard and a deduplicator. It needs that
 * release's jars, so {@code ./upgrade-test} runs it, and its name keeps it out of the ordinary tests.
 */
@Timeout(600)
class RollingUpgradeRun {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int SEEDED = 1000;

    private final String releaseJars = System.getProperty("release.jars", "");
    private TestDatabase database;
    private RedisServer redis;
    private long lastId = SEEDED;
    private long lastAbsent;

    @Test
    void neitherProcessSaysNoToWhatTheOtherWrote() throws Exception {
        assertThat(releaseJars)
                .as("the property release.jars, which ./upgrade-test sets")
                .isNotEmpty();
        database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE TABLE items (id bigint PRIMARY KEY)",
                        "INSERT INTO items SELECT generate_series(1, " + SEEDED + ")");
        try (RedisServer server = RedisServer.start()) {
            redis = server;
            try (Member old = new Member(true)) {
                rebuildUnderTraffic(old, old);
                try (Member today = new Member(false)) {
                    requireAllKeys(today, true);
                    share(old, today);
                    shareClaims(old, today);
                    shareClaims(today, old);

                    // Longer than it takes an unused local copy to rest.
                    Thread.sleep(4000);
                    writeAndRead(old, today);

                    old.close();
                    rebuildUnderTraffic(today, today);
                    try (Member rolledBack = new Member(true)) {
                        requireAllKeys(rolledBack, true);
                        redis.call("FLUSHALL");
                        requireNoFalseNo(today);
                        requireNoFalseNo(rolledBack);
                        rebuild(today);
                        requireAllKeys(today, false);
                        requireAllKeys(rolledBack, false);
                        share(today, rolledBack);
                    }
                }
            }
        }
        System.out.println((lastId - SEEDED) + " keys were written by one process and read by another; no false no");
    }

    private void share(Member one, Member other) throws Exception {
        rebuildUnderTraffic(one, other);
        rebuildUnderTraffic(other, one);
    }

    private void rebuild(Member rebuilder) throws Exception {
        rebuilder.ask("start-rebuild", 0);
        rebuilder.await("rebuilt", "true");
    }

    private void rebuildUnderTraffic(Member rebuilder, Member other) throws Exception {
        long first = lastId + 1;
        rebuilder.ask("start-rebuild", 0);
        do {
            writeAndRead(other, rebuilder);
            writeAndRead(rebuilder, other);
        } while (rebuilder.ask("rebuilt", 0).equals("false"));
        for (Member member : List.of(rebuilder, other)) {
            member.awaitSayingNo();
            requireKeys(member, first, true);
        }
        for (int round = 0; round < 5; round++) {
            writeAndRead(other, rebuilder);
            writeAndRead(rebuilder, other);
        }
    }

    private void writeAndRead(Member writer, Member reader) throws IOException {
        long id = ++lastId;
        assertThat(reader.ask("find", id)).as("row %d before its insert", id).isEqualTo("false");
        writer.ask("insert", id);
        assertThat(reader.ask("lookup", id)).as("key %d", id).isNotEqualTo("ABSENT");
        assertThat(reader.ask("find", id)).as("row %d", id).isEqualTo("true");
        assertThat(writer.ask("process", id)).as("order %d", id).isEqualTo("PROCESSED");
        assertThat(reader.ask("process", id)).as("order %d again", id).isEqualTo("DUPLICATE");
    }

    private void shareClaims(Member holder, Member other) throws IOException {
        long id = --lastAbsent;
        holder.ask("start-processing", id);
        assertThat(other.ask("process", id)).isEqualTo("BUSY");
        assertThat(holder.ask("finish-processing", id)).isEqualTo("PROCESSED");
        assertThat(other.ask("process", id)).isEqualTo("DUPLICATE");
    }

    /** It first waits until the member does say no, or the answers would prove nothing. */
    private void requireAllKeys(Member member, boolean orders) throws Exception {
        member.awaitSayingNo();
        requireKeys(member, 1, orders);
    }

    private void requireKeys(Member member, long first, boolean orders) throws IOException {
        for (long id = first; id <= lastId; id++) {
            assertThat(member.ask("lookup", id)).as("key %d", id).isEqualTo("MAYBE");
            assertThat(member.ask("find", id)).as("row %d", id).isEqualTo("true");
            if (orders && id > SEEDED) {
                assertThat(member.ask("process", id)).as("order %d", id).isEqualTo("DUPLICATE");
            }
        }
    }

    private void requireNoFalseNo(Member member) throws IOException {
        for (long id = 1; id <= lastId; id++) {
            assertThat(member.ask("lookup", id)).as("key %d", id).isNotEqualTo("ABSENT");
            assertThat(member.ask("find", id)).as("row %d", id).isEqualTo("true");
        }
    }

    /** This JVM's class path, with the release's jars in place of the libraries of this checkout. */
    private String releaseClassPath() {
        List<Path> todays = Stream.of(KeyType.class, Guard.class, Deduplicator.class, RedisStore.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(location -> Path.of(URI.create(location.toString())))
                .toList();
        Stream<String> others = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .filter(entry -> !todays.contains(entry))
                .map(Path::toString);
        return Stream.concat(Stream.of(releaseJars + File.separator + "*"), others)
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** A running {@link Service}. */
    private final class Member implements AutoCloseable {
        private final Process process;
        private final BufferedReader replies;
        private final PrintStream commands;

        Member(boolean release) throws IOException {
            List<String> command = new ArrayList<>(ChildJvm.command(
                    List.of(), Service.class, redis.uri(), database.url(), database.user(), database.password()));
            if (release) {
                command.set(command.indexOf("-cp") + 1, releaseClassPath());
            }
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            replies = process.inputReader(UTF_8);
            commands = new PrintStream(process.getOutputStream(), true, UTF_8);
            String folder = Path.of(releaseJars).getFileName().toString();
            assertThat(ask("origin", 0).split(", ", -1)).hasSize(4).allMatch(jar -> jar.contains(folder) == release);
        }

        String ask(String command, long id) throws IOException {
            commands.println(command + " " + id);
            String reply = replies.readLine();
            assertThat(reply).as("the reply to %s %d", command, id).isNotNull();
            return reply;
        }

        void await(String command, String reply) throws Exception {
            long began = System.nanoTime();
            while (!ask(command, --lastAbsent).equals(reply)) {
                assertThat(Duration.ofNanos(System.nanoTime() - began))
                        .as(command)
                        .isLessThan(PATIENCE);
                Thread.sleep(10);
            }
        }

        void awaitSayingNo() throws Exception {
            await("lookup", "ABSENT");
            await("local", "true");
            await("rejects", "true");
        }

        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }
}
