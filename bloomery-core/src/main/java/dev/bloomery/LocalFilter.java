package dev.bloomery;

import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.format.AtomicFile;
import dev.bloomery.internal.format.FilterFileWriter;
import dev.bloomery.internal.format.StoredFilter;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.kind.counting.CountingTable;
import dev.bloomery.internal.kind.cuckoo.CuckooTable;
import dev.bloomery.internal.kind.fuse.FuseTable;
import dev.bloomery.internal.kind.growing.GrowingTable;
import dev.bloomery.internal.kind.window.WindowTable;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.nio.file.Path;

/**
 * A filter of any kind in this process's memory.
 *
 * <p>It is serialized as the bytes of its file, and comes back on the heap, with the system clock if it is a time window.
 * Serializing throws {@link NotSerializableException} if the key type has a {@linkplain KeyType#keyed secret}, or a
 * function that is not {@link Serializable}.
 *
 * @param <T> the type of the keys
 */
public abstract sealed class LocalFilter<T> implements MutableFilter<T>, Serializable
        permits BloomFilter, GrowingFilter, CountingFilter, CuckooFilter, WindowFilter, StaticFilter {
    @Serial
    private static final long serialVersionUID = 1;

    final KeyHasher<T> hasher;
    final MutableTable table;
    private final KeyType<T> keyType;

    LocalFilter(KeyType<T> keyType, long seed, MutableTable table) {
        this.keyType = keyType;
        this.hasher = keyType.hasher(seed);
        this.table = table;
    }

    static <T> LocalFilter<T> of(KeyType<T> keyType, long seed, Table table) {
        return switch (table.settings().kind()) {
            case BLOOM -> BloomFilter.of(keyType, seed, (BloomTable) table);
            case GROWING -> new GrowingFilter<>(keyType, seed, (GrowingTable) table);
            case COUNTING -> new CountingFilter<>(keyType, seed, (CountingTable) table);
            case CUCKOO -> new CuckooFilter<>(keyType, seed, (CuckooTable) table);
            case WINDOW -> new WindowFilter<>(keyType, seed, (WindowTable) table);
            case STATIC -> StaticFilter.of(keyType, seed, (FuseTable) table);
        };
    }

    @Override
    public final boolean mightContain(T key) {
        return table.mightContain(hasher.hash(key));
    }

    @Override
    public final boolean put(T key) {
        return table.put(hasher.hash(key));
    }

    @Override
    public final boolean[] mightContainEach(Iterable<? extends T> keys) {
        return KeyBatches.mightContainEach(table, hasher, keys);
    }

    @Override
    public final void putEach(Iterable<? extends T> keys) {
        KeyBatches.putEach(table, hasher, keys);
    }

    @Override
    public final boolean[] putEachReportingNew(Iterable<? extends T> keys) {
        return KeyBatches.putEachReportingNew(table, hasher, keys);
    }

    @Override
    public final KeyType<T> keyType() {
        return keyType;
    }

    @Override
    public final FilterStats stats() {
        return table.stats();
    }

    /** Which kind of filter this is. */
    public final FilterKind kind() {
        return table.settings().kind();
    }

    /** The hash seed. */
    public final long seed() {
        return hasher.seed();
    }

    /**
     * Saves the filter, with every key whose put had returned when this call began. The file is replaced in one step:
     * after a crash or a full disk, the old one is whole. Lookups go on meanwhile; puts wait, except on a {@link
     * BloomFilter}.
     */
    public final void writeTo(Path path) throws IOException {
        AtomicFile.replace(path, this::writeTo);
    }

    /** Writes the bytes of the filter's file to a stream, and leaves it open. */
    public final void writeTo(OutputStream out) throws IOException {
        table.save(segments ->
                FilterFileWriter.write(StoredFilter.of(keyType.id(), seed(), table.settings(), segments), out));
    }

    /**
     * The exact number of bytes that {@link #writeTo} would write now. It reads none of the filter's bits. Only a growing
     * filter and a time window change their size later.
     */
    public final long fileSize() {
        return FilterFileWriter.size(keyType.id(), table);
    }

    @Override
    public final String toString() {
        return table.settings().describe(keyType.id());
    }

    @Serial
    final Object writeReplace() throws NotSerializableException {
        return new SerializedFilter(this, hasher.seed(), table);
    }

    @Serial
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw SerializedFilter.required();
    }
}
