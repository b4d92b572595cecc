package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.spi.log.Subscription;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One epoch of one table, on the leader's side: it collects rows into updates. Its {@link LogLeader} guards all of it. */
final class TableCapture {
    /** More slots than this, between two looks at what is visible, void a server's cached values all together. */
    private static final int MOST_CLEARINGS = 1000;

    private static final int MOST_PENDING_BATCHES = 500_000;

    /** {@code slots} is null if they were too many to keep. */
    private record Pending(
            long id, Object transaction, @Nullable List<Long> slots, BitSet unknownOldKeys) {}

    /** Batches that have become visible. {@code slots} is null if they are too many to clear one by one. */
    record Visible(Set<Long> ids, @Nullable List<Long> slots, BitSet unknownOldKeys) {}

    final LogFeed feed;
    final String epoch = UUID.randomUUID().toString();
    final long createdAt;

    @Nullable
    Subscription subscription;

    String fingerprint = "";
    String problem = "";

    private final Deque<Pending> pending = new ArrayDeque<>();
    private final long[] cacheVersions;
    private final BitSet versionsToRaise = new BitSet();
    private boolean clearsServers;
    private @Nullable String lastWish;
    private int keptSlots;
    private @Nullable BatchBuilder open;
    private long nextBatch;

    private List<LogEntry.Batch> batches = new ArrayList<>();
    private final Set<Long> visible = new HashSet<>();
    private boolean voidsValues;

    TableCapture(LogFeed feed, long now) {
        this.feed = feed;
        this.createdAt = now;
        this.cacheVersions = new long[feed.guard.columns().size()];
        this.clearsServers = feed.valuesAreOnServers();
        this.lastWish = feed.message(LogFeed.VALUES_ON_SERVERS);
    }

    boolean hasEnded() {
        return !problem.isEmpty();
    }

    void end(String reason) {
        if (!hasEnded()) {
            problem = reason;
            open = null;
            pending.clear();
        }
    }

    void add(Object transaction, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        if (open != null && !open.transaction.equals(transaction)) {
            closeBatch();
        }
        if (open == null) {
            open = new BatchBuilder(transaction, feed.guard.columns(), feed.settings.members());
        }
        Column unknown = open.add(before, after);
        if (unknown != null) {
            end("the change log left out a new value of \"" + unknown.name + "\"");
        } else if (pending.size() > MOST_PENDING_BATCHES) {
            end("too many transactions are in the change log and not yet visible");
        }
    }

    private void closeBatch() {
        BatchBuilder rows = open;
        open = null;
        if (rows != null) {
            LogEntry.Batch batch = rows.build(nextBatch++);
            List<Long> slots = clearsServers && keptSlots + batch.size() <= MOST_CLEARINGS ? batch.slots() : null;
            keptSlots += slots == null ? 0 : slots.size();
            batches.add(batch);
            pending.add(new Pending(batch.id(), rows.transaction, slots, rows.unknownOldKeys));
            feed.captured(rows.rows, rows.deletes, rows.unknownOldKeys);
        }
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    Visible findVisible(Predicate<Object> ended) {
        Set<Long> ids = new HashSet<>();
        List<Long> slots = new ArrayList<>();
        BitSet unknownOldKeys = new BitSet();
        for (Pending batch : pending) {
            if (ended.test(batch.transaction)) {
                ids.add(batch.id);
                unknownOldKeys.or(batch.unknownOldKeys);
                if (batch.slots == null) {
                    slots = null;
                } else if (slots != null) {
                    slots.addAll(batch.slots);
                }
            }
        }
        return new Visible(ids, slots, unknownOldKeys);
    }

    /** Call this once the batches' slots have been cleared on the shared store. */
    void release(Visible found) {
        pending.removeIf(batch -> found.ids.contains(batch.id));
        keptSlots = pending.stream()
                .mapToInt(batch -> batch.slots == null ? 0 : batch.slots.size())
                .sum();
        visible.addAll(found.ids);
        versionsToRaise.or(found.unknownOldKeys);
        if (found.slots == null && clearsServers) {
            voidsValues = true;
            versionsToRaise.set(0, cacheVersions.length);
        }
    }

    /** Called once a check interval, so that a busy table's caches still serve for that long. */
    void raiseCacheVersions() {
        String wish = feed.message(LogFeed.VALUES_ON_SERVERS);
        if (feed.takeMissedClearings()
                || !Objects.equals(wish, lastWish)
                || (!clearsServers && feed.valuesAreOnServers())) {
            lastWish = wish;
            clearsServers = true;
            versionsToRaise.set(0, cacheVersions.length);
        }
        versionsToRaise.stream().forEach(column -> cacheVersions[column]++);
        versionsToRaise.clear();
    }

    LogEntry.TableUpdate takeUpdate() {
        closeBatch();
        LogEntry.TableUpdate update = new LogEntry.TableUpdate(
                feed.key,
                epoch,
                fingerprint,
                problem,
                cacheVersions.clone(),
                nextBatch - batches.size(),
                pending.isEmpty() ? nextBatch : pending.getFirst().id,
                batches,
                visible.stream().mapToLong(Long::longValue).toArray(),
                voidsValues);
        batches = new ArrayList<>();
        visible.clear();
        voidsValues = false;
        return update;
    }
}
