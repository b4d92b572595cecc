package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.BloomFilter;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.feed.log.LocalCopy;
import dev.bloomery.guard.spi.RelayStore;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A guard's filters on their way to another process: their files, one after another, cut into chunks. The files' checksums
 * show any damage.
 *
 * @param entry see {@link LocalCopy.Snapshot}
 */
record StoredSnapshot(String build, long entry, String id, int chunks) {
    private static final int CHUNK_BYTES = 512 << 10;

    static StoredSnapshot parse(String text) {
        String[] parts = text.split(" ", -1);
        return new StoredSnapshot(parts[0], Long.parseLong(parts[1]), parts[2], Integer.parseInt(parts[3]));
    }

    @Override
    public String toString() {
        return build + " " + entry + " " + id + " " + chunks;
    }

    static StoredSnapshot write(RelayStore store, LocalCopy.Snapshot snapshot) throws IOException {
        String id = UUID.randomUUID().toString();
        AtomicInteger chunks = new AtomicInteger();
        OutputStream toStore = new OutputStream() {
            @Override
            public void write(int one) {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                for (int done = 0; done < length; done += CHUNK_BYTES) {
                    byte[] chunk = Arrays.copyOfRange(bytes, from + done, from + Math.min(length, done + CHUNK_BYTES));
                    store.putChunk(id, chunks.getAndIncrement(), chunk);
                }
            }
        };
        try (OutputStream out = new BufferedOutputStream(toStore, CHUNK_BYTES)) {
            for (BloomFilter<Object> filter : snapshot.filters()) {
                filter.writeTo(out);
            }
        }
        return new StoredSnapshot(snapshot.build().id(), snapshot.entry(), id, chunks.get());
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    List<BloomFilter<Object>> read(RelayStore store, LocalCopy target, int columns) throws IOException {
        Enumeration<InputStream> parts = new Enumeration<>() {
            private int next;

            @Override
            public boolean hasMoreElements() {
                return next < chunks;
            }

            @Override
            public InputStream nextElement() {
                byte[] chunk = store.chunk(id, next++);
                if (chunk == null) {
                    throw new GuardException("the snapshot was removed from the shared store before it had been read");
                }
                return new ByteArrayInputStream(chunk);
            }
        };
        InputStream in = new SequenceInputStream(parts);
        List<BloomFilter<Object>> filters = new ArrayList<>();
        while (filters.size() < columns) {
            filters.add(BloomFilter.readFrom(in, target.filter(filters.size()).keyType()));
        }
        return filters;
    }

    void delete(RelayStore store) {
        store.deleteChunks(id, chunks);
    }
}
