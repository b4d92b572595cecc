package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Polls one server once an interval for all the guards that use it, through the connections of one of them. If that
 * fails or hangs, as when its pool is closed or exhausted, the next poll goes through another's.
 */
final class PollGroups<M> {
    interface Poll<M> {
        void run(M through, List<M> members) throws Exception;
    }

    /** The most polls of one group that may hang at once. */
    private static final int LANES = 3;

    private static final TaskQueue TICKS = new TaskQueue("poll", 1, Lifecycle.LOG);

    private record Key(Object server, Duration interval) {}

    private final String name;
    private final Poll<M> poll;
    private final Map<Key, Group> groups = new HashMap<>();

    PollGroups(String name, Poll<M> poll) {
        this.name = name;
        this.poll = poll;
    }

    /** Returns what takes the member out again. */
    synchronized Runnable join(Object server, Duration interval, M member) {
        Key key = new Key(server, interval);
        Group group = groups.computeIfAbsent(key, first -> new Group(interval));
        group.members.add(member);
        if (group.members.size() == 1) {
            group.tick.wake();
        }
        return () -> leave(key, group, member);
    }

    private synchronized void leave(Key key, Group group, M member) {
        if (group.members.remove(member) && group.members.isEmpty()) {
            groups.remove(key);
            group.tick.close();
            group.lanes.forEach(RecurringTask::close);
        }
    }

    private final class Group {
        final List<M> members = new CopyOnWriteArrayList<>();
        final List<RecurringTask> lanes = new ArrayList<>();
        final RecurringTask tick;

        /** The member through which each busy lane polls. */
        private final Map<Integer, M> busy = new ConcurrentHashMap<>();

        private final AtomicInteger through = new AtomicInteger();

        Group(Duration interval) {
            TaskQueue queue = new TaskQueue(name, LANES, Lifecycle.LOG);
            for (int i = 0; i < LANES; i++) {
                int lane = i;
                lanes.add(queue.task("Reading a guard's " + name, Duration.ofDays(1), () -> run(lane)));
            }
            tick = TICKS.task("Polling", interval, () -> {
                startPoll();
                return interval;
            });
        }

        private void startPoll() {
            List<M> all = List.copyOf(members);
            for (int lane = 0; lane < LANES && busy.size() < all.size(); lane++) {
                if (!busy.containsKey(lane)) {
                    M member = all.get(Math.floorMod(through.get(), all.size()));
                    while (busy.containsValue(member) && busy.size() < all.size()) {
                        member = all.get(Math.floorMod(through.incrementAndGet(), all.size()));
                    }
                    busy.put(lane, member);
                    lanes.get(lane).wake();
                    return;
                }
            }
        }

        private @Nullable Duration run(int lane) throws Exception {
            try {
                poll.run(Objects.requireNonNull(busy.get(lane)), List.copyOf(members));
                return null;
            } catch (Throwable failure) {
                through.incrementAndGet();
                throw failure;
            } finally {
                busy.remove(lane);
            }
        }
    }
}
