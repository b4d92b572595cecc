package dev.bloomery.dedup.internal.delivery;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.Outcome;
import java.sql.Connection;

/** A handler of either kind. One that does not fit its deduplicator is refused at once, since it would fail each message. */
public interface Job<M> {
    Outcome run(Claims claims, DedupKey key, Delivery<M> delivery) throws Exception;

    interface Handler<M> {
        void handle(M message) throws Exception;
    }

    interface TransactionHandler<M> {
        void handle(M message, Connection connection) throws Exception;
    }

    static <M> Job<M> plain(Deduplicator dedup, Handler<M> handler) {
        requirePlain(dedup);
        return (claims, key, delivery) -> claims.run(key, () -> handler.handle(delivery.start()));
    }

    static void requirePlain(Deduplicator dedup) {
        if (!dedup.ledger().map(JdbcLedger::isManaged).orElse(true)) {
            throw new IllegalStateException("The deduplicator has a ledger, and the handler must commit with it. Write"
                    + " (message, connection) -> ..., or give the ledger your framework's transactions.");
        }
    }

    static <M> Job<M> transactional(Deduplicator dedup, TransactionHandler<M> handler) {
        if (dedup.ledger().isEmpty()) {
            throw new IllegalStateException(
                    "A handler that takes a connection needs a deduplicator with a ledger(...).");
        }
        return (claims, key, delivery) ->
                claims.runInTransaction(key, connection -> handler.handle(delivery.start(), connection));
    }
}
