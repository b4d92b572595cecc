package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.feed.log.LogApplier;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Applies one relay log in this process. It polls slowly for the sake of the caches, and quickly while a barrier waits. */
final class RelayReader {
    private static final Duration IDLE_PAUSE = Duration.ofMillis(100);
    private static final Duration SHORTEST_PAUSE = Duration.ofNanos(100_000);

    final LogApplier applier;

    private final RelayStore store;
    private final RecurringTask task;
    private final AtomicInteger emptyPolls = new AtomicInteger();
    /** Negative until the first poll. */
    private long number;

    /** A process joins another's log at its end. */
    RelayReader(RelayStore store, String stream, boolean fromStart) {
        this.store = store;
        this.number = fromStart ? 0 : -1;
        this.applier = new LogApplier(stream, this::wake);
        this.task =
                new TaskQueue("relay", 1, Lifecycle.LOG).task("Reading the relayed change log", IDLE_PAUSE, this::poll);
    }

    void wake() {
        emptyPolls.set(0);
        task.wake();
    }

    private Duration poll() throws IOException {
        if (number < 0) {
            number = store.last(applier.stream);
        }
        List<RelayStore.Numbered> entries = store.read(applier.stream, number);
        for (RelayStore.Numbered entry : entries) {
            if (entry.number() != number + 1) {
                applier.reportGap("this process has missed a part of the relayed change log");
            }
            number = entry.number();
            try {
                applier.apply(number, EntryCodec.decode(entry.bytes()));
            } catch (IOException | RuntimeException | Error e) {
                applier.reportGap("the relayed change log cannot be applied: " + e.getMessage());
                throw e;
            }
        }
        if (entries.size() >= RelayStore.ENTRIES_A_READ) {
            return Duration.ZERO;
        }
        int empty = entries.isEmpty() ? emptyPolls.incrementAndGet() : 0;
        // The pause grows by half of the time waited so far, or so.
        long pause = (long) (SHORTEST_PAUSE.toNanos() * Math.pow(1.5, Math.min(empty, 20)));
        return applier.isAwaited() ? Duration.ofNanos(Math.min(pause, IDLE_PAUSE.toNanos())) : IDLE_PAUSE;
    }

    void close() {
        task.close();
        applier.close();
    }
}
