package dev.bloomery.bench.dedup;

import dev.bloomery.redis.dedup.RedisDedupStore;
import dev.bloomery.testkit.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Redis server, with the usual recipe and Bloomery's store on it. */
final class PlainRedis implements AutoCloseable {
    private static final SetArgs NX_EX = SetArgs.Builder.nx().ex(Messages.WINDOW);
    private static final SetArgs CLAIM = SetArgs.Builder.nx().ex(30);
    private static final SetArgs DONE = SetArgs.Builder.ex(Messages.WINDOW);

    private final RedisServer server = RedisServer.start();
    private final RedisClient client = RedisClient.create(server.uri());
    private final StatefulRedisConnection<String, String> connection = client.connect();
    final RedisDedupStore store = RedisDedupStore.connect(server.uri());

    PlainRedis() throws IOException {}

    /** The usual recipe, which loses a message if its consumer dies: {@code SET NX} alone. */
    void setNx(List<String> keys) {
        set(keys, "1", NX_EX);
    }

    /** The safe recipe: {@code SET NX} to claim, and {@code SET} when the work is done. */
    void claimThenSet(List<String> keys) {
        set(keys, "0", CLAIM);
        set(keys, "1", DONE);
    }

    /** Sends a command for each key, without waiting between them. */
    private void set(List<String> keys, String value, SetArgs options) {
        List<CompletableFuture<String>> replies = keys.stream()
                .map(key -> connection.async().set(key, value, options).toCompletableFuture())
                .toList();
        replies.forEach(CompletableFuture::join);
    }

    /** The processor time that Redis has used. */
    double cpuMicros() {
        Matcher seconds = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)")
                .matcher(connection.sync().info("cpu"));
        return 1e6
                * seconds.results()
                        .mapToDouble(found -> Double.parseDouble(found.group(1)))
                        .sum();
    }

    long usedMemory() {
        return info("memory", "used_memory:");
    }

    long scriptCalls() {
        return info("commandstats", "cmdstat_evalsha:calls=");
    }

    private long info(String section, String label) {
        Matcher number =
                Pattern.compile(label + "(\\d+)").matcher(connection.sync().info(section));
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }

    @Override
    public void close() {
        store.close();
        client.shutdown();
        server.close();
    }
}
