package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.feed.CatchUp;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Shelf;

/** How a guard's filters get new keys, which decides where they and the cached absences are kept. */
public interface Mode {
    GuardFilter filter(Source source, int column);

    Shelf absences();

    Writes writes(GuardContext guard);

    /** Whether an insert fails while the shared store cannot be reached. */
    default boolean writesNeedStore() {
        return false;
    }

    default ChangeFeed feed(GuardContext guard, Writes writes, DatabaseQueues queues) {
        Source.Cursor cursor = guard.source().cursor();
        return cursor == null ? ChangeFeed.NONE : new CatchUp(cursor, guard, writes, queues.catchUps());
    }
}
