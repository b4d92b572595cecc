package dev.bloomery.internal.kind.fuse;

import static dev.bloomery.internal.kind.fuse.HashRuns.BUCKETS;

import dev.bloomery.FilterKind;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes one static filter from any number of hashes, with or without repeats. The same set of hashes always gives the
 * same bits. It is not thread-safe.
 *
 * <p>The hashes wait {@linkplain HashRuns on disk}, and are read twice, on all cores. The first pass counts the distinct
 * ones, which fixes the size. The second solves the shards, and packs each straight into the filter. So the heap holds
 * the filter and one shard for each thread, and there are fewer threads if it has no room for more.
 */
public final class FuseBuilder implements AutoCloseable {
    /** Fewer hashes than this are not worth another thread. */
    private static final long THREAD_HASHES = 200_000;

    private final HashRuns runs;
    private final double fpp;
    private final int[] distinct = new int[BUCKETS];

    public FuseBuilder(double fpp, Path temporaryFolder) {
        FuseSizing.width(0, fpp); // A rate that no filter can have is refused before the keys are read.
        this.fpp = fpp;
        this.runs = new HashRuns(temporaryFolder);
    }

    public void add(long hash) {
        runs.add(hash);
    }

    public void add(long[] hashes, int count) {
        runs.add(hashes, count);
    }

    /** Call it once. After each shard, some thread tells {@code progress} how many hashes it had, with repeats. */
    public FuseTable build(LongConsumer progress) {
        runs.finish();
        countDistinct();
        long keys = keysIn(0, BUCKETS);
        Settings settings = new Settings(FilterKind.STATIC, Math.max(1, keys), fpp);
        int width = FuseSizing.width(keys, fpp);
        int shards = FuseSizing.shards(keys);
        int span = BUCKETS / shards;
        int[] sizes = IntStream.range(0, shards)
                .map(shard -> Math.toIntExact(keysIn(shard * span, (shard + 1) * span)))
                .toArray();
        int largest = Arrays.stream(sizes).max().orElseThrow();
        ShardShape listShape = new ShardShape(shards, FuseSizing.blockBits(largest));
        Words list = new HeapWords(listShape.words());
        long blocks = 0;
        for (int shard = 0; shard < shards; shard++) {
            int starts = FuseSizing.starts(sizes[shard], listShape.blockBits());
            list.set(shard, Shard.of(blocks, starts, 0));
            blocks += starts + Shard.TAIL_BLOCKS;
        }
        SlotShape shape = new SlotShape(blocks << listShape.blockBits(), width);
        Words slots = new HeapWords(shape.words());

        int mostSlots =
                (FuseSizing.starts(largest, listShape.blockBits()) + Shard.TAIL_BLOCKS) << listShape.blockBits();
        long threadBytes = Peeler.bytes(largest, mostSlots) + DistinctHashes.bytes(largest / span);
        inParallel(shards, threadsFor(threadBytes, shape.bytes()), () -> {
            Source source = new Source();
            Peeler peeler = new Peeler(largest, mostSlots, listShape.blockBits(), width);
            return shard -> {
                long solved = solve(source, peeler, shard * span, (shard + 1) * span, list.get(shard));
                list.set(shard, solved);
                peeler.pack(solved, slots);
                progress.accept(hashesIn(shard * span, (shard + 1) * span));
            };
        });
        return new FuseTable(
                settings, Segment.of(listShape, list), new Segment(new Segment.Info(shape, 0, keys, 0), slots));
    }

    private void countDistinct() {
        long hashes = hashesIn(0, BUCKETS);
        long threads = Math.min(1 + hashes / THREAD_HASHES, threadsFor(DistinctHashes.bytes(1 + hashes / BUCKETS), 0));
        inParallel(BUCKETS, threads, () -> {
            Source source = new Source();
            return bucket -> distinct[bucket] = source.distinctIn(bucket).size();
        });
    }

    /** Returns the shard with the first seed that works. Each works with a chance of more than a half. */
    private long solve(Source source, Peeler peeler, int firstBucket, int endBucket, long shard) {
        int starts = (int) Shard.starts(shard);
        for (int seed = 0; seed < Shard.SEEDS; seed++) {
            int keys = source.copy(firstBucket, endBucket, peeler.slots());
            if (peeler.solve(keys, starts, seed)) {
                return Shard.of(Shard.firstBlock(shard), starts, seed);
            }
        }
        throw new IllegalStateException("these keys' hashes are not random; build the filter with another seed");
    }

    private long keysIn(int firstBucket, int endBucket) {
        return Arrays.stream(distinct, firstBucket, endBucket).asLongStream().sum();
    }

    private long hashesIn(int firstBucket, int endBucket) {
        return IntStream.range(firstBucket, endBucket).mapToLong(runs::size).sum();
    }

    /** One thread's access to the distinct hashes. */
    private final class Source {
        private final HashRuns.Reader reader = runs.new Reader();
        private final DistinctHashes set = new DistinctHashes();
        private int copied;

        DistinctHashes distinctIn(int bucket) {
            set.clear(runs.size(bucket));
            reader.read(bucket, bucket + 1, set);
            return set;
        }

        /** Returns the number of hashes. */
        int copy(int firstBucket, int endBucket, long[] target) {
            copied = 0;
            if (keysIn(firstBucket, endBucket) == hashesIn(firstBucket, endBucket)) {
                reader.read(firstBucket, endBucket, (hashes, from, to) -> {
                    System.arraycopy(hashes, from, target, copied, to - from);
                    copied += to - from;
                });
            } else {
                for (int bucket = firstBucket; bucket < endBucket; bucket++) {
                    distinctIn(bucket).copyTo(target, copied);
                    copied += distinct[bucket];
                }
            }
            return copied;
        }
    }

    /** One for each core, as far as they fit into half of the heap that the filter leaves. */
    private static long threadsFor(long threadBytes, long filterBytes) {
        Runtime runtime = Runtime.getRuntime();
        return Math.max(
                1, Math.min(runtime.availableProcessors(), (runtime.maxMemory() - filterBytes) / 2 / threadBytes));
    }

    /** Each thread gets its own worker, and takes the next task until none is left or one has failed. */
    private static void inParallel(int tasks, long threads, Supplier<IntConsumer> workers) {
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, (int) Math.min(tasks, threads)).parallel().forEach(thread -> {
            try {
                IntConsumer worker = workers.get();
                for (int task = next.getAndIncrement(); task < tasks; task = next.getAndIncrement()) {
                    worker.accept(task);
                }
            } finally {
                next.set(tasks);
            }
        });
    }

    /** Deletes the temporary file. */
    @Override
    public void close() {
        runs.close();
    }
}
