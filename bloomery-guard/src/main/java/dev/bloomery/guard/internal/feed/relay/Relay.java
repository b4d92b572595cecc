package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.feed.log.Distribution;
import dev.bloomery.guard.internal.feed.log.LogFeed;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The distribution of a change log through a shared store. */
public final class Relay implements Distribution {
    /** What all processes of a guard must agree on, besides the rest of its settings. */
    public static final String SETTINGS = "follows the change log, format " + EntryCodec.FORMAT;

    private static final int TRANSFERS_AT_ONCE = 4;

    private final RelayStore store;
    private final Ticker ticker;
    private final Election election;
    private final Map<String, RelayReader> readers = new ConcurrentHashMap<>();
    private final TaskQueue transfers = new TaskQueue("snapshot", TRANSFERS_AT_ONCE, Lifecycle.LOG);

    public Relay(RelayStore store, LoggedDatabase database, Ticker ticker) {
        this.store = store;
        this.ticker = ticker;
        this.election = new Election(store, database);
    }

    @Override
    public String keyOf(GuardContext guard) {
        return guard.settings().name();
    }

    @Override
    public void join(LogFeed feed, Runnable reconsider) {
        Replica replica = new Replica(feed, store, transfers);
        feed.guard.client().onReading(() -> {
            replica.wakeIfNeeded();
            Lock lock = Election.lockOf(feed);
            if (lock == null || lock.term().isZero() || !feed.isBoundTo(lock.owner())) {
                reconsider.run();
            }
        });
    }

    @Override
    public List<LogFeed> lead(List<LogFeed> candidates, String stream) throws SQLException {
        return election.lead(candidates, stream);
    }

    @Override
    public void route(List<LogFeed> feeds, String own) {
        Set<String> used = new HashSet<>();
        for (LogFeed feed : feeds) {
            String stream = election.streamOf(feed);
            if (stream == null) {
                feed.bind(null);
                continue;
            }
            boolean known = readers.containsKey(stream);
            RelayReader reader =
                    readers.computeIfAbsent(stream, first -> new RelayReader(store, stream, stream.equals(own)));
            feed.bind(reader.applier);
            used.add(stream);
            if (!known) {
                reader.wake();
            }
        }
        readers.forEach((stream, reader) -> {
            if (!used.contains(stream)) {
                readers.remove(stream);
                reader.close();
            }
        });
    }

    @Override
    public Sink sink(String stream) {
        return new RelayWriter(store, stream, ticker, () -> {
            RelayReader reader = readers.get(stream);
            if (reader != null && reader.applier.isAwaited()) {
                reader.wake();
            }
        });
    }

    @Override
    public Duration handover(Settings settings) {
        return settings.lease();
    }
}
