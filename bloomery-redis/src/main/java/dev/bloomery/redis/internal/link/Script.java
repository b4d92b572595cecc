package dev.bloomery.redis.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** A Lua script, which returns a list. Users' text reaches a script only as a key or an argument. */
public record Script(String source, String sha) {
    /** Joins resources that lie beside a class. */
    public static Script of(Class<?> owner, String... resources) {
        return of(read(owner, resources));
    }

    /** As {@link #of}, for a script that runs only on a primary and has its replication id in {@code server}. */
    public static Script onPrimary(Class<?> owner, String... resources) {
        return of(read(Script.class, "primary.lua") + read(owner, resources));
    }

    /** Reads a string in a reply. */
    public static String text(Object reply) {
        return new String((byte[]) reply, UTF_8);
    }

    private static Script of(String source) {
        return new Script(source, Base16.digest(source.getBytes(UTF_8)));
    }

    private static String read(Class<?> owner, String... resources) {
        StringBuilder source = new StringBuilder();
        for (String resource : resources) {
            try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(resource), resource)) {
                source.append(new String(in.readAllBytes(), UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return source.toString();
    }
}
