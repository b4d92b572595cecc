package dev.bloomery.dedup.internal.delivery;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.Outcome;
import java.util.List;

/** A handler of several messages at once. As {@code single}, it gets lists of one. */
public record BatchJob<M>(Together<M> together, Job<M> single) {
    public interface Together<M> {
        Outcome run(Claims claims, List<DedupKey> keys, List<M> messages) throws Exception;
    }

    public static <M> BatchJob<M> plain(Deduplicator dedup, Job.Handler<List<M>> handler) {
        return new BatchJob<>(
                (claims, keys, messages) -> claims.runTogether(keys, due -> handler.handle(pick(messages, due))),
                Job.plain(dedup, message -> handler.handle(List.of(message))));
    }

    public static <M> BatchJob<M> transactional(Deduplicator dedup, Job.TransactionHandler<List<M>> handler) {
        return new BatchJob<>(
                (claims, keys, messages) -> claims.runTogetherInTransaction(
                        keys, (due, connection) -> handler.handle(pick(messages, due), connection)),
                Job.transactional(dedup, (message, connection) -> handler.handle(List.of(message), connection)));
    }

    private static <M> List<M> pick(List<M> messages, List<Integer> positions) {
        return positions.stream().map(messages::get).toList();
    }
}
