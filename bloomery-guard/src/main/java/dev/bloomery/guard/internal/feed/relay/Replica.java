package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.BloomFilter;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.feed.log.Epoch;
import dev.bloomery.guard.internal.feed.log.LocalCopy;
import dev.bloomery.guard.internal.feed.log.LogFeed;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one guard's filters equal in all processes, through messages in the guard's record. A process that lacks the latest
 * build starts a backlog and posts a request. Whichever holder of that build withdraws the request stores a snapshot, and
 * posts where it is.
 */
final class Replica {
    private static final String WANTED = "snapshotWanted";
    private static final String OFFERED = "snapshot";
    private static final String UPLOADING = "uploading";
    private static final int POLLS_AN_INTERVAL = 5;
    /** After this long, a holder that withdrew the request is taken to have died. */
    private static final Duration LONGEST_UPLOAD = Duration.ofSeconds(30);

    /** A wait for a snapshot that has reached {@code entry}. {@code offer} is the last one that was of no use. */
    private record Fetch(
            Epoch epoch,
            long entry,
            long postedAt,
            @Nullable String offer) {}

    private final LogFeed feed;
    private final GuardContext guard;
    private final GuardRecord record;
    private final RelayStore store;
    private final RecurringTask task;
    private volatile @Nullable Fetch fetch;

    Replica(LogFeed feed, RelayStore store, TaskQueue queue) {
        this.feed = feed;
        this.guard = feed.guard;
        this.record = guard.client().record;
        this.store = store;
        this.task = guard.lifecycle()
                .task(queue, "copying the filters", guard.settings().checkInterval(), this::run);
    }

    /** It does not block. */
    void wakeIfNeeded() {
        TrustState state = guard.trust().state();
        if (fetch == null
                && (missingBuild(state) != null
                        || isAsked(state)
                        || !unposted().isEmpty()
                        || feed.hasMissedClearings())) {
            task.wake();
        }
    }

    /** The record's build, if it belongs to this process's epoch and is newer than the filters here. */
    private @Nullable Build missingBuild(TrustState state) {
        Content content = state.record().content();
        Build build = content == null ? null : content.build();
        TrustState.Copy copy = state.copy();
        boolean usable = build != null && build.epoch().equals(state.feed().epoch()) && state.conflict() == null;
        return usable && (copy == null || state.record().readAt() - copy.latestAt() > 0) ? build : null;
    }

    private boolean isAsked(TrustState state) {
        Content content = state.record().content();
        return content != null
                && state.copy() != null
                && state.copy().build().equals(content.build())
                && content.messages().containsKey(WANTED);
    }

    /** What the leader has yet to be told. */
    private Map<String, String> unposted() {
        Map<String, String> news = new HashMap<>();
        String rejected = feed.rejectedEpoch();
        if (rejected != null && !rejected.equals(feed.message(LogFeed.REJECTED))) {
            news.put(LogFeed.REJECTED, rejected);
        }
        if (guard.caches().hasReaderOnServer() && feed.message(LogFeed.VALUES_ON_SERVERS) == null) {
            news.put(LogFeed.VALUES_ON_SERVERS, "yes");
        }
        return news;
    }

    private @Nullable Duration run() throws IOException {
        if (fetch != null) {
            guard.client().exchange();
        }
        unposted().forEach(record::post);
        askToVoidValues();
        TrustState state = guard.trust().state();
        Build build = missingBuild(state);
        Epoch epoch = feed.readyEpoch();
        if (build != null && epoch != null && epoch.name.equals(build.epoch()) && feed.wantsLog()) {
            fetch(epoch, build, state);
            return guard.settings().checkInterval().dividedBy(POLLS_AN_INTERVAL);
        }
        Fetch over = fetch;
        fetch = null;
        if (over != null) {
            feed.copy.dropBacklog(over.epoch);
        }
        if (isAsked(state)) {
            serve();
        }
        return null;
    }

    private void askToVoidValues() {
        if (feed.takeMissedClearings()) {
            try {
                record.post(LogFeed.VALUES_ON_SERVERS, UUID.randomUUID().toString());
            } catch (RuntimeException e) {
                feed.missClearings();
                throw e;
            }
        }
    }

    private void fetch(Epoch epoch, Build build, TrustState state) throws IOException {
        Map<String, String> messages =
                Objects.requireNonNull(state.record().content()).messages();
        String offer = messages.get(OFFERED);
        Fetch current = fetch;
        if (current == null || !current.epoch.equals(epoch) || !feed.copy.hasBacklog(epoch)) {
            request(epoch, feed.copy.startBacklog(epoch), offer);
            return;
        }
        long waited = state.record().readAt() - current.postedAt;
        if (offer != null && !offer.equals(current.offer)) {
            StoredSnapshot stored = StoredSnapshot.parse(offer);
            fetch = new Fetch(epoch, current.entry, current.postedAt - LONGEST_UPLOAD.toNanos(), offer);
            if (stored.build().equals(build.id()) && stored.entry() >= current.entry) {
                List<BloomFilter<Object>> filters =
                        stored.read(store, feed.copy, guard.columns().size());
                feed.copy.install(
                        epoch,
                        new LocalCopy.Snapshot(build, stored.entry(), filters),
                        state.record().readAt());
            } else {
                request(epoch, current.entry, offer);
            }
        } else if (!messages.containsKey(WANTED) && waited > LONGEST_UPLOAD.toNanos()) {
            request(epoch, current.entry, offer);
        } else if (messages.containsKey(WANTED)
                && waited
                        > (messages.containsKey(UPLOADING)
                                        ? LONGEST_UPLOAD
                                        : guard.settings().lease())
                                .toNanos()) {
            // No running process has these filters, as when the one that built them died at once.
            if (guard.settings().automaticRebuilds() && !messages.containsKey(GuardRecord.REBUILD_REQUEST)) {
                record.post(GuardRecord.REBUILD_REQUEST, UUID.randomUUID().toString());
            }
            request(epoch, current.entry, offer);
        }
    }

    private void request(Epoch epoch, long entry, @Nullable String uselessOffer) {
        record.post(WANTED, UUID.randomUUID().toString());
        fetch = new Fetch(epoch, entry, guard.lifecycle().now(), uselessOffer);
    }

    private void serve() throws IOException {
        String request = feed.message(WANTED);
        String former = feed.message(OFFERED);
        LocalCopy.Snapshot snapshot = feed.copy.snapshot();
        if (request == null || snapshot == null || !record.withdraw(WANTED, request)) {
            return;
        }
        record.post(UPLOADING, request);
        record.post(OFFERED, StoredSnapshot.write(store, snapshot).toString());
        record.withdraw(UPLOADING, request);
        if (former != null) {
            StoredSnapshot.parse(former).delete(store);
        }
    }
}
