package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.redis.Answer;
import dev.bloomery.redis.internal.link.Link;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Asks Redis about keys. Only a few round trips are under way at once, and lookups that arrive meanwhile share the next.
 * A key in a batch costs Redis a small part of what it costs alone, so a backlog shrinks the faster the longer it is.
 */
final class RemoteLookups {
    private static final int ATTEMPTS = 5;
    private static final int ROUND_TRIPS_AT_ONCE = 8;

    /** Its keys are hashed on the caller's thread, so that a key that cannot be hashed fails no other lookup. */
    private static final class Request {
        final CompletableFuture<List<Answer>> answers = new CompletableFuture<>();
        final KeyBatch<?> keys;
        final long seed;
        final long[] hashes;

        Request(KeyBatch<?> keys, long seed) {
            this.keys = keys;
            this.seed = seed;
            this.hashes = keys.hashes(seed);
        }
    }

    private final Link link;
    private final KeyNames names;
    private final FilterRecord record;
    private final Queue<Request> waiting = new ArrayDeque<>();
    private int underWay;

    RemoteLookups(Link link, KeyNames names, FilterRecord record) {
        this.link = link;
        this.names = names;
        this.record = record;
    }

    CompletableFuture<List<Answer>> ask(KeyBatch<?> keys) {
        if (record.failure() != null) {
            return completedFuture(Lookups.unknown(keys.keys().size()));
        }
        Generation live = record.latest().live();
        Request request = new Request(keys, live == null ? 0 : live.seed());
        synchronized (this) {
            waiting.add(request);
            if (underWay == ROUND_TRIPS_AT_ONCE) {
                return request.answers;
            }
            underWay++;
        }
        sendWaiting();
        return request.answers;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The requests have the outcome.
    private void sendWaiting() {
        for (List<Request> batch = take(); !batch.isEmpty(); batch = take()) {
            CompletableFuture<?> sent = send(batch);
            if (!sent.isDone()) {
                sent.whenComplete((done, failure) -> sendWaiting());
                return;
            }
        }
    }

    /** Taking nothing gives up the place among the round trips. */
    private synchronized List<Request> take() {
        List<Request> batch = new ArrayList<>();
        for (int keys = 0; !waiting.isEmpty() && keys + waiting.element().hashes.length <= KeyBatch.MAX_KEYS; ) {
            keys += waiting.element().hashes.length;
            batch.add(waiting.remove());
        }
        underWay -= batch.isEmpty() ? 1 : 0;
        return batch;
    }

    private CompletableFuture<?> send(List<Request> batch) {
        // The chunks are read on the view at hand while it is being confirmed, so that both take one round trip.
        CompletableFuture<Optional<boolean[]>> reply = record.failure() != null
                ? completedFuture(Optional.empty())
                : completedFuture(record.latest()).thenCompose(view -> attempt(batch, view, record.recent(), ATTEMPTS));
        return reply.thenApply(found -> found.map(Lookups::answers).orElseGet(() -> Lookups.unknown(count(batch))))
                .whenComplete((answers, failure) -> {
                    int at = 0;
                    for (Request request : batch) {
                        if (failure == null) {
                            request.answers.complete(answers.subList(at, at + request.hashes.length));
                        } else {
                            request.answers.completeExceptionally(failure);
                        }
                        at += request.hashes.length;
                    }
                });
    }

    /** For each key, whether it may be present; or nothing if the filter does not know. */
    private CompletableFuture<Optional<boolean[]>> attempt(
            List<Request> batch, View view, CompletableFuture<View> recent, int attempts) {
        if (!view.isReady()) {
            return recent.thenCompose(now -> retry(batch, now, attempts));
        }
        Generation live = view.requireLive();
        LongBuffer hashes = LongBuffer.allocate(count(batch));
        batch.forEach(one -> hashes.put(one.seed == live.seed() ? one.hashes : one.keys.hashes(live.seed())));
        return new Probes(link, names, live, hashes.array())
                .read()
                .thenCompose(found -> (found.isPresent() ? recent : record.reportLost(live))
                        .thenCompose(now -> found.isPresent() && now.trusts(live)
                                ? completedFuture(found)
                                : retry(batch, now, attempts)));
    }

    private CompletableFuture<Optional<boolean[]>> retry(List<Request> batch, View view, int attempts) {
        if (!view.isReady()) {
            return completedFuture(Optional.empty());
        }
        return attempts == 0
                ? CompletableFuture.failedFuture(record.keptChanging())
                : attempt(batch, view, completedFuture(view), attempts - 1);
    }

    private static int count(List<Request> batch) {
        return batch.stream().mapToInt(request -> request.hashes.length).sum();
    }
}
