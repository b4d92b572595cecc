package dev.bloomery;

import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;

/** Hashes any number of keys, and hands them to a table in batches. */
final class KeyBatches {
    private KeyBatches() {}

    /** Writes an answer for each of the first {@code count} hashes. */
    private interface Question {
        void ask(long[] hashes, int count, boolean[] answers);
    }

    static <T> boolean[] mightContainEach(Table table, KeyHasher<T> hasher, Iterable<? extends T> keys) {
        return askEach(table::mightContainEach, hasher, keys);
    }

    static <T> boolean[] putEachReportingNew(MutableTable table, KeyHasher<T> hasher, Iterable<? extends T> keys) {
        return askEach(table::putEach, hasher, keys);
    }

    private static <T> boolean[] askEach(Question question, KeyHasher<T> hasher, Iterable<? extends T> keys) {
        int expected = sizeHint(keys);
        long[] hashes = batchFor(expected);
        boolean[] batch = new boolean[hashes.length];
        boolean[] answers = new boolean[expected];
        int total = 0;
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            int count = hashNext(hasher, rest, hashes);
            question.ask(hashes, count, batch);
            if (count > answers.length - total) {
                answers = Arrays.copyOf(answers, Math.max(Math.addExact(total, count), 2 * total));
            }
            System.arraycopy(batch, 0, answers, total, count);
            total += count;
        }
        return total == answers.length ? answers : Arrays.copyOf(answers, total);
    }

    static <T> void putEach(MutableTable table, KeyHasher<T> hasher, Iterable<? extends T> keys) {
        long[] hashes = batchFor(sizeHint(keys));
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            table.putEach(hashes, hashNext(hasher, rest, hashes));
        }
    }

    static void requireRoom(long[] keys, boolean[] answers) {
        if (answers.length < keys.length) {
            throw new IllegalArgumentException(
                    "answers has room for " + answers.length + ", but there are " + keys.length + " keys");
        }
    }

    /** Only a hint: a concurrent collection may yield more keys or fewer. */
    private static int sizeHint(Iterable<?> keys) {
        return keys instanceof Collection<?> collection ? collection.size() : Table.BATCH;
    }

    private static long[] batchFor(int keys) {
        return new long[Math.max(1, Math.min(keys, Table.BATCH))];
    }

    private static <T> int hashNext(KeyHasher<T> hasher, Iterator<? extends T> keys, long[] hashes) {
        int count = 0;
        while (count < hashes.length && keys.hasNext()) {
            hashes[count++] = hasher.hash(keys.next());
        }
        return count;
    }
}
