package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Settings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Which process reads the log for which table, and how its entries reach the filters. The follower's thread calls it. */
public interface Distribution {
    /** Takes a stream's entries, in order. A failure ends the stream. */
    interface Sink {
        void publish(LogEntry entry);

        default boolean isRemote() {
            return false;
        }

        /** May hold the stream's thread for this long, but only while no barrier needs it. */
        default void pause(Duration longest) {}
    }

    /** The name under which a guard's changes travel. */
    String keyOf(GuardContext guard);

    /** Returns the feeds whose tables this process reads, on the named stream. It gives up all other feeds. */
    List<LogFeed> lead(List<LogFeed> candidates, String stream) throws SQLException;

    /** Binds each feed to the applier of the stream that has its table. {@code stream} names this process's own. */
    void route(List<LogFeed> feeds, String stream);

    Sink sink(String stream);

    /** Starts whatever keeps this process's filters equal to the other processes'. */
    default void join(LogFeed feed, Runnable reconsider) {}

    /** For how long after a rebuild another process may still answer from the former filters. */
    default Duration handover(Settings settings) {
        return Duration.ZERO;
    }

    /** For a process that reads the log for itself. */
    final class Alone implements Distribution {
        private LogApplier applier = new LogApplier("", () -> {});

        @Override
        public String keyOf(GuardContext guard) {
            return UUID.randomUUID().toString();
        }

        @Override
        public List<LogFeed> lead(List<LogFeed> candidates, String stream) {
            return candidates;
        }

        @Override
        public void route(List<LogFeed> feeds, String stream) {
            if (!applier.stream.equals(stream)) {
                applier.close();
                applier = new LogApplier(stream, () -> {});
            }
            feeds.forEach(feed -> feed.bind(applier));
        }

        @Override
        public Sink sink(String stream) {
            LogApplier target = applier;
            return new Sink() {
                @Override
                public void publish(LogEntry entry) {
                    target.apply(0, entry);
                }

                @Override
                public void pause(Duration longest) {
                    target.pauseUntilAwaited(longest);
                }
            };
        }
    }
}
