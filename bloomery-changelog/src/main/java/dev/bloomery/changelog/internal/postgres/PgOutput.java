package dev.bloomery.changelog.internal.postgres;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes version 1 of {@code pgoutput}'s protocol, and hands the rows to the subscriptions. In that version the server
 * sends only committed transactions, each in one piece and under its top-level id, in the order of their commits.
 */
final class PgOutput {
    /** The handle that listeners get. */
    record Transaction(int xid, long commitPosition) {}

    private final Subscriptions subscriptions;
    private final Map<Integer, Relation> relations = new HashMap<>();
    private final Tuple oldRow = new Tuple();
    private final Tuple newRow = new Tuple();
    private @Nullable Transaction transaction;

    PgOutput(Subscriptions subscriptions) {
        this.subscriptions = subscriptions;
    }

    /** Returns the position that a commit has reached, and 0 for any other message. */
    long decode(ByteBuffer message) {
        byte kind = message.get();
        switch (kind) {
            case 'B' -> {
                long commitPosition = message.getLong();
                message.getLong(); // time
                transaction = new Transaction(message.getInt(), commitPosition);
            }
            case 'C' -> {
                transaction = null;
                message.get(); // flags
                message.getLong(); // where the commit record starts
                return message.getLong();
            }
            case 'R' -> {
                Relation relation = Relation.read(message);
                relations.put(relation.oid(), relation);
            }
            case 'I', 'U', 'D' -> row(kind, message);
            case 'T' -> truncate(message);
            case 'O', 'Y' -> {} // The name of a replication origin, or of a type.
            default -> throw unknown("message", kind);
        }
        return 0;
    }

    private void row(byte kind, ByteBuffer message) {
        int oid = message.getInt();
        List<TableSubscription> receivers = subscriptions.of(oid);
        if (receivers.isEmpty()) {
            return;
        }
        Relation relation = relations.get(oid);
        if (relation == null) {
            throw new IllegalStateException("The log has a row of a table that it has not described");
        }
        Tuple before = null;
        Tuple after = null;
        while (message.hasRemaining()) {
            byte part = message.get();
            switch (part) {
                case 'K', 'O' -> before = oldRow.read(message, relation);
                case 'N' -> after = newRow.read(message, relation);
                default -> throw unknown("row", part);
            }
        }
        for (TableSubscription receiver : receivers) {
            receiver.row(transaction(), relation, kind == 'I', before, after);
        }
    }

    private void truncate(ByteBuffer message) {
        int tables = message.getInt();
        message.get(); // options
        for (int i = 0; i < tables; i++) {
            subscriptions.of(message.getInt()).forEach(receiver -> receiver.truncated(transaction()));
        }
    }

    private Transaction transaction() {
        if (transaction == null) {
            throw new IllegalStateException("The log has a change outside a transaction");
        }
        return transaction;
    }

    static IllegalStateException unknown(String what, byte kind) {
        return new IllegalStateException("The log has a " + what + " of the unknown kind '" + (char) kind + "'");
    }
}
