package dev.bloomery.spark;

import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.HeaderCodec;
import dev.bloomery.internal.format.RangeWriter;
import dev.bloomery.internal.kind.bloom.BloomRange;
import dev.bloomery.internal.layout.Layout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * Builds a Bloom filter that no process holds whole. The top bits of a key's hash pick the range of the filter that has
 * all its bits. So the hashes are shuffled by range, one task fills each range, and the driver fetches the ranges in
 * order and writes them as a stream.
 *
 * <p>Tasks write nothing but Spark's own blocks, and setting a bit twice changes nothing, so Spark may repeat any task.
 * One danger is left. If an input partition gives other keys when it is read again, the ranges that were filled before
 * and after hold parts of different sets of keys. So every range learns the {@linkplain HashBlocks totals} of all the
 * input that it was filled from, and the driver requires them to be equal.
 *
 * <p>Only arrays and tuples travel, which every serializer of Spark's can write.
 */
final class FilterJob {
    private static final Logger LOG = LoggerFactory.getLogger(SparkFilters.class);

    private final KeyColumn keys;
    private final Header header;
    private final RangePlan plan;

    FilterJob(KeyColumn keys, Header header) {
        this.keys = keys;
        this.header = header;
        this.plan = RangePlan.of(layout(header), keys.session().sparkContext().defaultParallelism());
    }

    /** Returns how many keys were read. */
    long writeTo(OutputStream out) throws IOException {
        JavaRDD<Tuple2<long[], byte[]>> ranges = ranges().setName("Bloomery filter ranges");
        // All ranges are filled at once, and wait on the executors' disks until the driver is ready for them.
        ranges.persist(StorageLevel.DISK_ONLY());
        try {
            ranges.count();
            long read = join(ranges, out);
            if (read > header.settings().expectedKeys()) {
                LOG.warn(
                        "The filter is sized for {} keys, but {} were read. Unless they repeat, its rate is above {}.",
                        header.settings().expectedKeys(),
                        read,
                        header.settings().fpp());
            }
            return read;
        } finally {
            ranges.unpersist(false);
        }
    }

    private JavaRDD<Tuple2<long[], byte[]>> ranges() {
        String keyTypeId = header.keyTypeId();
        long seed = header.seed();
        byte[] storedHeader = HeaderCodec.encode(header);
        int count = plan.ranges();
        return keys.rows()
                .mapPartitionsToPair(rows -> new HashBlocks(rows, new ColumnKeys(keyTypeId), seed, count))
                .partitionBy(new HashPartitioner(count))
                .values()
                .mapPartitionsWithIndex((index, blocks) -> fill(storedHeader, index, count, blocks), false);
    }

    private static Iterator<Tuple2<long[], byte[]>> fill(
            byte[] storedHeader, int index, int count, Iterator<byte[]> blocks) throws IOException {
        Layout layout = layout(HeaderCodec.decode(new ByteArrayInputStream(storedHeader), "the job's header"));
        BloomRange range = new BloomRange(layout, index, count);
        long[] totals = new long[HashBlocks.TOTALS];
        while (blocks.hasNext()) {
            LongBuffer block = HashBlocks.open(blocks.next());
            for (int i = 0; i < totals.length; i++) {
                totals[i] += block.get();
            }
            range.putEach(block);
        }
        return List.of(new Tuple2<>(totals, range.bytes())).iterator();
    }

    private long join(JavaRDD<Tuple2<long[], byte[]>> ranges, OutputStream out) throws IOException {
        RangeWriter writer = new RangeWriter(header, out);
        long[] totals = null;
        for (int first = 0; first < plan.ranges(); first += plan.rangesPerFetch()) {
            int[] fetched =
                    IntStream.range(first, first + plan.rangesPerFetch()).toArray();
            for (List<Tuple2<long[], byte[]>> partition : ranges.collectPartitions(fetched)) {
                Tuple2<long[], byte[]> range = partition.get(0);
                if (totals != null && !Arrays.equals(totals, range._1())) {
                    throw new IllegalStateException("a task ran twice, and its input gave other keys the second time,"
                            + " so the filter could lack keys; save or checkpoint the dataset, and build from that");
                }
                totals = range._1();
                writer.write(range._2());
            }
        }
        writer.finish();
        return Objects.requireNonNull(totals)[HashBlocks.KEY_COUNT];
    }

    private static Layout layout(Header header) {
        return (Layout) header.segments().get(0).shape();
    }
}
