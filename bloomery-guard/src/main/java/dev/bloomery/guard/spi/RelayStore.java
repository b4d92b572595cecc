package dev.bloomery.guard.spi;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the process that reads a database's change log passes it on to the others. Everything here expires by itself, and may
 * be lost at any time. Each call ends in bounded time, and throws if the store cannot be reached.
 */
public interface RelayStore {
    /** The most that {@link #read} returns. */
    int ENTRIES_A_READ = 128;

    /** An entry of a relay log. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Numbered(long number, byte[] bytes) {}

    /** Makes the candidate the database's leader for a term, unless another is. A term of zero gives that up. */
    boolean elect(String database, String candidate, Duration term);

    /** Adds an entry to a stream's relay log, unless it is there, and keeps only the last {@code keep}. Numbers start at 1. */
    void append(String stream, Numbered entry, int keep);

    /** The entries after a number, in order and starting with the oldest that is left. */
    List<Numbered> read(String stream, long after);

    /** The number of the last entry, or 0. */
    long last(String stream);

    /** Stores a part of a snapshot of filters, for a few minutes. */
    void putChunk(String snapshot, int index, byte[] bytes);

    /** Returns null for a chunk that is gone. */
    byte @Nullable [] chunk(String snapshot, int index);

    void deleteChunks(String snapshot, int count);
}
