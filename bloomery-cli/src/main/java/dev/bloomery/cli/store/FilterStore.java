package dev.bloomery.cli.store;

import dev.bloomery.FilterInfo;
import dev.bloomery.FilterStats;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.terminal.Terminal;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Where the filter of {@code query}, {@code add} or {@code info} is kept. */
public interface FilterStore extends Closeable {
    /**
     * A filter that is open for lookups, and the hasher for its keys. The sink fills in a block's answers, and throws
     * rather than give a "no" that it is not sure of.
     */
    record Lookup(BatchHasher hasher, KeyFeed.Sink answers) {}

    /** A filter, and what only its kind of store has to say about it, under names in camel case. */
    record Description(FilterInfo filter, Map<String, Object> place) {}

    /** Keys that are still to be read. */
    interface Keys {
        void feed(BatchHasher hasher, KeyFeed.Sink sink) throws IOException;

        static Keys of(KeyFiles files, Terminal terminal) {
            return (hasher, sink) -> new KeyFeed(terminal, files, hasher, KeyFeed.Use.KEYS).run(true, sink);
        }
    }

    /** How many keys were added, and the filter's state afterwards. */
    record Added(long count, FilterStats stats) {}

    /** What messages call the filter. */
    String name();

    Description describe() throws IOException;

    Lookup lookup() throws IOException;

    /** The hasher for the filter's keys. It refuses a secret that is missing or wrong. */
    BatchHasher hasher() throws IOException;

    Added add(Keys keys) throws IOException;
}
