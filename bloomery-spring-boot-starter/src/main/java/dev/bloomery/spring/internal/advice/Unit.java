package dev.bloomery.spring.internal.advice;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedWrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One database transaction and the keys that it writes. A thread's units are a stack, as its transactions are. */
final class Unit implements TransactionSynchronization {
    private static final ThreadLocal<@Nullable Unit> INNERMOST = new ThreadLocal<>();

    private final Transactions owner;
    private final TransactionStatus status;
    private final @Nullable Unit outer;
    private final Set<String> guards = new HashSet<>();
    private final List<Rows.Written> calls = new ArrayList<>();
    private @Nullable GuardedWrite write;

    /** The calls on guards that follow a change log. Their keys only let this process read its own writes at once. */
    private final List<Rows.Written> followedCalls = new ArrayList<>();

    private @Nullable GuardedWrite followedWrite;
    private boolean doomed;
    private boolean prepared;
    private boolean ended;

    private Unit(Transactions owner, TransactionStatus status, @Nullable Unit outer) {
        this.owner = owner;
        this.status = status;
        this.outer = outer;
    }

    static Unit begin(Transactions owner, TransactionStatus status) {
        Unit unit = new Unit(owner, status, innermost());
        INNERMOST.set(unit);
        return unit;
    }

    /**
     * An inner unit stays until its connection is released. Until then the application's callbacks can still join its
     * transaction, and must not be taken for part of the outer one.
     */
    private static @Nullable Unit innermost() {
        Unit unit = INNERMOST.get();
        while (unit != null && unit.status.isCompleted()) {
            unit = unit.outer;
        }
        return unit;
    }

    static @Nullable Unit innermost(Transactions owner) {
        Unit unit = innermost();
        while (unit != null && !unit.owner.equals(owner)) {
            unit = unit.outer;
        }
        return unit;
    }

    /** Whether a transaction of this thread has begun to write to the guard. */
    static boolean writesTo(String guard) {
        for (Unit unit = innermost(); unit != null; unit = unit.outer) {
            if (unit.guards.contains(guard)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this thread has a transaction that is not read-only. One that is suspended counts, as it may be another manager's. */
    static boolean mayWrite() {
        for (Unit unit = innermost(); unit != null; unit = unit.outer) {
            if (!unit.status.isReadOnly()) {
                return true;
            }
        }
        return TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }

    boolean hasEnded() {
        return ended;
    }

    void touch(String guard) {
        guards.add(guard);
    }

    /** Flushes only for a key that is still missing, so that JPA can go on batching. */
    void add(Rows.Written call) {
        if (call.follows()) {
            if (followedWrite == null) {
                followedWrite = GuardedWrite.begin();
            }
            call.offerTo(followedWrite);
            followedCalls.add(call);
            return;
        }
        if (write == null) {
            write = GuardedWrite.begin();
        }
        if (call.addTo(write) != null) {
            flushEntities();
            RuntimeException nullKey = call.addTo(write);
            if (nullKey != null) {
                throw nullKey;
            }
        }
        calls.add(call);
        if (prepared) {
            write.prepare(); // An entity callback, in the flush that is part of the commit.
        }
    }

    /** The caller, an event listener or a flush may have changed an entity since its method returned. */
    void prepare() {
        if (!guards.isEmpty() && status.isRollbackOnly()) {
            if (doomed) {
                return; // The manager knows, and commits only to have JPA report the rollback.
            }
            // Spring's JDBC manager no longer looks, and would commit the rows of a write that failed.
            throw new GuardException("The transaction was marked rollback-only while it was about to commit");
        }
        GuardedWrite open = write;
        if (open != null) {
            flushEntities();
            List.copyOf(calls).forEach(call -> call.addTo(open));
            open.prepare();
        }
        prepared = true;
    }

    private void flushEntities() {
        if (!status.isReadOnly()) {
            status.flush();
        }
    }

    /** Before the application's own callbacks, so that they find the caches cleared. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        doomed = status.isRollbackOnly();
    }

    @Override
    public void afterCommit() {
        GuardedWrite open = followedWrite;
        if (open != null) {
            followedCalls.forEach(call -> call.offerTo(open)); // By now JPA has generated every id.
        }
        end();
    }

    @Override
    public void afterCompletion(int outcome) {
        if (outer == null) {
            INNERMOST.remove();
        }
        try {
            // After such a failure Spring does not roll back, and releasing the connection may commit.
            if (outcome == STATUS_UNKNOWN && write != null && !prepared) {
                write.prepare();
            }
        } finally {
            end();
        }
    }

    private void end() {
        ended = true;
        if (followedWrite != null) {
            followedWrite.close();
        }
        if (write != null) {
            write.close();
        }
    }
}
