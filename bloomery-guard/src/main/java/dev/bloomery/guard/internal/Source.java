package dev.bloomery.guard.internal;

import dev.bloomery.KeyType;
import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The guarded store. A column here is whatever has a filter: a SQL column, a group of them, or a store's keys. */
public interface Source {
    /** The columns' names, in the order by which the other methods number them. */
    List<String> columns();

    /** The type of a column's folded keys. */
    KeyType<Object> keyType(int column);

    /** Gives keys that the store treats as equal one value of {@link #keyType}, or null if it cannot tell. */
    Function<Object, @Nullable Object> fold(int column);

    /** For a key that does not fold: the keys that the store may hold in its place, such as the bytes of a UUID. */
    default List<Object> storedForms(int column, Object key) {
        return List.of(key);
    }

    /** False if the key would be changed on its way to the store, which would then look for another. */
    default boolean arrivesIntact(Object key) {
        return true;
    }

    /** Differs between two processes that would not put the same folded keys for the same row. */
    String identity();

    /** Equal for the sources on one database, whose background work then takes turns. It may hold a password. */
    default Object database() {
        return new Object();
    }

    /** Throws {@link UnsupportedColumnException} if a column no longer folds as it did at the start. */
    default void verify() throws Exception {}

    /** Takes each scan's connection before the scan, and throws if it must not be used. */
    interface ScanCheck {
        void accept(Connection connection) throws SQLException;
    }

    /** Call this before the first scan. Only a SQL table has connections to check. */
    default void checkScansWith(ScanCheck check) {}

    /** Runs the check of {@link #checkScansWith} on a connection, without a scan. */
    default void checkServer() throws Exception {}

    /** About how many rows there are. */
    long count() throws Exception;

    /** Hands over every folded key that was committed before this call, with its column, or throws. */
    void scan(ObjIntConsumer<Object> keys) throws Exception;

    /** Asks the store itself for an unfolded key. */
    boolean contains(int column, Object key) throws Exception;

    /** How to find new rows, if the user has said so. */
    default @Nullable Cursor cursor() {
        return null;
    }

    /** A column whose values increase with time. A mark is one of them as text, or empty for the very beginning. */
    interface Cursor {
        Duration interval();

        /** The longest time between a row's getting its value and its commit. */
        Duration lateness();

        String highest() throws Exception;

        /** Hands over each row at or past the mark: its own mark, and its folded key or null for each column. */
        void readFrom(String mark, BiConsumer<String, List<@Nullable Object>> rows) throws Exception;

        /** The rows of the last reading are in the filters, so later readings may leave some of them out. */
        default void confirm() {}
    }
}
