package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.KeyType;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Answers lookups from the local copy where it can, and from Redis otherwise. A batch ends within the timeout. */
public final class Lookups<T> {
    private final Link link;
    private final FilterRecord record;
    private final RemoteLookups remote;
    private final KeyType<T> keyType;
    private final @Nullable LocalCopy<T> copy;

    Lookups(Link link, KeyNames names, FilterRecord record, KeyType<T> keyType, @Nullable LocalCopy<T> copy) {
        this.link = link;
        this.record = record;
        this.remote = new RemoteLookups(link, names, record);
        this.keyType = keyType;
        this.copy = copy;
    }

    public Answer lookup(T key) {
        Answer local = copy == null ? null : copy.lookup(key);
        return local != null ? local : await(KeyBatch.of(keyType, key)).get(0);
    }

    public List<Answer> lookupEach(Iterable<? extends T> keys) {
        List<Answer> answers = new ArrayList<>();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            answers.addAll(await(KeyBatch.next(keyType, rest)));
        }
        return answers;
    }

    public CompletableFuture<Answer> lookupAsync(T key) {
        return ask(KeyBatch.of(keyType, key)).thenApply(answers -> answers.get(0));
    }

    public CompletableFuture<List<Answer>> lookupEachAsync(Iterable<? extends T> keys) {
        List<Answer> answers = new ArrayList<>();
        CompletableFuture<?> done = completedFuture(true);
        for (KeyBatch<T> batch : KeyBatch.<T>all(keyType, keys)) {
            done = done.thenCompose(previous -> ask(batch)).thenApply(answers::addAll);
        }
        return done.thenApply(last -> answers);
    }

    private List<Answer> await(KeyBatch<T> batch) {
        try {
            return Futures.join(ask(batch));
        } catch (RedisUnavailableException interrupted) {
            return unknown(batch.keys().size());
        }
    }

    private CompletableFuture<List<Answer>> ask(KeyBatch<T> batch) {
        CompletableFuture<List<Answer>> answers = copy == null
                ? remote.ask(batch)
                : copy.lease(record.failure() == null)
                        .thenCompose(lease ->
                                lease.isPresent() ? completedFuture(askCopy(lease.get(), batch)) : remote.ask(batch));
        return link.withTimeout(answers).exceptionally(failure -> {
            if (Futures.cause(failure) instanceof RedisUnavailableException unavailable) {
                record.failed(unavailable);
                return unknown(batch.keys().size());
            }
            throw new CompletionException(Futures.cause(failure));
        });
    }

    private List<Answer> askCopy(LocalCopy.Lease<T> lease, KeyBatch<T> batch) {
        boolean[] found = new boolean[batch.keys().size()];
        lease.table().mightContainEach(batch.hashes(lease.hasher()), found.length, found);
        return answers(found);
    }

    static List<Answer> answers(boolean[] found) {
        List<Answer> answers = new ArrayList<>(found.length);
        for (boolean one : found) {
            answers.add(one ? Answer.MAYBE : Answer.ABSENT);
        }
        return answers;
    }

    static List<Answer> unknown(int count) {
        return Collections.nCopies(count, Answer.UNKNOWN);
    }
}
