package dev.bloomery.bench.filters;

import java.util.stream.IntStream;

/** A filter that holds all its keys, and how often it errs. */
record Filled(Contender filter, Accuracy accuracy) {
    static Filled of(Library library, int size) {
        Contender filter = library.create(size);
        IntStream parts = IntStream.rangeClosed(0, size / Keys.BATCH);
        (library.fillsInParallel() ? parts.parallel() : parts)
                .mapToLong(part -> (long) part * Keys.BATCH)
                .forEach(from -> filter.putEach().accept(Keys.numbers(from, Math.min(size, from + Keys.BATCH))));
        return measure(library, size, filter);
    }

    static Filled measure(Library library, int size, Contender filter) {
        return new Filled(
                filter,
                library == Library.BARE_LOOP
                        ? new Accuracy(0, 0)
                        : Accuracy.measure(
                                index -> filter.lookup().test(Keys.number(index)),
                                size,
                                filter.bits().getAsLong()));
    }
}
