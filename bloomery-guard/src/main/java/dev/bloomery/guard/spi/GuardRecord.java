package dev.bloomery.guard.spi;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The record through which a guard's processes work together. Each call is atomic, and throws if the store cannot be
 * reached. The record may be lost at any time, but only as a whole. {@link SharedStore#exchange} reads it.
 */
public interface GuardRecord {
    /** A job that one process, its leader, does for all. */
    enum Role {
        REBUILD,
        /** Runs the catch-up, or reads the change log. */
        FEED
    }

    /** A leader's hold on a role. In a {@link Content}, {@code term} is the time that is left, or zero. */
    record Lock(String owner, Duration term) {}

    /**
     * What a process tells the others, once every check interval.
     *
     * @param settings what all processes must agree on
     * @param flips the position of the switch, which is on
     * @param hold how long these settings stay in force after their last report
     * @param deletes rows deleted since this process's last report
     * @param alarm whether the filters are to be distrusted
     * @param bypasses whether this process commits rows even while other settings are in force, which is an alarm
     * @param renewals locks to extend, where the owner still has them
     */
    record Report(
            String guard,
            String settings,
            long flips,
            Duration hold,
            long deletes,
            boolean alarm,
            boolean bypasses,
            Map<Role, Lock> renewals) {}

    /**
     * A finished rebuild.
     *
     * @param id differs between any two
     * @param flips the position of the switch before it began
     * @param alarms the count of alarms before it began
     * @param deletes the count of deletes before it began
     * @param keys the most keys that it read for any column
     * @param streak how many automatic rebuilds have followed each other closely
     * @param epoch the unbroken reading of the change log that keeps its filters complete; empty if there is none
     */
    record Build(String id, long flips, long alarms, long deletes, long keys, int streak, String epoch) {
        public static Build of(Board.Build build) {
            return new Build(
                    build.id(), build.flips(), build.alarms(), build.deletes(), build.keys(), build.streak(), "");
        }

        public Board.Build forBoard() {
            return new Board.Build(id, flips, alarms, deletes, keys, streak);
        }
    }

    /**
     * What the record holds.
     *
     * @param age the time since {@code build} ended
     * @param mark where the catch-up resumes
     * @param messages what processes have {@linkplain #post posted} for each other, by subject
     */
    record Content(
            String settings,
            long alarms,
            long deletes,
            @Nullable Build build,
            Duration age,
            @Nullable String mark,
            Map<Role, Lock> locks,
            Map<String, String> messages) {}

    /** The subject of an operator's request for a rebuild. Its text differs for each request. */
    String REBUILD_REQUEST = "rebuild";

    /** The subject of the store's own note that other settings were in force before. Their filters may be left. */
    String SETTINGS_CHANGED = "changed";

    /** Takes or extends the lock, if it is free, has run out, or is the owner's already. */
    boolean lock(Role role, Lock lock);

    /** Lets the lock run out now, if it is the owner's. */
    void unlock(Role role, String owner);

    /** Records a rebuild, if its id still owns {@link Role#REBUILD}. */
    boolean finish(Build build);

    /** Records where the catch-up resumes, if the owner still has {@link Role#FEED}. */
    void mark(String owner, String mark);

    /** Leaves a message, in place of any other on that subject. */
    void post(String subject, String text);

    /** Removes a message, unless another has replaced it. Returns whether this call removed it. */
    boolean withdraw(String subject, String text);
}
