package dev.bloomery.redis.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Finds out at start-up what a server or proxy lets scripts do. It writes nothing. */
record ServerCheck(RedisClusterAsyncCommands<byte[], byte[]> redis) {
    private static final Script SCRIPT = Script.of(ServerCheck.class, "server-check.lua");

    /** Two names in different slots. */
    private static final String KEY = "bloomery:{a}:check";

    private static final String OTHER_KEY = "bloomery:{b}:check";

    /**
     * Throws {@link IllegalStateException} if the scripts could never work here, and Lettuce's exception if the server
     * cannot tell now.
     */
    void requireScripts() {
        List<Object> missing;
        try {
            missing = runWithAnyKeys();
        } catch (RedisCommandExecutionException e) {
            if (Stream.of("LOADING", "BUSY", "CLUSTERDOWN", "MASTERDOWN", "NOAUTH")
                    .anyMatch(String.valueOf(e.getMessage())::startsWith)) {
                throw e;
            }
            throw refusal("it refuses EVAL", String.valueOf(e.getMessage()));
        }
        if (!missing.isEmpty()) {
            throw refusal("its scripts may not call " + Script.text(missing.get(0)), Script.text(missing.get(1)));
        }
    }

    /** An ACL may forbid the key, and a proxy may need one to choose a shard. */
    private List<Object> runWithAnyKeys() {
        try {
            return run();
        } catch (RedisCommandExecutionException e) {
            return run(KEY);
        }
    }

    /** Whether the keys of a script must share a slot, as behind the proxy of a sharded service. */
    boolean needsOneSlot() {
        try {
            run(KEY, OTHER_KEY);
            return false;
        } catch (RedisCommandExecutionException e) {
            return !String.valueOf(e.getMessage()).startsWith("NOPERM");
        }
    }

    private List<Object> run(String... keys) {
        byte[][] names = Stream.of(keys).map(key -> key.getBytes(UTF_8)).toArray(byte[][]::new);
        return LettuceFutures.awaitOrCancel(
                redis.eval(SCRIPT.source(), ScriptOutputType.MULTI, names),
                Endpoint.HANDSHAKE.toSeconds(),
                TimeUnit.SECONDS);
    }

    private static IllegalStateException refusal(String what, String reply) {
        return new IllegalStateException("cannot use this Redis: " + what + " (" + reply + "). Bloomery's scripts need"
                + " INFO to notice lost writes, and TIME for expiry. Give the ACL user +@scripting +info +time, or use"
                + " a Redis that allows these commands in scripts");
    }
}
