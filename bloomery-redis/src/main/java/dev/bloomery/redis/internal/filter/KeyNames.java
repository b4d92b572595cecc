package dev.bloomery.redis.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;

/** The Redis keys of one filter. The name is percent-encoded, so its braces and colons mean nothing to Redis. */
public final class KeyNames {
    /** The pattern of all records, for SCAN. */
    static final String RECORDS = "bloomery:{*}:record";

    private static final int MAX_LENGTH = 200;

    private final String name;
    private final String start;

    public KeyNames(String name) {
        if (name.isEmpty() || name.length() > MAX_LENGTH || !UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException(
                    "a filter's name must be 1 to " + MAX_LENGTH + " characters of well-formed text");
        }
        this.name = name;
        this.start = "bloomery:{" + URLEncoder.encode(name, UTF_8);
    }

    /** The filter of a key that matches {@link #RECORDS}, or nothing if Bloomery did not make that key. */
    static Optional<KeyNames> ofRecord(String key) {
        try {
            String encoded = key.substring(key.indexOf('{') + 1, key.lastIndexOf('}'));
            return Optional.of(new KeyNames(URLDecoder.decode(encoded, UTF_8)))
                    .filter(names -> names.record().contains(key));
        } catch (IllegalArgumentException foreign) {
            return Optional.empty();
        }
    }

    public String name() {
        return name;
    }

    /** The record, the catalog of generations and the log, which share a slot. */
    List<String> record() {
        return List.of(start + "}:record", start + "}:ledger", start + "}:log");
    }

    List<String> recordAndLog() {
        return List.of(start + "}:record", start + "}:log");
    }

    /** Each chunk has a slot of its own. */
    String chunk(String generation, int index) {
        return start + ":" + generation + ":" + index + "}";
    }

    @Override
    public String toString() {
        return "filter \"" + name + "\"";
    }
}
