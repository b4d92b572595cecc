package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.OverloadException;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.trust.Auditor;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The rest of a lookup: the caches, then another thread's load of the same key, then the database. */
public final class Loads {
    /** Answers each lookup from the database. */
    interface Fetch<X extends Exception> {
        void run(List<Lookup> lookups) throws X;
    }

    final Trust trust;
    final ChangeFeed feed;
    final boolean shadow;

    private final CacheReads caches;
    private final Auditor auditor;
    private final LoadLimit limit;
    private final SingleFlight flights;

    public Loads(GuardContext guard, ChangeFeed feed, Auditor auditor) {
        this.trust = guard.trust();
        this.feed = feed;
        this.shadow = guard.settings().shadow();
        this.caches = new CacheReads(guard, feed);
        this.auditor = auditor;
        this.limit = new LoadLimit(guard.settings());
        this.flights = new SingleFlight(guard.lifecycle());
    }

    <X extends Exception> void answer(Column column, Query query, List<Lookup> lookups, Fetch<X> fetch) throws X {
        List<Lookup> alone = new ArrayList<>();
        List<Lookup> open = new ArrayList<>();
        lookups.forEach(lookup -> (lookup.address == null ? alone : open).add(lookup));
        open.forEach(flights::arrive);
        while (!open.isEmpty() || !alone.isEmpty()) {
            List<SingleFlight.Turn> own = new ArrayList<>();
            List<SingleFlight.Turn> others = new ArrayList<>();
            for (Lookup lookup : open.isEmpty() ? open : caches.consult(column, query.values(), open)) {
                SingleFlight.Turn turn = flights.join(lookup);
                (turn.part() == SingleFlight.Part.LEAD ? own : others).add(turn);
            }
            // A thread completes its own flights before it waits for others, so two batches cannot wait for each other.
            lead(column, query, own, alone, fetch);
            alone.clear();
            Loads.<X>await(column, others);
            open.removeIf(lookup -> lookup.answered);
            passBarrier(open);
        }
    }

    /** Afterwards the caches have been cleared of all rows that were committed before these lookups began. */
    private void passBarrier(List<Lookup> lookups) {
        if (lookups.stream().anyMatch(lookup -> lookup.metAbsence && lookup.needsBarrier)) {
            boolean passed = trust.maySayNo() && feed.awaitBarrier();
            for (Lookup lookup : lookups) {
                lookup.needsBarrier = false;
                lookup.barrierFailed = !passed;
            }
        }
    }

    private <X extends Exception> void lead(
            Column column, Query query, List<SingleFlight.Turn> own, List<Lookup> alone, Fetch<X> fetch) throws X {
        try {
            List<Lookup> toLoad = new ArrayList<>(alone);
            List<Lookup> again = new ArrayList<>();
            own.forEach(turn -> (flights.completedSinceArrival(turn.lookup()) ? again : toLoad).add(turn.lookup()));
            if (!again.isEmpty()) {
                toLoad.addAll(caches.consult(column, query.values(), again));
            }
            if (!toLoad.isEmpty()) {
                read(column, toLoad, fetch);
                caches.remember(query.values(), toLoad);
            }
        } catch (Throwable failure) {
            own.forEach(turn -> flights.complete(turn, failure));
            throw failure;
        }
        own.forEach(turn -> flights.complete(turn, null));
    }

    private <X extends Exception> void read(Column column, List<Lookup> lookups, Fetch<X> fetch) throws X {
        Column.Counters counters = column.counters;
        long unjudged = lookups.stream()
                .filter(lookup -> lookup.verdict == Verdict.UNKNOWN)
                .count();
        boolean limited = unjudged > 0
                && !shadow
                && !trust.state().isOff()
                && !trust.state().closed();
        if (limited) {
            try {
                limit.enter();
            } catch (OverloadException e) {
                counters.overloads.add(lookups.size());
                throw e;
            }
        }
        try {
            counters.databaseReads.add(lookups.size());
            counters.passedThrough.add(unjudged);
            SingleFlight.runLoader(fetch, lookups);
        } finally {
            if (limited) {
                limit.leave();
            }
        }
        for (Lookup lookup : lookups) {
            if (lookup.verdict == Verdict.MAYBE && lookup.value == null && lookup.key != null) {
                column.miss(lookup.key);
            } else if (lookup.verdict == Verdict.NO) {
                counters.shadowRejections.increment();
                if (lookup.value != null && lookup.key != null) {
                    auditor.foundInShadow(column, lookup.key);
                }
            }
        }
    }

    /** Answers the lookups that can share another thread's load. */
    @SuppressWarnings("unchecked") // The loaders of one query throw the same exceptions.
    private static <X extends Exception> void await(Column column, List<SingleFlight.Turn> turns) throws X {
        for (SingleFlight.Turn turn : turns) {
            SingleFlight.Outcome outcome = turn.flight().await();
            Throwable failure = outcome.failure();
            Lookup lookup = turn.lookup();
            if (turn.part() == SingleFlight.Part.WAIT || outcome.retry()) {
                continue;
            } else if (failure != null) {
                (failure instanceof OverloadException ? column.counters.overloads : column.counters.sharedLoads)
                        .increment();
                if (failure instanceof Error error) {
                    throw error;
                }
                throw (X) failure;
            }
            lookup.needsBarrier &= !turn.flight().beganAfter(lookup);
            if (lookup.answerFromEarlier(outcome.value())) {
                column.counters.sharedLoads.increment();
            }
        }
    }
}
