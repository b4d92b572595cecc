package dev.bloomery.redis.internal.link;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Joins many small requests into few calls of one script, on the channel for renewals. Thread-safe.
 *
 * <p>The script gets the requests' keys and arguments one after another, and returns one reply for each request. Where
 * keys must share a slot, each request is its own call, so a silent node holds up only its own requests.
 */
public final class ScriptBatcher {
    /** Keeps a call to about a millisecond of Redis's time. */
    private static final int REQUESTS_PER_CALL = 128;

    private record Request(List<?> keys, List<?> arguments, CompletableFuture<Object> reply) {}

    private final Link link;
    private final Script script;

    /** The requests that this thread is collecting, if it is. */
    @SuppressWarnings("ThreadLocalUsage") // Each batcher has its own requests.
    private final ThreadLocal<List<Request>> collected = new ThreadLocal<>();

    public ScriptBatcher(Link link, Script script) {
        this.link = link;
        this.script = script;
    }

    /** Sends the request at once, unless this is called within {@link #collect}. */
    public CompletableFuture<Object> request(List<?> keys, List<?> arguments) {
        Request request = new Request(keys, arguments, new CompletableFuture<>());
        List<Request> batch = collected.get();
        if (batch == null) {
            send(List.of(request));
        } else {
            batch.add(request);
        }
        return request.reply();
    }

    /** Runs the work, which must not wait for a reply, and then sends all the requests that it made. It nests. */
    public void collect(Runnable work) {
        if (collected.get() != null) {
            work.run();
            return;
        }
        List<Request> batch = new ArrayList<>();
        collected.set(batch);
        try {
            work.run();
        } finally {
            collected.remove();
            int step = link.needsOneSlot() ? 1 : REQUESTS_PER_CALL;
            for (int from = 0; from < batch.size(); from += step) {
                send(batch.subList(from, Math.min(from + step, batch.size())));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed on.
    private void send(List<Request> requests) {
        List<Object> keys = new ArrayList<>();
        List<Object> arguments = new ArrayList<>();
        for (Request request : requests) {
            keys.addAll(request.keys());
            arguments.addAll(request.arguments());
        }
        link.evalRenewal(script, keys, arguments).whenComplete((replies, failure) -> {
            for (int i = 0; i < requests.size(); i++) {
                if (failure == null) {
                    requests.get(i).reply().complete(replies.get(i));
                } else {
                    requests.get(i).reply().completeExceptionally(failure);
                }
            }
        });
    }
}
