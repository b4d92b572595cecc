package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.feed.log.Distribution;
import dev.bloomery.guard.internal.feed.log.LogEntry;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/** Appends one stream's entries to its relay log, and keeps that short. */
final class RelayWriter implements Distribution.Sink {
    /** A process that falls further behind than either limit fetches a snapshot. */
    private static final Duration KEEP_TIME = Duration.ofSeconds(10);

    private static final long KEEP_BYTES = 32 << 20;
    /** The stream waits meanwhile, and with it the database's log. */
    private static final Duration RETRY_TIME = Duration.ofSeconds(3);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    private record Kept(long time, int bytes) {}

    private final RelayStore store;
    private final String stream;
    private final Ticker ticker;
    private final Runnable onAppend;
    private final Deque<Kept> kept = new ArrayDeque<>();
    private long keptBytes;
    private long number;

    RelayWriter(RelayStore store, String stream, Ticker ticker, Runnable onAppend) {
        this.store = store;
        this.stream = stream;
        this.ticker = ticker;
        this.onAppend = onAppend;
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void publish(LogEntry entry) {
        RelayStore.Numbered numbered = new RelayStore.Numbered(++number, EntryCodec.encode(entry));
        long now = ticker.nanos();
        while (!kept.isEmpty() && (keptBytes > KEEP_BYTES || now - kept.getFirst().time > KEEP_TIME.toNanos())) {
            keptBytes -= kept.removeFirst().bytes;
        }
        kept.add(new Kept(now, numbered.bytes().length));
        keptBytes += numbered.bytes().length;
        while (true) {
            try {
                store.append(stream, numbered, kept.size());
                onAppend.run();
                return;
            } catch (RuntimeException e) {
                if (ticker.nanos() - now > RETRY_TIME.toNanos()) {
                    throw GuardException.of("it cannot be passed on to the other processes", e);
                }
                LockSupport.parkNanos(RETRY_PAUSE.toNanos());
            }
        }
    }
}
