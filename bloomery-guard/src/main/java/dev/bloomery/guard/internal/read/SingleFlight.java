package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Shelf;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Loads in progress, so that lookups of one key can share one.
 *
 * <p>A load that began before a write committed must not answer a lookup that began after it, in whichever process the
 * write ran. A write changes the key's absence token, so equal tokens rule that out. A lookup without a token shares
 * only a load that began after it arrived: it waits out the current one, and a crowd costs two loads.
 *
 * <p>Waiting must not form a cycle. A thread that is inside a loader waits for no other load. A cycle through a thread
 * pool or a database lock cannot be seen, so a load that has taken {@link #LONGEST_SHARED_LOAD} is replaced.
 */
final class SingleFlight {
    static final Duration LONGEST_SHARED_LOAD = Shelf.TOKEN_LIFE.dividedBy(2);

    private static final int STRIPES = 256;

    /** How many loaders this thread is inside, for all guards. */
    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    /** What a lookup does about a flight. */
    enum Part {
        /** Runs the load, and must {@link #complete} it. */
        LEAD,
        SHARE,
        /** Waits until it has ended, and joins again. */
        WAIT
    }

    record Turn(Lookup lookup, Flight flight, Part part) {}

    /** {@code retry} is set if the load says nothing about the key: it was interrupted, or is taking too long. */
    record Outcome(@Nullable Object value, @Nullable Throwable failure, boolean retry) {
        static final Outcome RETRY = new Outcome(null, null, true);
    }

    final class Flight {
        private final long number = numbers.incrementAndGet();
        private final long began = lifecycle.now();
        private final @Nullable Object token;
        private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

        private Flight(@Nullable Object token) {
            this.token = token;
        }

        Outcome await() {
            return Lifecycle.await(
                    outcome.copy().completeOnTimeout(Outcome.RETRY, timeLeft(), TimeUnit.NANOSECONDS),
                    "Stopped waiting for another thread's load");
        }

        boolean beganAfter(Lookup lookup) {
            return number > lookup.arrival;
        }

        private boolean serves(Lookup lookup) {
            return beganAfter(lookup) || (token != null && token.equals(lookup.absenceToken));
        }

        private long timeLeft() {
            return LONGEST_SHARED_LOAD.toNanos() - (lifecycle.now() - began);
        }
    }

    private final Lifecycle lifecycle;
    private final Map<CacheKey, Flight> flights = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicLongArray completions = new AtomicLongArray(STRIPES);

    SingleFlight(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    static <X extends Exception> void runLoader(Loads.Fetch<X> fetch, List<Lookup> lookups) throws X {
        int[] depth = DEPTH.get();
        depth[0]++;
        try {
            fetch.run(lookups);
        } finally {
            depth[0]--;
        }
    }

    /** Call this before reading the caches. */
    void arrive(Lookup lookup) {
        lookup.arrival = numbers.get();
        lookup.completions = completions.get(stripe(lookup));
    }

    /** Whether a load of the key may have filled a cache since {@link #arrive}. */
    boolean completedSinceArrival(Lookup lookup) {
        return completions.get(stripe(lookup)) != lookup.completions;
    }

    Turn join(Lookup lookup) {
        Flight own = new Flight(lookup.absenceToken);
        boolean mayWait = DEPTH.get()[0] == 0;
        Flight flight = flights.merge(lookup.cacheKey(), own, (current, same) -> {
            boolean outdated = lookup.absenceToken != null && !current.serves(lookup);
            return mayWait && !outdated && current.timeLeft() > 0 ? current : own;
        });
        return new Turn(
                lookup, flight, flight.equals(own) ? Part.LEAD : flight.serves(lookup) ? Part.SHARE : Part.WAIT);
    }

    /** Hands the leader's answer, or else the failure, to those who wait. Call it after filling the caches. */
    void complete(Turn turn, @Nullable Throwable failure) {
        Lookup lookup = turn.lookup;
        Outcome outcome = Outcome.RETRY;
        // A leader that found its answer in a cache has not loaded anything. The others look there themselves.
        if (lookup.loaded) {
            outcome = new Outcome(lookup.value, null, false);
        } else if (failure != null && !wasInterrupted(failure)) {
            outcome = new Outcome(null, failure, false);
        }
        completions.incrementAndGet(stripe(lookup));
        flights.remove(lookup.cacheKey(), turn.flight);
        turn.flight.outcome.complete(outcome);
    }

    /** An interrupt is meant for one thread. Pools and frameworks wrap it in any number of exceptions, or set the flag. */
    private static boolean wasInterrupted(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (cause instanceof InterruptedException
                    || cause instanceof ClosedByInterruptException
                    || cause.getClass() == InterruptedIOException.class) {
                return true;
            }
        }
        return Thread.currentThread().isInterrupted();
    }

    private static int stripe(Lookup lookup) {
        return Math.floorMod(lookup.cacheKey().slot(), STRIPES);
    }
}
