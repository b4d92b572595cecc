package dev.bloomery.internal.kind.fuse;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps any number of hashes, and hands them back by bucket, which is their top ten bits.
 *
 * <p>Hashes collect in runs of a million. A full run is sorted by bucket and goes to a temporary file, which on Unix has
 * no name from the moment it is opened, and so never outlives the process. The last run stays in memory. One thread adds;
 * after {@link #finish}, each thread may have a {@link Reader}.
 */
final class HashRuns implements AutoCloseable {
    static final int BUCKETS = ShardShape.MAX_SHARDS;
    private static final int BUCKET_SHIFT = Long.SIZE - Integer.numberOfTrailingZeros(BUCKETS);
    private static final int RUN = 1 << 20;

    /** Hashes in one read or write. */
    private static final int TRANSFER = 1 << 14;

    private final Path folder;

    /** For each run, where each of its buckets starts, and where the last one ends. */
    private final List<int[]> runs = new ArrayList<>();

    private final long[] bucketSizes = new long[BUCKETS];
    private long[] pending = new long[16];
    private long[] sorted = {};
    private int count;
    private @Nullable FileChannel file;

    /** Takes a range of an array. */
    interface Sink {
        void accept(long[] hashes, int from, int to);
    }

    HashRuns(Path folder) {
        this.folder = folder;
    }

    void add(long[] hashes, int length) {
        for (int done = 0, part; done < length; done += part) {
            makeRoom();
            part = Math.min(length - done, pending.length - count);
            System.arraycopy(hashes, done, pending, count, part);
            count += part;
        }
    }

    void add(long hash) {
        makeRoom();
        pending[count++] = hash;
    }

    private void makeRoom() {
        if (count == RUN) {
            spill();
        } else if (count == pending.length) {
            pending = Arrays.copyOf(pending, 4 * count);
        }
    }

    /** If the write fails, nothing has changed, and the next hash tries it again. */
    private void spill() {
        int[] starts = sort();
        ByteBuffer buffer = transferBuffer();
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile(folder, "bloomery", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            for (int from = 0; from < RUN; from += TRANSFER) {
                buffer.clear().asLongBuffer().put(sorted, from, TRANSFER);
                while (buffer.hasRemaining()) {
                    file.write(buffer, position(runs.size(), from) + buffer.position());
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        endRun(starts);
    }

    /** Call it once, after the last hash. */
    void finish() {
        endRun(sort());
        pending = new long[0];
    }

    private int[] sort() {
        if (sorted.length < count) {
            sorted = new long[count];
        }
        long[] from = pending;
        long[] to = sorted;
        int[] starts = new int[BUCKETS + 1];
        for (int i = 0; i < count; i++) {
            starts[(int) (from[i] >>> BUCKET_SHIFT) + 1]++;
        }
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            starts[bucket + 1] += starts[bucket];
        }
        int[] next = starts.clone();
        for (int i = 0; i < count; i++) {
            to[next[(int) (from[i] >>> BUCKET_SHIFT)]++] = from[i];
        }
        return starts;
    }

    private void endRun(int[] starts) {
        runs.add(starts);
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            bucketSizes[bucket] += starts[bucket + 1] - starts[bucket];
        }
        count = 0;
    }

    /** The hashes in a bucket, with repeats. */
    long size(int bucket) {
        return bucketSizes[bucket];
    }

    /** One thread's access to the buckets. */
    final class Reader {
        private final ByteBuffer buffer = file == null ? ByteBuffer.allocate(0) : transferBuffer();
        private final LongBuffer longs = buffer.asLongBuffer();
        private final long[] hashes = new long[longs.capacity()];

        /** Hands over the hashes of the buckets from {@code first} to before {@code end}. */
        void read(int first, int end, Sink sink) {
            int last = runs.size() - 1;
            for (int run = 0; file != null && run < last; run++) {
                int to = runs.get(run)[end];
                for (int from = runs.get(run)[first]; from < to; from += TRANSFER) {
                    int length = Math.min(to - from, TRANSFER);
                    fill(file, position(run, from), length);
                    sink.accept(hashes, 0, length);
                }
            }
            sink.accept(sorted, runs.get(last)[first], runs.get(last)[end]);
        }

        private void fill(FileChannel source, long position, int length) {
            try {
                for (buffer.clear().limit(length * Long.BYTES); buffer.hasRemaining(); ) {
                    if (source.read(buffer, position + buffer.position()) < 0) {
                        throw new EOFException("the file was cut short");
                    }
                }
            } catch (IOException e) {
                throw failure(e);
            }
            longs.get(0, hashes, 0, length);
        }
    }

    private static ByteBuffer transferBuffer() {
        return ByteBuffer.allocate(TRANSFER * Long.BYTES).order(ByteOrder.nativeOrder());
    }

    private static long position(int run, int index) {
        return ((long) run * RUN + index) * Long.BYTES;
    }

    private UncheckedIOException failure(IOException cause) {
        String problem = cause instanceof FileSystemException
                ? "no file can be made there"
                : Objects.toString(cause.getMessage(), "interrupted");
        String message = "cannot keep hashes (8 bytes a key) in " + folder + " (" + problem
                + "); name a folder with room, with temporaryFolder() or on the command line with TMPDIR";
        return new UncheckedIOException(message, new IOException(message, cause));
    }

    @Override
    public void close() {
        pending = new long[0];
        sorted = pending;
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
