package dev.bloomery.redis.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;

/** The Redis keys of one filter. The name is percent-encoded, so its braces and colons mean nothing to Redis. */
public final class KeyNames {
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
