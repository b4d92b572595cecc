package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.BatchLoader;
import dev.bloomery.guard.Loader;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Verdict;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first step of a lookup: the filter's verdict. Whatever it does not reject goes on to {@link Loads}. */
public final class ColumnReader {
    /** Longer keys are not cached, so that a cache's memory follows its count of keys. */
    private static final int LONGEST_CACHED_KEY = 1024;

    private final Column column;
    private final Trust trust;
    private final ChangeFeed feed;
    private final Loads loads;
    private final boolean shadow;
    private final boolean waits;

    public ColumnReader(Column column, Loads loads) {
        this.column = column;
        this.trust = loads.trust;
        this.feed = loads.feed;
        this.loads = loads;
        this.shadow = loads.shadow;
        this.waits = feed.lookupsWait() && !shadow;
    }

    /** A null query stands for that of the loader, which a rejection need not work out. */
    public <T extends @Nullable Object, V, X extends Exception> Optional<V> get(
            @Nullable Query query, T key, Loader<T, V, X> loader) throws X {
        Object folded = column.judgeable(key);
        if (folded == null) {
            return getByForms(query == null ? LoaderIdentity.queryOf(loader) : query, key, loader);
        }
        Verdict verdict = probe(folded);
        if (waits && verdict == Verdict.NO) {
            verdict = feed.awaitBarrier() ? probe(folded) : Verdict.UNKNOWN;
        }
        if (rejects(key, verdict)) {
            return Optional.empty();
        }
        return load(query == null ? LoaderIdentity.queryOf(loader) : query, key, folded, verdict, loader);
    }

    /** For a key that the store may hold in several forms, or in none that is known. */
    private <T extends @Nullable Object, V, X extends Exception> Optional<V> getByForms(
            Query query, T key, Loader<T, V, X> loader) throws X {
        List<Object> forms = column.judgeableForms(key);
        Judgement judgement = Judgement.of(forms, probeEach(forms));
        if (waits) {
            // Until a barrier has passed, any form may exist. Only a no, or a cached value, is worth that wait.
            judgement = judgement.verdict == Verdict.NO || query.values() != null
                    ? Judgement.of(forms, judge(forms))
                    : new Judgement(judgement.verdict, null);
        }
        return rejects(key, judgement.verdict)
                ? Optional.empty()
                : load(query, key, judgement.folded, judgement.verdict, loader);
    }

    /**
     * The filter's verdict on all forms of a key.
     *
     * @param folded the only form that may exist, whose writes clear the key's cache entries; null if there are more
     */
    private record Judgement(Verdict verdict, @Nullable Object folded) {
        static Judgement of(List<Object> forms, List<Verdict> verdicts) {
            if (forms.size() == 1) {
                return new Judgement(verdicts.get(0), forms.get(0));
            } else if (forms.isEmpty() || verdicts.contains(Verdict.UNKNOWN)) {
                return new Judgement(Verdict.UNKNOWN, null);
            }
            int first = verdicts.indexOf(Verdict.MAYBE);
            return first < 0
                    ? new Judgement(Verdict.NO, null)
                    : new Judgement(
                            Verdict.MAYBE, first == verdicts.lastIndexOf(Verdict.MAYBE) ? forms.get(first) : null);
        }
    }

    private Verdict probe(Object folded) {
        return trust.maySayNo() ? column.filter.probe(folded) : Verdict.UNKNOWN;
    }

    @SuppressWarnings("unchecked") // A query's answers all come from loaders of V.
    private <T extends @Nullable Object, V, X extends Exception> Optional<V> load(
            Query query, T key, @Nullable Object folded, Verdict verdict, Loader<T, V, X> loader) throws X {
        Lookup lookup = lookup(query, key, folded, verdict);
        loads.answer(column, query, List.of(lookup), one -> {
            Optional<V> value = loader.load(key);
            lookup.load(Objects.requireNonNull(value, "the loader returned null; return Optional.empty()")
                    .orElse(null));
        });
        return Optional.ofNullable((V) lookup.value);
    }

    @SuppressWarnings("unchecked") // As above.
    public <T, V, X extends Exception> Map<T, V> getEach(
            @Nullable Query query, Collection<? extends T> keys, BatchLoader<T, V, X> loader) throws X {
        Query asked = query == null ? LoaderIdentity.queryOf(loader) : query;
        List<T> given = List.copyOf(keys);
        List<List<Object>> forms = given.stream().map(column::judgeableForms).toList();
        List<Verdict> verdicts = judge(forms.stream().flatMap(List::stream).toList());

        Map<Object, Lookup> distinct = new LinkedHashMap<>();
        Map<T, Lookup> passed = new LinkedHashMap<>();
        int judged = 0;
        for (int i = 0; i < given.size(); i++) {
            T key = given.get(i);
            int count = forms.get(i).size();
            Judgement judgement = Judgement.of(forms.get(i), verdicts.subList(judged, judged + count));
            judged += count;
            Verdict verdict = judgement.verdict;
            if (!rejects(key, verdict)) {
                passed.put(
                        key,
                        distinct.computeIfAbsent(
                                CacheKey.exact(key), same -> lookup(asked, key, judgement.folded, verdict)));
            }
        }
        loads.answer(column, asked, List.copyOf(distinct.values()), new BatchFetch<>(column, loader));

        Map<T, V> found = new LinkedHashMap<>();
        passed.forEach((key, lookup) -> {
            if (lookup.value != null) {
                found.put(key, (V) lookup.value);
            }
        });
        return found;
    }

    private List<Verdict> probeEach(List<Object> folded) {
        return !folded.isEmpty() && trust.maySayNo()
                ? column.filter.probeEach(folded)
                : Collections.nCopies(folded.size(), Verdict.UNKNOWN);
    }

    private List<Verdict> judge(List<Object> folded) {
        List<Verdict> verdicts = probeEach(folded);
        if (waits && verdicts.contains(Verdict.NO)) {
            return feed.awaitBarrier() ? probeEach(folded) : Collections.nCopies(folded.size(), Verdict.UNKNOWN);
        }
        return verdicts;
    }

    private boolean rejects(@Nullable Object key, Verdict verdict) {
        if (verdict != Verdict.NO || key == null || shadow) {
            return false;
        }
        column.reject(key);
        return true;
    }

    private Lookup lookup(Query query, @Nullable Object key, @Nullable Object folded, Verdict verdict) {
        if (key == null
                || folded == null
                || query.name() == null
                || verdict == Verdict.NO
                || length(key) > LONGEST_CACHED_KEY) {
            return new Lookup(key, verdict, null);
        }
        String reader = feed.cacheVersion(column) + column.index + ":" + query.name();
        Lookup lookup =
                new Lookup(key, verdict, new CacheKey(column.slot(folded), reader, trust.flips(), CacheKey.exact(key)));
        lookup.needsBarrier = waits;
        return lookup;
    }

    private static long length(@Nullable Object key) {
        if (key instanceof List<?> parts) {
            return parts.stream().mapToLong(ColumnReader::length).sum();
        }
        return key instanceof String text ? text.length() : key instanceof byte[] bytes ? bytes.length : 0;
    }
}
