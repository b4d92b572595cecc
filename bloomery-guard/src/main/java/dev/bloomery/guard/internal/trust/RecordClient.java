package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.GuardRecord.Report;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.guard.spi.SharedStore;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One process's side of the guard's record: it sends reports, renews its locks, and gives the replies to {@link Trust}. */
public final class RecordClient {
    /** Where reports go. See {@link SharedStore#exchange}. */
    public interface Transport {
        List<CompletableFuture<Content>> exchange(List<Report> reports);
    }

    private record Exchange(RecordClient client, Report report, long began, long alarms, CompletableFuture<?> done) {}

    public final GuardRecord record;

    private final Transport transport;
    private final Settings settings;
    private final Trust trust;
    private final Lifecycle lifecycle;
    private final AtomicLong unreportedDeletes = new AtomicLong();
    private final Map<Role, Lock> held = new ConcurrentHashMap<>();

    /** There is one exchange at a time, so that readings keep their order and nothing is counted twice. */
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(true);

    private volatile boolean bypasses;
    private volatile Runnable onReading = () -> {};

    public RecordClient(GuardRecord record, Transport transport, Settings settings, Trust trust, Lifecycle lifecycle) {
        this.record = record;
        this.transport = transport;
        this.settings = settings;
        this.trust = trust;
        this.lifecycle = lifecycle;
    }

    /** Starts an exchange for each client that has none under way, in one batch. They all have one transport. */
    public static void exchangeAll(List<RecordClient> clients) {
        send(clients.stream().map(RecordClient::begin).filter(Objects::nonNull).toList());
    }

    /** Reports and reads now, unless the switch is off. A failure is kept in the {@link TrustState}. */
    public void exchange() {
        while (!trust.state().isOff()) {
            awaitExchange();
            Exchange exchange = begin();
            if (exchange != null) {
                send(List.of(exchange));
                Lifecycle.await(exchange.done, lifecycle + " stopped waiting");
                return;
            }
        }
    }

    /** Reads the record now. Throws if the guard is off, or the record cannot be read or has other settings. */
    public Content read() {
        exchange();
        trust.requireOn();
        return trust.requireAgreement();
    }

    public void awaitExchange() {
        CompletableFuture<?> current;
        synchronized (this) {
            current = inFlight;
        }
        Lifecycle.await(current, lifecycle + " stopped waiting");
    }

    private synchronized @Nullable Exchange begin() {
        if (!inFlight.isDone()) {
            return null;
        }
        TrustState state = trust.state();
        if (state.isOff()) {
            return null;
        }
        long alarms = state.record().unreportedAlarms();
        Report report = new Report(
                settings.name(),
                state.rules().settings(),
                state.position().flips(),
                settings.hold(),
                unreportedDeletes.get(),
                alarms > 0,
                bypasses,
                Map.copyOf(held));
        inFlight = new CompletableFuture<>();
        return new Exchange(this, report, lifecycle.now(), alarms, inFlight);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome goes to end.
    private static void send(List<Exchange> exchanges) {
        if (exchanges.isEmpty()) {
            return;
        }
        List<CompletableFuture<Content>> replies;
        try {
            replies = exchanges
                    .get(0)
                    .client
                    .transport
                    .exchange(exchanges.stream().map(Exchange::report).toList());
        } catch (RuntimeException | Error e) {
            replies = Collections.nCopies(exchanges.size(), CompletableFuture.failedFuture(e));
        }
        for (int i = 0; i < exchanges.size(); i++) {
            Exchange exchange = exchanges.get(i);
            replies.get(i).whenComplete((content, failure) -> exchange.client.end(exchange, content, failure));
        }
    }

    private void end(Exchange exchange, Content content, @Nullable Throwable failure) {
        try {
            if (failure != null) {
                Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                trust.update(state -> state.withStoreFailure(
                        String.valueOf(Objects.requireNonNull(cause).getMessage())));
                return;
            }
            unreportedDeletes.addAndGet(-exchange.report.deletes());
            exchange.report.renewals().forEach((role, lock) -> {
                Lock current = content.locks().get(role);
                if (current == null || !current.owner().equals(lock.owner())) {
                    held.remove(role, lock);
                }
            });
            trust.update(state -> state.withContent(content, exchange.began, exchange.alarms));
            onReading.run();
        } finally {
            exchange.done.complete(null);
        }
    }

    /** The listener runs after each reading of the record, and must not block. */
    public void onReading(Runnable listener) {
        onReading = listener;
    }

    /** From now on this process may commit rows without putting them in any shared filter. */
    public void declareBypass() {
        bypasses = true;
    }

    public void countDeletes(long rows) {
        unreportedDeletes.addAndGet(rows);
    }

    /** Takes the role if no other process has it. Every report then renews the lock. */
    public boolean lead(Role role, String owner) {
        Lock lock = new Lock(owner, settings.lease());
        boolean taken = record.lock(role, lock);
        if (taken) {
            held.put(role, lock);
        }
        return taken;
    }

    /** Whether the owner had the role at the last exchange. */
    public boolean leads(Role role, String owner) {
        Lock lock = held.get(role);
        return lock != null && lock.owner().equals(owner);
    }

    /** Gives the role up. If the store cannot be told, the lock runs out. */
    public void resign(Role role, String owner) {
        try {
            if (held.remove(role, new Lock(owner, settings.lease())) && trust.storeAnswers()) {
                awaitExchange(); // It may still renew the lock.
                record.unlock(role, owner);
            }
        } catch (RuntimeException e) {
            lifecycle.log(Level.DEBUG, "a lock is left to run out: " + e);
        }
    }
}
