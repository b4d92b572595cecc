package dev.bloomery.guard.spi.log;

import org.jspecify.annotations.Nullable;

/** Takes one table's changes, on the stream's thread. */
public interface RowListener {
    /** Stands for a value that the log leaves out. */
    enum Missing {
        /** In an update's new row: the column has the value that it had before. */
        UNCHANGED,
        /** The value could be anything. */
        UNKNOWN
    }

    /**
     * Reports a row. Each array has the values of {@link FollowedTable#columns}, and may be reused after the call. A
     * value is null for NULL, a {@link Missing}, or else what a scan would read: a {@code Long}, {@code BigInteger} or
     * {@code BigDecimal} for a number, a {@code String} for text or a UUID, and a {@code byte[]} for binary.
     *
     * @param transaction a handle for {@link LogStream#ended}: the same object for all rows of a transaction
     * @param before null for an insert
     * @param after null for a delete
     */
    void row(Object transaction, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after);

    /**
     * The table may have changed in a way that the stream cannot report. This ends the subscription. The guard then
     * subscribes again and rebuilds.
     *
     * @param reason for stats and logs, such as "the table was truncated"; it holds no row's values
     */
    void lost(String reason);
}
