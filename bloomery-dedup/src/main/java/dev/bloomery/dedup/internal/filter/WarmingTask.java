package dev.bloomery.dedup.internal.filter;

import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Fills a cold filter from a source, in the background. A source may be slow, so warming has a queue of its own. */
public final class WarmingTask {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.dedup");
    private static final TaskQueue QUEUE = new TaskQueue("dedup-warming", 4, LOG);
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final long LONGEST_BACKOFF_SECONDS = 60;

    public final RecurringTask task;

    private final String title;
    private final Memory memory;
    private final StateLog states;
    private final @Nullable Source source;
    private final Duration settle;
    private volatile @Nullable Throwable failure;
    private long backoffSeconds;

    /** The hashes of all keys that were done in the last window. */
    public interface Source {
        void forEach(LongConsumer hashes) throws Exception;
    }

    /** It starts when its {@link #task} is woken. Without a source, it only tends the memory and logs its state. */
    public WarmingTask(Terms terms, Memory memory, @Nullable Source source, Duration settle) {
        this.title = "Deduplicator \"" + terms.name() + "\": the warming";
        this.memory = memory;
        this.states = new StateLog(terms);
        this.source = source;
        this.settle = settle;
        this.task = QUEUE.task(title, PAUSE, this::run);
    }

    private Duration run() {
        states.note(memory.status());
        try (Memory.Warming warming = memory.tend(source == null ? null : settle)) {
            return warming == null || source == null ? PAUSE : fill(warming, source);
        }
    }

    /** Each failure doubles the pause, because a source that fails late has read a lot. */
    private Duration fill(Memory.Warming warming, Source source) {
        try {
            WarmingSink sink = new WarmingSink(warming, task::isClosed);
            source.forEach(sink);
            sink.finish();
            failure = null;
            backoffSeconds = 0;
            return PAUSE;
        } catch (Exception | Error e) {
            failure = e;
            LOG.log(task.isClosed() ? Level.DEBUG : Level.WARNING, title + " will be tried again", e);
            backoffSeconds = Math.min(Math.max(1, 2 * backoffSeconds), LONGEST_BACKOFF_SECONDS);
            return Duration.ofSeconds(backoffSeconds);
        }
    }

    /** What the last reading of the source threw, or null. */
    public @Nullable Throwable failure() {
        return failure;
    }
}
