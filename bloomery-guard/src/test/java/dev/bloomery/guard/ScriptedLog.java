package dev.bloomery.guard;

import dev.bloomery.guard.spi.ChangeSource;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.BarrierSession.LogEnd;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * A change log in which a test decides when a row is logged, delivered and visible. Real servers cannot be held in those
 * states one step at a time; {@code bloomery-changelog} tests against them.
 */
final class ScriptedLog implements ChangeSource, LoggedDatabase {
    final AtomicInteger streams = new AtomicInteger();
    final AtomicInteger openStreams = new AtomicInteger();
    final AtomicInteger barriers = new AtomicInteger();
    final Set<Object> invisible = ConcurrentHashMap.newKeySet();

    volatile String fingerprint = "one";
    volatile boolean ready = true;
    volatile boolean paused;
    volatile Runnable atBarrier = () -> {};
    volatile List<String> obstacles = List.of();

    private final AtomicLong end = new AtomicLong(100);
    private volatile Reading current;

    /** Logs a row of a new transaction. */
    void log(Object[] before, Object[] after) {
        log(new Object(), before, after);
    }

    void log(Object transaction, Object[] before, Object[] after) {
        send(listener -> listener.row(transaction, before, after));
    }

    synchronized void send(Consumer<RowListener> event) {
        long position = end.incrementAndGet();
        Reading stream = current;
        stream.events.add(applied -> {
            stream.listeners.forEach(event);
            applied.accept(position);
        });
    }

    void reset() {
        end.set(1);
    }

    @Override
    public LoggedDatabase database() {
        return this;
    }

    @Override
    public List<String> obstacles(FollowedTable table, Connection scans) {
        return obstacles;
    }

    @Override
    public String identity() {
        return "scripted";
    }

    @Override
    public void requireSamePrimary(Connection scans) {}

    @Override
    public BarrierSession openBarrier() {
        return new BarrierSession() {
            @Override
            public LogEnd end(List<FollowedTable> tables) {
                LogEnd now = new LogEnd(end.get(), Collections.nCopies(tables.size(), fingerprint));
                barriers.incrementAndGet();
                atBarrier.run();
                return now;
            }

            @Override
            public void flush(long position) {}

            @Override
            public void close() {}
        };
    }

    @Override
    public synchronized LogStream openStream() {
        streams.incrementAndGet();
        openStreams.incrementAndGet();
        current = new Reading();
        send(listener -> {});
        return current;
    }

    private final class Reading implements LogStream {
        final BlockingQueue<Consumer<LongConsumer>> events = new LinkedBlockingQueue<>();
        final List<RowListener> listeners = new CopyOnWriteArrayList<>();
        final AtomicBoolean closed = new AtomicBoolean();

        @Override
        public void run(LongConsumer applied) throws InterruptedException {
            while (!closed.get()) {
                Consumer<LongConsumer> event = events.poll(5, TimeUnit.MILLISECONDS);
                Waits.until(() -> !paused || closed.get());
                if (event != null) {
                    event.accept(applied);
                }
            }
        }

        @Override
        public Subscription subscribe(FollowedTable table, RowListener listener) {
            listeners.add(listener);
            String atStart = fingerprint;
            return new Subscription() {
                @Override
                public String fingerprint() {
                    return atStart;
                }

                @Override
                public boolean isReady() {
                    return ready;
                }

                @Override
                public void close() {
                    listeners.remove(listener);
                }
            };
        }

        @Override
        public Predicate<Object> ended() {
            return transaction -> !invisible.contains(transaction);
        }

        @Override
        public void check() {}

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                openStreams.decrementAndGet();
            }
        }
    }
}
