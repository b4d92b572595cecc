package dev.bloomery.redis.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The edges of a local copy's lease. The test moves the clock and answers each reading of the log. */
class LeaseTest implements LocalCopy.Source {
    private static final long MILLISECOND = 1_000_000;
    private static final long LEASE = 100 * MILLISECOND;
    private static final long USABLE = 90 * MILLISECOND;
    private static final Generation LIVE = Generation.create(7, 1000, 1e-6);

    private record Reading(long askedAt, CompletableFuture<LogTail> reply) {}

    /** It overflows during each test, as {@link System#nanoTime} may. */
    private long now = Long.MAX_VALUE - MILLISECOND;

    private final Queue<Reading> readings = new ArrayDeque<>();
    private final Queue<Runnable> loads = new ArrayDeque<>();
    private int wakeUps;
    private long sequence;
    private final LocalCopy<String> copy =
            new LocalCopy<>(this, KeyType.strings(), () -> now, loads::add, Runnable::run, () -> wakeUps++);

    @Override
    public CompletableFuture<LogTail> follow(LogTail last) {
        Reading reading = new Reading(now, new CompletableFuture<>());
        readings.add(reading);
        return reading.reply();
    }

    @Override
    public boolean load(Generation generation, int from, int to, BloomTable table) {
        table.put(hash("stored"));
        return true;
    }

    private static long hash(String key) {
        return Internals.hasher(KeyType.strings(), LIVE.seed()).hash(key);
    }

    private View view(Generation live, String... more) {
        List<Object> fields = Stream.concat(
                        Stream.of("format", "1", "incarnation", "i", "lease", "100", "live", live.encode()),
                        Stream.of(more))
                .<Object>map(text -> text.getBytes(UTF_8))
                .toList();
        return new View(fields, "", now, now, null);
    }

    private void answer(View view, byte[] entries) {
        Reading reading = readings.remove();
        reading.reply().complete(new LogTail(view, reading.askedAt(), sequence, entries));
    }

    private void answerWithPuts(String... keys) {
        byte[] entries = new byte[keys.length * Long.BYTES];
        Chunks.asWords(entries).put(Stream.of(keys).mapToLong(LeaseTest::hash).toArray());
        sequence += keys.length;
        answer(view(LIVE), entries);
    }

    private void rest() {
        now += LocalCopy.IDLE_NANOS;
        assertThat(copy.renewIfDue()).isNull();
    }

    @BeforeEach
    void loadTheCopy() {
        copy.renewIfDue();
        answerWithPuts();
        assertThat(copy.lease(true).join()).as("while it loads").isEmpty();
        loads.remove().run();
        assertThat(copy.lookup("other")).as("before the log is read again").isNull();
        answerWithPuts();
    }

    @Test
    void saysNoForNineTenthsOfALease() {
        now += USABLE - 1;
        assertThat(copy.lookup("other")).isEqualTo(Answer.ABSENT);
        assertThat(copy.lease(false).join()).isPresent();
        now++;
        assertThat(copy.lookup("other")).isNull();
        assertThat(copy.lease(false).join()).isEmpty();
        assertThat(copy.lookup("stored")).isEqualTo(Answer.MAYBE);
    }

    @Test
    void aLeaseRunsFromTheQuestionAndNotFromTheAnswer() {
        now += LEASE;
        copy.renewIfDue();
        now += USABLE - 1;
        answerWithPuts("new");
        assertThat(copy.lookup("new")).isEqualTo(Answer.MAYBE);
        assertThat(copy.holdsLease()).isTrue();
        now++;
        assertThat(copy.holdsLease()).isFalse();
    }

    @Test
    void renewsFourTimesALeaseAndOneAtATime() {
        now += LEASE / 8 - 1;
        assertThat(copy.renewIfDue()).isEqualTo(Duration.ofNanos(LEASE / 4));
        assertThat(readings).isEmpty();
        now++;
        copy.renewIfDue();
        now += LEASE;
        copy.renewIfDue();
        assertThat(readings).hasSize(1);
    }

    @Test
    void lookupsWithoutALeaseShareOneReadingHoweverSlowItIs() {
        now += LEASE;
        var waiting = IntStream.range(0, 10_000).mapToObj(i -> copy.lease(true)).toList();
        assertThat(readings).hasSize(1);
        now += 10 * LEASE;
        answerWithPuts();
        assertThat(waiting).allMatch(lease -> lease.isDone() && lease.join().isPresent());
        assertThat(readings).isEmpty();
    }

    @Test
    void aLookupDoesNotRelyOnAReadingThatIsTooOldForIt() {
        now += LEASE;
        copy.renewIfDue();
        now += USABLE - 1;
        var inTime = copy.lease(true);
        now++;
        var tooLate = copy.lease(true);
        answerWithPuts();
        assertThat(inTime).isDone();
        assertThat(tooLate).isNotDone();
        answerWithPuts("put meanwhile");
        assertThat(tooLate.join().orElseThrow().table().mightContain(hash("put meanwhile")))
                .isTrue();
    }

    @Test
    void anUnusedCopyRestsAndTheNextLookupWakesIt() {
        rest();
        assertThat(copy.isResting()).isTrue();
        assertThat(readings).isEmpty();
        assertThat(copy.lookup("stored")).as("not even an old maybe").isNull();

        var lease = copy.lease(true);
        assertThat(wakeUps).isOne();
        answerWithPuts();
        assertThat(lease.join()).isPresent();
        assertThat(copy.lookup("other")).isEqualTo(Answer.ABSENT);
        assertThat(copy.renewIfDue()).isNotNull();
    }

    @Test
    void aCopyThatIsAskedEveryTwoSecondsNeverRests() {
        for (int second = 1; second <= 10; second++) {
            now += 1000 * MILLISECOND;
            assertThat(copy.renewIfDue()).isNotNull();
            answerWithPuts();
            if (second % 2 == 0 && copy.lookup("other") == null) {
                assertThat(copy.lease(false).join()).isPresent();
            }
        }
    }

    @Test
    void aRestingCopyReadsTheLogOnlyWhenItHasGrownAndWakesWhenItGrowsFast() {
        rest();
        copy.catchUp(view(LIVE), sequence);
        assertThat(readings).isEmpty();
        copy.catchUp(view(LIVE), sequence + 1);
        answerWithPuts("one");
        assertThat(copy.isResting()).isTrue();

        copy.catchUp(view(LIVE), sequence + 2000);
        answerWithPuts(IntStream.range(0, 2000).mapToObj(i -> "key-" + i).toArray(String[]::new));
        assertThat(copy.isResting()).isFalse();
    }

    @Test
    void aGapInTheLogGrantsNoLeaseUntilTheCopyIsLoadedAgain() {
        now += LEASE;
        var lease = copy.lease(true);
        answer(view(LIVE), null);
        assertThat(lease.join()).isEmpty();
        loads.remove().run();
        assertThat(copy.holdsLease()).isFalse();
        answerWithPuts();
        assertThat(copy.holdsLease()).isTrue();
    }

    @Test
    void damageEndsALeaseAtOnce() {
        now += LEASE / 4;
        copy.renewIfDue();
        answer(view(LIVE, "damage", "lost"), new byte[0]);
        assertThat(copy.lookup("other")).isNull();
        assertThat(copy.lease(true).join()).isEmpty();
        assertThat(loads).isEmpty();
    }

    @Test
    void anotherGenerationEndsALeaseAtOnce() {
        now += LEASE / 4;
        copy.renewIfDue();
        answer(view(Generation.create(7, 1000, 1e-6)), new byte[0]);
        assertThat(copy.lookup("other")).isNull();
        assertThat(loads).hasSize(1);
    }

    @Test
    void aFailedRenewalLeavesTheLeaseItsTimeAndIsRetriedAfterAPause() {
        now += LEASE / 4;
        copy.renewIfDue();
        readings.remove().reply().completeExceptionally(new RedisUnavailableException("down", null));
        assertThat(copy.lookup("other")).isEqualTo(Answer.ABSENT);
        now += 100 * MILLISECOND - 1;
        copy.renewIfDue();
        assertThat(readings).isEmpty();
        now++;
        copy.renewIfDue();
        assertThat(readings).hasSize(1);
    }

    @Test
    void aReadingThatEndsAfterCloseGrantsNothing() {
        now += LEASE;
        var lease = copy.lease(true);
        copy.close();
        answerWithPuts();
        assertThat(lease.join()).isEmpty();
        assertThat(loads).isEmpty();
    }
}
