package dev.bloomery.redis;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Arguments;
import dev.bloomery.redis.internal.filter.FilterDirectory;
import dev.bloomery.redis.internal.filter.KeyNames;
import dev.bloomery.redis.internal.filter.Poller;
import dev.bloomery.redis.internal.link.Endpoint;
import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.redis.internal.link.LinkOwner;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A connection to Redis or Valkey, 6.2 or newer, which any number of filters and threads share.
 *
 * <pre>{@code
 * try (RedisStore redis = RedisStore.connect("redis://localhost:6379")) {
 *     RedisFilter<String> seen = redis.filter("seen", KeyType.strings()).openUnfilled();
 *     seen.push(filled);    // until then, and whenever Redis has lost keys, lookups give UNKNOWN
 *     seen.put("ada");
 *     seen.lookup("bob");   // ABSENT, MAYBE or UNKNOWN
 * }
 * }</pre>
 *
 * <p>The timeout, 2 seconds unless given, is how long Redis may take over one command. The factory methods throw {@link
 * RedisUnavailableException} if they cannot connect. After that, the store reconnects by itself. They throw
 * {@link IllegalStateException} for a Redis whose scripts may not call {@code INFO} or {@code TIME}.
 */
@SuppressWarnings("exports") // The superclass adds no member to the API.
public final class RedisStore extends LinkOwner implements AutoCloseable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(2);

    private final Link link;
    private final Poller poller;
    private final Set<RedisFilter<?>> filters = ConcurrentHashMap.newKeySet();

    private RedisStore(Link link) {
        super(link);
        this.link = link;
        this.poller = new Poller(link);
    }

    /**
     * Connects to a server, to the cluster that it belongs to, or through Sentinel.
     *
     * @param uri {@code redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]}, {@code rediss://...} for TLS, or {@code
     *     redis-sentinel://HOST:PORT,HOST:PORT#GROUP}
     */
    public static RedisStore connect(String uri) {
        return connect(uri, DEFAULT_TIMEOUT);
    }

    /** As {@link #connect(String)}, with a timeout. */
    public static RedisStore connect(String uri, Duration timeout) {
        return new RedisStore(Link.to(uri, requireTimeout(timeout)));
    }

    /** Opens a connection with the application's client, which must have been created with a URI. */
    public static RedisStore using(RedisClient client) {
        return using(client, DEFAULT_TIMEOUT);
    }

    /** As {@link #using(RedisClient)}, with a timeout. */
    public static RedisStore using(RedisClient client, Duration timeout) {
        return new RedisStore(new Link(Endpoint.of(client, false), requireTimeout(timeout)));
    }

    /** Opens a connection with the application's cluster client. */
    public static RedisStore using(RedisClusterClient client) {
        return using(client, DEFAULT_TIMEOUT);
    }

    /** As {@link #using(RedisClusterClient)}, with a timeout. */
    public static RedisStore using(RedisClusterClient client, Duration timeout) {
        return new RedisStore(new Link(Endpoint.of(client, false), requireTimeout(timeout)));
    }

    private static Duration requireTimeout(Duration timeout) {
        return Arguments.within("timeout", timeout, Duration.ofMillis(1), Duration.ofHours(1));
    }

    /**
     * Starts to open a filter.
     *
     * @param name any text of 1 to 200 characters
     */
    public <T> RedisFilterBuilder<T> filter(String name, KeyType<T> keyType) {
        return new RedisFilterBuilder<>(this, new KeyNames(name), keyType);
    }

    /** The {@link KeyType#id} that a filter must be opened with, or nothing if there is no such filter. */
    public Optional<String> keyTypeId(String name) {
        return new FilterDirectory(poller).keyTypeId(name);
    }

    /**
     * The names of all filters in Redis, in order, each with its status as its record shows it. The filters of guards are
     * among them. It scans all keys of the database, so do not call it for each request.
     *
     * @throws RedisUnavailableException if Redis fails
     */
    public SortedMap<String, FilterStatus> filters() {
        return Collections.unmodifiableSortedMap(new FilterDirectory(poller).list());
    }

    /**
     * As {@link RedisFilter#delete}, for a filter of any key type, which need not be open.
     *
     * @return false if there is no such filter
     * @throws RedisUnavailableException if Redis fails; the call can be repeated
     */
    public boolean delete(String name) {
        return new FilterDirectory(poller).delete(name);
    }

    Poller poller() {
        return poller;
    }

    Set<RedisFilter<?>> openFilters() {
        return filters;
    }

    /** Closes the filters and the connection. An application's own client stays open. */
    @Override
    public void close() {
        filters.forEach(RedisFilter::close);
        link.close();
    }
}
