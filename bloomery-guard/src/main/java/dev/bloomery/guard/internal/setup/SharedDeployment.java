package dev.bloomery.guard.internal.setup;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.internal.feed.relay.Relay;
import dev.bloomery.guard.internal.trust.KillSwitch;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.internal.write.SharedWrites;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A guard whose processes share a store. All guards on one store are polled together, and so are those on one switch. */
final class SharedDeployment implements Deployment, Mode {
    private record StoreQueues(TaskQueue checks, TaskQueue renewals) {}

    private static final int THREADS_A_QUEUE = 4;

    private static final LoadingCache<SharedStore, StoreQueues> QUEUES = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(store -> new StoreQueues(
                    new TaskQueue("check", THREADS_A_QUEUE, Lifecycle.LOG),
                    new TaskQueue("renewal", THREADS_A_QUEUE, Lifecycle.LOG)));

    private static final PollGroups<RecordClient> RECORDS =
            new PollGroups<>("record", (first, clients) -> RecordClient.exchangeAll(clients));
    private static final PollGroups<KillSwitch> SWITCHES = new PollGroups<>("switch", KillSwitch::pollAll);

    private final Settings settings;
    private final SharedStore store;
    private final Ticker ticker;
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();

    SharedDeployment(Settings settings, SharedStore store, Ticker ticker) {
        this.ticker = ticker;
        this.settings = settings;
        this.store = store;
    }

    @Override
    public TrustState.Rules rules(Source source) {
        String agreed = "%s; maxWriteTime %s; checkInterval %s; %s%s%s"
                .formatted(
                        source.identity(),
                        settings.maxWriteTime(),
                        settings.checkInterval(),
                        store.settings(),
                        settings.guardSwitch() == null ? "; no switch" : "",
                        settings.log() == null ? "" : "; " + Relay.SETTINGS);
        return new TrustState.Rules(
                settings.name(),
                agreed,
                settings.lease().toNanos(),
                settings.hold().toNanos());
    }

    @Override
    public GuardSwitch guardSwitch() {
        return Objects.requireNonNullElseGet(settings.guardSwitch(), LocalSwitch::new);
    }

    @Override
    public RecordClient recordClient(Trust trust, Lifecycle lifecycle) {
        return new RecordClient(store.record(settings.name()), store::exchange, settings, trust, lifecycle);
    }

    @Override
    public Optional<Shelf> sharedValues() {
        return Optional.of(store.values(settings.name()));
    }

    @Override
    public Mode mode() {
        LogSettings log = settings.log();
        return log == null
                ? this
                : new FollowingMode(settings, log, database -> new Relay(store.relay(), database, ticker), ticker);
    }

    @Override
    public TaskQueue checks() {
        return QUEUES.get(store).checks;
    }

    @Override
    public void start(GuardContext guard) {
        KillSwitch killSwitch = guard.killSwitch();
        Object location = killSwitch.storage() instanceof KillSwitch.Batched batched ? batched.location() : killSwitch;
        stops.add(SWITCHES.join(List.of(store, location), settings.checkInterval(), killSwitch));
        stops.add(RECORDS.join(store, settings.checkInterval(), guard.client()));
    }

    @Override
    public void setSwitch(GuardContext guard, boolean off) {
        if (settings.guardSwitch() == null) {
            throw new IllegalStateException(
                    guard.lifecycle() + " has no switch. Give it one, in every process, with switchIn(...).");
        }
        guard.killSwitch().set(off);
        if (off) {
            long since = guard.trust().state().position().since();
            guard.lifecycle()
                    .sleep(settings.lease().minusNanos(guard.lifecycle().now() - since));
        }
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }

    @Override
    public GuardFilter filter(Source source, int column) {
        return store.filter(settings.name(), source.columns().get(column), source.keyType(column), settings.lease());
    }

    @Override
    public Shelf absences() {
        return store.absences(settings.name(), settings.maxWriteTime());
    }

    @Override
    public Writes writes(GuardContext guard) {
        return new SharedWrites(guard, QUEUES.get(store).renewals);
    }

    @Override
    public boolean writesNeedStore() {
        return true;
    }
}
