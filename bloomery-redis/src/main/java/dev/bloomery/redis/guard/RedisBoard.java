package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.Board;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.redis.internal.link.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A guard's record as a {@link Board}, for an application's own store that wraps a {@link RedisGuardStore}. */
record RedisBoard(String guard, RedisRecord record) implements Board {
    @Override
    public Notes exchange(Report report) {
        GuardRecord.Report full = new GuardRecord.Report(
                guard,
                report.settings(),
                report.flips(),
                report.hold(),
                report.deletes(),
                report.alarm(),
                false,
                Map.of());
        GuardRecord.Content content = Futures.join(
                RedisRecord.exchange(record.server(), List.of(full)).get(0));
        GuardRecord.Build build = content.build();
        return new Notes(
                content.settings(),
                content.alarms(),
                content.deletes(),
                build == null ? null : build.forBoard(),
                content.age(),
                content.mark());
    }

    private static GuardRecord.Role role(Role role) {
        return role == Role.REBUILD ? GuardRecord.Role.REBUILD : GuardRecord.Role.FEED;
    }

    @Override
    public boolean claim(Role role, String owner, Duration time) {
        return record.lock(role(role), new GuardRecord.Lock(owner, time));
    }

    @Override
    public boolean renew(Role role, String owner, Duration time) {
        return record.renew(role(role), owner, time);
    }

    @Override
    public boolean finish(Build build) {
        return record.finish(GuardRecord.Build.of(build));
    }

    @Override
    public void mark(String owner, String mark) {
        record.mark(owner, mark);
    }
}
