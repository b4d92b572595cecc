package dev.bloomery.redis.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** For how long a reading of the record may be relied on, by a clock that the test moves. */
class RecentViewTest {
    private static final long MILLISECOND = 1_000_000;

    @Test
    void aViewServesForNinetyMillisecondsAndANewRecordSettlesAfterAHundred() throws IOException {
        try (RedisServer server = RedisServer.start();
                Link link = Link.to(server.uri(), Duration.ofMinutes(1))) {
            AtomicLong now = new AtomicLong();
            FilterOptions options = new FilterOptions("string", Duration.ZERO, Duration.ZERO, Duration.ZERO);
            FilterRecord record = new FilterRecord(new Poller(link), new KeyNames("f"), options, now::get);
            View first = record.call("create", "unfilled", 0);
            assertThat(first.settledAt()).isEqualTo(100 * MILLISECOND);

            now.set(90 * MILLISECOND - 1);
            assertThat(record.recent().join()).isSameAs(first);
            now.set(90 * MILLISECOND);
            assertThat(record.recent().join().askedAt()).isEqualTo(90 * MILLISECOND);
            assertThat(record.latest().settledAt()).isEqualTo(100 * MILLISECOND);
            assertThat(record.poll(first, null).join()).isPresent();

            server.call("FLUSHALL");
            now.set(500 * MILLISECOND);
            assertThat(record.poll(first, null).join()).isEmpty();
            assertThat(record.recent().join().settledAt()).isEqualTo(600 * MILLISECOND);
        }
    }
}
