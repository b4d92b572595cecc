package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.LocalFilter;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.cache.LocalCache;
import dev.bloomery.guard.internal.feed.log.Distribution;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.internal.write.LocalWrite;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A guard that has all its state in this process. Nothing changes unseen, so its leases never end. It is also the mode of wrapped writes. */
final class LocalDeployment implements Deployment, Mode {
    private static final TaskQueue CHECKS = new TaskQueue("check", 2, Lifecycle.LOG);

    private final Settings settings;
    private final Ticker ticker;

    LocalDeployment(Settings settings, Ticker ticker) {
        this.settings = settings;
        this.ticker = ticker;
    }

    @Override
    public TrustState.Rules rules(Source source) {
        return new TrustState.Rules(settings.name(), "", TrustState.FOREVER, 0);
    }

    @Override
    public GuardSwitch guardSwitch() {
        return new LocalSwitch();
    }

    @Override
    public RecordClient recordClient(Trust trust, Lifecycle lifecycle) {
        LocalRecord record = new LocalRecord(ticker);
        RecordClient.Transport inMemory = reports -> reports.stream()
                .map(record::exchange)
                .map(CompletableFuture::completedFuture)
                .toList();
        return new RecordClient(record, inMemory, settings, trust, lifecycle);
    }

    @Override
    public Optional<Shelf> sharedValues() {
        return Optional.empty();
    }

    @Override
    public Mode mode() {
        LogSettings log = settings.log();
        return log == null ? this : new FollowingMode(settings, log, database -> new Distribution.Alone(), ticker);
    }

    @Override
    public TaskQueue checks() {
        return CHECKS;
    }

    @Override
    public void start(GuardContext guard) {}

    @Override
    public void check(GuardContext guard) {
        guard.client().exchange();
    }

    @Override
    public void setSwitch(GuardContext guard, boolean off) {
        guard.killSwitch().set(off);
    }

    @Override
    public GuardFilter filter(Source source, int column) {
        return new LocalFilter(source.keyType(column));
    }

    @Override
    public Shelf absences() {
        return LocalCache.ofAbsences(settings.absenceLifetime(), ticker);
    }

    @Override
    public Writes writes(GuardContext guard) {
        return () -> new LocalWrite(guard);
    }
}
