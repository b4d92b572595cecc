package dev.bloomery.guard.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** "May this filter say no now?", case by case. The lease is 100, of which a no may use 90. */
class TrustStateTest {
    /** Close to where the clock's readings wrap around. */
    private static final long T = Long.MAX_VALUE - 50;

    private static final TrustState.Rules RULES = new TrustState.Rules("users", "ours", 100, 400);
    private static final Build BUILD = build("b1", 0, 0, "");
    private static final Build FOLLOWED = build("b1", 0, 0, "e1");

    private static final TrustState STARTED = TrustState.initial(RULES, 0, T, T);
    private static final TrustState LIVE = STARTED.withContent(content(0, BUILD), T, 0);
    private static final TrustState FOLLOWING = STARTED.withContent(content(0, FOLLOWED), T, 0)
            .withFeed(new FeedProgress("e1", T, 30, null))
            .withCopy(new TrustState.Copy(FOLLOWED, T));

    private static long at(long time) {
        return T + time;
    }

    private static Build build(String id, long flips, long alarms, String epoch) {
        return new Build(id, flips, alarms, 0, 1000, 0, epoch);
    }

    private static Content content(long alarms, Build build) {
        return content("ours", alarms, build);
    }

    private static Content content(String settings, long alarms, Build build) {
        return new Content(settings, alarms, 0, build, Duration.ZERO, null, Map.of(), Map.of());
    }

    private static TrustState switched(TrustState state, long flips, long time) {
        return state.withSwitch(flips, at(time), at(time));
    }

    /** Reads the switch, the record and the feed again. */
    private static TrustState followedUntil(long time, Content content) {
        return switched(FOLLOWING, 0, time)
                .withContent(content, at(time), 0)
                .withFeed(new FeedProgress("e1", at(time), 30, null));
    }

    static Stream<Arguments> cases() {
        TrustState alone = TrustState.initial(new TrustState.Rules("users", "ours", TrustState.FOREVER, 0), 0, T, T)
                .withContent(content(0, BUILD), T, 0);
        TrustState catchingUp = LIVE.withFeed(new FeedProgress("", T, 30, null));
        return Stream.of(
                arguments("the record was never read", STARTED, 0, Cause.STORE_UNREACHABLE),
                arguments("no build", STARTED.withContent(content(0, null), T, 0), 0, Cause.NOT_BUILT),
                arguments("built", LIVE, 0, Cause.NONE),
                arguments("the lease's last moment", LIVE, 89, Cause.NONE),
                arguments(
                        "only the record was read again",
                        LIVE.withContent(content(0, BUILD), at(80), 0),
                        90,
                        Cause.SWITCH_UNREADABLE),
                arguments("only the switch was read again", switched(LIVE, 0, 80), 90, Cause.STORE_UNREACHABLE),
                arguments(
                        "both were", switched(LIVE, 0, 80).withContent(content(0, BUILD), at(80), 0), 169, Cause.NONE),
                arguments(
                        "a slow reading counts from its start",
                        LIVE.withSwitch(0, at(10), at(99)).withContent(content(0, BUILD), at(99), 0),
                        100,
                        Cause.SWITCH_UNREADABLE),
                arguments(
                        "a single process, a year later",
                        alone,
                        Duration.ofDays(365).toNanos(),
                        Cause.NONE),
                arguments("the store failed", LIVE.withStoreFailure("refused"), 0, Cause.STORE_UNREACHABLE),
                arguments(
                        "other settings", LIVE.withContent(content("theirs", 0, BUILD), T, 0), 0, Cause.OTHER_SETTINGS),
                arguments("closed", LIVE.asClosed(), 0, Cause.CLOSED),
                arguments("off", switched(LIVE, 1, 5), 5, Cause.OFF),
                arguments("on again, with the old build", switched(LIVE, 2, 5), 5, Cause.NOT_BUILT),
                arguments(
                        "a late reading from before the flip",
                        switched(LIVE, 1, 5).withSwitch(0, at(4), at(6)),
                        6,
                        Cause.OFF),
                arguments("the switch was reset", switched(switched(LIVE, 2, 5), 0, 6), 6, Cause.ALARM),
                arguments("an alarm here", LIVE.withAlarm(), 0, Cause.ALARM),
                arguments(
                        "an alarm after the report was made",
                        LIVE.withAlarm().withContent(content(0, BUILD), T, 0),
                        0,
                        Cause.ALARM),
                arguments("an alarm elsewhere", LIVE.withContent(content(1, BUILD), T, 0), 0, Cause.ALARM),
                arguments(
                        "a rebuild after the alarm",
                        LIVE.withAlarm().withContent(content(1, build("b2", 0, 1, "")), T, 1),
                        0,
                        Cause.NONE),
                arguments("the catch-up is on time", catchingUp, 29, Cause.NONE),
                arguments("the catch-up is late", catchingUp, 30, Cause.BEHIND),
                arguments("the log is current", FOLLOWING, 29, Cause.NONE),
                arguments("the log is behind", FOLLOWING, 30, Cause.BEHIND),
                arguments(
                        "the log is not read",
                        FOLLOWING.withFeed(new FeedProgress(null, T, 30, "cut")),
                        0,
                        Cause.LOG_BROKEN),
                arguments(
                        "the log is read anew",
                        FOLLOWING.withFeed(new FeedProgress("e2", T, 30, null)),
                        0,
                        Cause.LOG_GAP),
                arguments("no copy", FOLLOWING.withCopy(null), 0, Cause.COPYING),
                arguments("the copy is still the latest", followedUntil(500, content(0, FOLLOWED)), 500, Cause.NONE),
                arguments(
                        "an older copy, for a lease",
                        followedUntil(80, content(0, build("b2", 0, 0, "e1"))),
                        89,
                        Cause.NONE),
                arguments(
                        "an older copy, after it",
                        followedUntil(80, content(0, build("b2", 0, 0, "e1"))),
                        90,
                        Cause.COPYING),
                arguments(
                        "a copy from before an alarm",
                        followedUntil(5, content(1, build("b2", 0, 1, "e1"))),
                        5,
                        Cause.COPYING));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void mayThisFilterSayNo(String name, TrustState state, long time, Cause expected) {
        assertThat(state.status(at(time)).cause()).isEqualTo(expected);
        assertThat(new Trust(state, () -> at(time)).maySayNo()).isEqualTo(expected == Cause.NONE);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void anAnswerThatWasWorkedOutEarlierEndsWhenTheStatusDoes(
            String name, TrustState state, long time, Cause expected) {
        AtomicLong clock = new AtomicLong(at(time));
        Trust trust = new Trust(state, clock::get);
        for (int step = 0; step < 200; step++) {
            clock.incrementAndGet();
            assertThat(trust.maySayNo()).isEqualTo(trust.status().cause() == Cause.NONE);
        }
    }

    @Test
    void writesSkipTheFiltersOnlyAfterAWholeLeaseOffAndOnAFreshReading() {
        TrustState off = switched(switched(LIVE, 1, 10), 1, 50);

        assertThat(LongStream.of(109, 110, 149, 150).mapToObj(time -> off.writesSkipFilters(at(time))))
                .containsExactly(false, true, true, false);
    }

    @Test
    void afterSwitchingOnNothingIsCachedUntilSkippingWritesHaveEnded() {
        TrustState on = switched(switched(LIVE, 2, 10), 2, 400).withContent(content(0, null), at(400), 0);

        assertThat(List.of(on.valuesHold(at(409)), on.absencesHold(2, at(409)))).containsOnly(false);
        assertThat(List.of(on.valuesHold(at(410)), on.absencesHold(2, at(410)))).containsOnly(true);
        assertThat(on.absencesHold(0, at(410))).isFalse();
    }

    @Test
    void noAbsenceHoldsWhileTheFeedIsBehindOrAnAlarmStands() {
        assertThat(FOLLOWING.absencesHold(0, at(29))).isTrue();
        assertThat(FOLLOWING.absencesHold(0, at(30))).isFalse();
        assertThat(FOLLOWING.valuesHold(at(30))).isFalse();
        assertThat(LIVE.withAlarm().absencesHold(0, T)).isFalse();
    }
}
