package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.BatchLoader;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.spi.CacheKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls a user's batch loader. A key that its result lacks is absent, so a loader that spells keys the database's way
 * ({@code Alice} when asked for {@code alice}) would cause a false "no". Such a result is refused; and so that it
 * cannot go unnoticed, keys that fold alike are never asked in one call.
 */
record BatchFetch<T, V, X extends Exception>(Column column, BatchLoader<T, V, X> loader) implements Loads.Fetch<X> {
    @Override
    public void run(List<Lookup> lookups) throws X {
        List<List<Lookup>> rounds = new ArrayList<>();
        Map<Long, Integer> alike = new HashMap<>();
        List<Lookup> unfolded = new ArrayList<>();
        for (Lookup lookup : lookups) {
            Object folded = column.fold(lookup.key);
            if (folded == null) {
                unfolded.add(lookup);
                continue;
            }
            int round = alike.merge(column.slot(folded), 1, Integer::sum) - 1;
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(round).add(lookup);
        }
        if (!unfolded.isEmpty()) {
            rounds.add(unfolded);
        }
        for (List<Lookup> round : rounds) {
            load(round);
        }
    }

    @SuppressWarnings("unchecked") // The lookups were made from keys of T.
    private void load(List<Lookup> lookups) throws X {
        List<T> keys = lookups.stream()
                .map(lookup -> (T) Objects.requireNonNull(lookup.key))
                .toList();
        Map<Object, @Nullable V> values = new HashMap<>();
        keys.forEach(key -> values.put(CacheKey.exact(key), null));
        loader.load(keys).forEach((key, value) -> {
            if (!values.containsKey(CacheKey.exact(key))) {
                throw new IllegalStateException(("The loader returned the %s \"%s\", which it was not asked for. Key"
                                + " the result by the keys as they were given, not as the database spells them.")
                        .formatted(key.getClass().getSimpleName(), key));
            }
            values.put(CacheKey.exact(key), value);
        });
        for (int i = 0; i < lookups.size(); i++) {
            lookups.get(i).load(values.get(CacheKey.exact(keys.get(i))));
        }
    }
}
