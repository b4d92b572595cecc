package dev.bloomery;

import java.util.ArrayList;
import java.util.List;

/**
 * A filter that takes keys.
 *
 * @param <T> the type of the keys
 */
public interface MutableFilter<T> extends Filter<T> {
    /**
     * Adds a key.
     *
     * @return true if the key was certainly new; of several racing puts of one key, at most one returns true
     * @throws FilterFullException if the filter is of a kind that can be full, and is; the key was then not added
     */
    boolean put(T key);

    /**
     * Adds each key. Much faster than putting them one by one. If it throws, any of the keys may have been added.
     *
     * @throws FilterFullException as {@link #put} does
     */
    void putEach(Iterable<? extends T> keys);

    /**
     * Adds each key, and returns the answer of {@link #put} for each, in order: true if the key was certainly new. A key
     * that is given twice is new at most once, in its first place. A new key is reported as false with the chance of a
     * false positive. If it throws, any of the keys may have been added.
     *
     * @throws FilterFullException as {@link #put} does
     */
    default boolean[] putEachReportingNew(Iterable<? extends T> keys) {
        List<Boolean> answers = new ArrayList<>();
        keys.forEach(key -> answers.add(put(key)));
        boolean[] isNew = new boolean[answers.size()];
        for (int i = 0; i < isNew.length; i++) {
            isNew[i] = answers.get(i);
        }
        return isNew;
    }
}
