package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.feed.log.LogFeed;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which tables this process reads from the log. A guard's own lock decides, and the database's leader has the first
 * call on every free one. Another process takes a lock only after it has been free for a lease, as happens when the
 * database's leader does not have that guard.
 */
final class Election {
    private final RelayStore store;
    private final LoggedDatabase database;
    private final String process = UUID.randomUUID().toString();

    /** The stream under whose name each lock is held. */
    private final Map<LogFeed, String> held = new LinkedHashMap<>();

    private final Map<LogFeed, Long> freeSince = new HashMap<>();
    private @Nullable String identity;
    private boolean elected;

    Election(RelayStore store, LoggedDatabase database) {
        this.store = store;
        this.database = database;
    }

    List<LogFeed> lead(List<LogFeed> candidates, String stream) throws SQLException {
        Map.copyOf(held).forEach((feed, owner) -> {
            if (!candidates.contains(feed)
                    || !owner.equals(stream)
                    || !feed.guard.client().leads(Role.FEED, owner)) {
                feed.guard.client().resign(Role.FEED, owner);
                held.remove(feed);
            }
        });
        List<LogFeed> free = candidates.stream()
                .filter(feed -> !held.containsKey(feed) && isFree(feed))
                .toList();
        freeSince.keySet().retainAll(free);
        boolean stands = !held.isEmpty() || !free.isEmpty();
        if (stands || elected) {
            Duration term = stands ? candidates.get(0).guard.settings().lease() : Duration.ZERO;
            String name = identity == null ? database.identity() : identity;
            identity = name;
            elected = succeeds(() -> store.elect(name, process, term)) && stands;
        }
        for (LogFeed feed : free) {
            long now = feed.guard.lifecycle().now();
            boolean orphan = now - freeSince.computeIfAbsent(feed, first -> now)
                    > feed.guard.settings().lease().toNanos();
            boolean twin = held.keySet().stream().anyMatch(other -> name(other).equals(name(feed)));
            if ((elected || orphan)
                    && !twin
                    && succeeds(() -> feed.guard.client().lead(Role.FEED, stream))) {
                held.put(feed, stream);
            }
        }
        return List.copyOf(held.keySet());
    }

    /** The stream that has the feed's table, or had it last. */
    @Nullable
    String streamOf(LogFeed feed) {
        Lock lock = lockOf(feed);
        return held.getOrDefault(feed, lock == null ? null : lock.owner());
    }

    static @Nullable Lock lockOf(LogFeed feed) {
        Content content = feed.guard.trust().content();
        return content == null ? null : content.locks().get(Role.FEED);
    }

    static boolean isFree(LogFeed feed) {
        Lock lock = lockOf(feed);
        return lock == null || lock.term().isZero();
    }

    private static String name(LogFeed feed) {
        return feed.guard.settings().name();
    }

    /** A store that cannot be reached shows in the guards' status, and ends their locks after a lease. */
    private static boolean succeeds(BooleanSupplier call) {
        try {
            return call.getAsBoolean();
        } catch (RuntimeException e) {
            Lifecycle.LOG.log(Level.DEBUG, "The election of a change log's leader failed: " + e);
            return false;
        }
    }
}
