package dev.bloomery.guard.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The least that a {@link SharedStore} must offer of a {@link GuardRecord}: enough for wrapped writes, one guard at a
 * time. Each call is atomic, and throws if the store cannot be reached. The record may be lost at any time, but only as a
 * whole.
 */
public interface Board {
    /**
     * What a process tells the others, once every check interval.
     *
     * @param settings what all processes must agree on
     * @param flips the position of the switch, which is on
     * @param hold how long these settings stay in force after their last report
     * @param deletes rows deleted since this process's last report
     * @param alarm whether the filters are to be distrusted
     */
    record Report(String settings, long flips, Duration hold, long deletes, boolean alarm) {}

    /**
     * A finished rebuild.
     *
     * @param id differs between any two
     * @param flips the position of the switch before it began
     * @param alarms the count of alarms before it began
     * @param deletes the count of deletes before it began
     * @param keys the most keys that it read for any column
     * @param streak how many automatic rebuilds have followed each other closely
     */
    record Build(String id, long flips, long alarms, long deletes, long keys, int streak) {}

    /**
     * The record's content.
     *
     * @param age the time since {@code build} ended
     * @param mark where the catch-up resumes
     */
    record Notes(
            String settings,
            long alarms,
            long deletes,
            @Nullable Build build,
            Duration age,
            @Nullable String mark) {}

    /** A job that one process does for all. */
    enum Role {
        REBUILD,
        CATCH_UP
    }

    /**
     * Adds the report, unless its settings differ, and returns the record. First the record is started afresh, with the
     * report's settings, if its hold has run out or the switch has been flipped since it was started.
     */
    Notes exchange(Report report);

    /** Takes the role for {@code time}, if it is free, has run out, or is the owner's already. */
    boolean claim(Role role, String owner, Duration time);

    /** Extends the role, which a time of zero gives up. Returns false if it is no longer this owner's. */
    boolean renew(Role role, String owner, Duration time);

    /** Records a rebuild, if its id still owns {@link Role#REBUILD}. */
    boolean finish(Build build);

    /** Records where the catch-up resumes, if the owner still has {@link Role#CATCH_UP}. */
    void mark(String owner, String mark);
}
