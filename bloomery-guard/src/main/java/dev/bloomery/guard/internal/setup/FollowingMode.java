package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.cache.LocalCache;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.feed.log.Distribution;
import dev.bloomery.guard.internal.feed.log.Follower;
import dev.bloomery.guard.internal.feed.log.LogFeed;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.internal.feed.log.OwnWrites;
import dev.bloomery.guard.internal.feed.log.Slot;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.internal.runtime.Ticker;
import java.util.function.Function;

/** The filters get their keys from the change log. They and the cached absences are in each process's own memory. */
final class FollowingMode implements Mode {
    private final Settings settings;
    private final LogSettings log;
    private final Function<LoggedDatabase, Distribution> distribution;
    private final Ticker ticker;

    FollowingMode(
            Settings settings, LogSettings log, Function<LoggedDatabase, Distribution> distribution, Ticker ticker) {
        this.settings = settings;
        this.log = log;
        this.distribution = distribution;
        this.ticker = ticker;
    }

    @Override
    public GuardFilter filter(Source source, int column) {
        return Slot.filter(Column.slots(source, column));
    }

    @Override
    public Shelf absences() {
        return LocalCache.ofAbsences(settings.absenceLifetime(), ticker);
    }

    @Override
    public Writes writes(GuardContext guard) {
        return new OwnWrites(guard);
    }

    @Override
    public ChangeFeed feed(GuardContext guard, Writes writes, DatabaseQueues queues) {
        Follower follower = Follower.of(log.log(), settings.store(), distribution, ticker);
        guard.source().checkScansWith(follower.database::requireSamePrimary);
        return new LogFeed(guard, log, follower, (OwnWrites) writes);
    }
}
