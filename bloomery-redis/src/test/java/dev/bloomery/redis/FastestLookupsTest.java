package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.CAPACITY;
import static dev.bloomery.redis.Fixtures.STORED;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.fileOf;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.keys;
import static dev.bloomery.redis.Fixtures.refill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterFile;
import dev.bloomery.KeyType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two-word layout in a shared filter. */
class FastestLookupsTest extends OnOneServer {
    private static final String RECORD = "bloomery:{f}:record";

    private static BloomFilter<String> onHeap(long capacity, List<String> keys) {
        BloomFilter<String> filter = BloomFilter.builder(KeyType.strings())
                .expectedKeys(capacity)
                .fastestLookups()
                .build();
        filter.putEach(keys);
        return filter;
    }

    private String storedLayout() {
        return server.call("HGET", RECORD, "live").split(" ", -1)[1];
    }

    @Test
    void putsSetTheBitsOfAHeapFilter() throws IOException {
        RedisFilter<String> filter = filled(ours().fastestLookups());
        RedisFilter<String> other = theirs().expectedKeys(CAPACITY).open();

        assertThat(server.call("HGET", RECORD, "live")).matches("\\w{16} two-word \\d+ 6 0 1000000 0.01");
        assertAnswers(other);
        assertThat(fileOf(other.pull())).isEqualTo(fileOf(onHeap(CAPACITY, STORED)));
        assertThat(other.stats().estimatedKeys()).isCloseTo(STORED.size(), withinPercentage(1));
        assertThat(other.put("new")).isTrue();
        assertThat(filter.put("new")).isFalse();
    }

    @Test
    void aPushedFileGivesTheSameFalsePositives(@TempDir Path folder) throws IOException {
        BloomFilter<String> heap = onHeap(20_000, keys("key", 20_000));
        heap.writeTo(folder.resolve("f.bloom"));
        RedisFilter<String> filter = ours().openUnfilled();
        filter.push(FilterFile.map(folder.resolve("f.bloom"), KeyType.strings()));

        List<String> probes = keys("absent", 4000);
        assertThat(filter.mightContainEach(probes)).contains(true).isEqualTo(heap.mightContainEach(probes));
        assertThat(fileOf(filter.pull())).isEqualTo(fileOf(heap));
    }

    @Test
    void aLocalCopyFollowsPutsAndChangesOfLayout() {
        RedisFilter<String> usual = filled(ours().lease(Duration.ofMillis(100)));
        RedisFilter<String> fastest = theirs().fastestLookups().localCopy().attach();
        assertThat(storedLayout()).isEqualTo("line");

        refill(fastest);
        assertThat(storedLayout()).isEqualTo("two-word");
        await("the copy answers", () -> fastest.status().answersLocally());
        usual.put("late");
        assertThat(fastest.lookup("late")).isEqualTo(Answer.MAYBE);
        assertAnswers(fastest);

        refill(usual);
        assertThat(storedLayout()).isEqualTo("line");
        assertAnswers(fastest);
    }

    /** This is how a release from before the two-word layout treats it. */
    @Test
    void anUnknownLayoutIsRefusedByName() {
        filled(ours().fastestLookups()).close();
        server.call("HSET", RECORD, "live", server.call("HGET", RECORD, "live").replace("two-word", "three-word"));
        assertThatExceptionOfType(RedisUnavailableException.class)
                .isThrownBy(() -> theirs().attach())
                .withMessageContaining("unknown layout three-word");
    }
}
