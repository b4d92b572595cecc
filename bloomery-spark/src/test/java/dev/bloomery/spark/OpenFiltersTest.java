package dev.bloomery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFiltersTest {
    @TempDir
    Path folder;

    private FilterPath save(String name) throws IOException {
        BloomFilter.create(KeyType.longs(), 10, 0.01).writeTo(folder.resolve(name));
        return new FilterPath(new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()), new Configuration());
    }

    @Test
    void aFileIsLetGoOnlyWhenItIsIdle() throws IOException {
        AtomicLong nanos = new AtomicLong();
        OpenFilters filters = new OpenFilters(nanos::get);
        FilterPath busy = save("busy");
        FilterPath idle = save("idle");
        OpenFilter busyFilter = filters.get(busy);
        OpenFilter idleFilter = filters.get(idle);

        for (int i = 0; i < 2; i++) {
            nanos.addAndGet(OpenFilters.IDLE.toNanos() - 1);
            assertThat(filters.get(busy)).isSameAs(busyFilter);
        }

        assertThat(filters.get(idle)).isNotSameAs(idleFilter);
    }
}
