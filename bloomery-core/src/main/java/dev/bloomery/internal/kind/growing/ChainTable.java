package dev.bloomery.internal.kind.growing;

import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** A table whose keys are in a chain. Readers take the chain as it is, and writers hold the lock. */
public abstract class ChainTable implements MutableTable {
    protected final Settings settings;
    protected final ReentrantLock lock = new ReentrantLock();
    protected volatile Chain chain;

    protected ChainTable(Settings settings, List<Segment> stored) {
        this.settings = settings;
        this.chain = Chain.of(stored);
    }

    @Override
    public final Settings settings() {
        return settings;
    }

    /** Writers wait, so that the stored counts match the stored bits. */
    @Override
    public final void save(Sink sink) throws IOException {
        lock.lock();
        try {
            sink.accept(chain.segments());
        } finally {
            lock.unlock();
        }
    }
}
