package dev.bloomery.internal.table;

import dev.bloomery.FilterStats;
import java.io.IOException;
import java.util.List;

/**
 * The read side of a filter whose keys are 64-bit hashes. A mapped file has only this side. Thread-safe. Batches use
 * the first {@code count} hashes and change none.
 */
public interface Table {
    /** The batch size at which tables are fastest. Any size is correct. */
    int BATCH = 1024;

    boolean mightContain(long hash);

    void mightContainEach(long[] hashes, int count, boolean[] answers);

    Settings settings();

    FilterStats stats();

    /** Hands the table's content to the sink, and holds back any writer that could spoil it until the sink returns. */
    void save(Sink sink) throws IOException;

    /** Receives the content of a table. */
    interface Sink {
        void accept(List<Segment> segments) throws IOException;
    }
}
