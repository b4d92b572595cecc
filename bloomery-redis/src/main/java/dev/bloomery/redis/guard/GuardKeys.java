package dev.bloomery.redis.guard;

import dev.bloomery.KeyType;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The names of one guard's keys in Redis. Its own name is percent-encoded, so that braces in it mean nothing. */
record GuardKeys(String guard) {
    /** A cache's buckets spread over a cluster, each with its slots. */
    static final int BUCKETS = 256;

    private static final int DIGEST_BYTES = 16;

    /** The pattern of all records, for SCAN. */
    static final String RECORDS = "bloomery-guard:{*}:board";

    private static final Pattern FILTER = Pattern.compile("guard\\.(.+)\\.[0-9a-f]{16}");

    GuardKeys {
        guard = URLEncoder.encode(guard, StandardCharsets.UTF_8);
    }

    String record() {
        return "bloomery-guard:{" + guard + "}:board";
    }

    /** A filter's key type and lease are fixed for its life, so when either changes, so does the name. */
    String filter(String column, KeyType<?> keyType, Duration lease) {
        return "guard." + guard + "."
                + HexFormat.of().formatHex(digest(lease.toMillis() + " " + keyType.id() + " " + column), 0, 8);
    }

    /** The guard of a key that matches {@link #RECORDS}. */
    static String guardOfRecord(String key) {
        return key.substring(key.indexOf('{') + 1, key.lastIndexOf('}'));
    }

    static Optional<String> guardOfFilter(String name) {
        Matcher parts = FILTER.matcher(name);
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    static int bucketOf(long slot) {
        return (int) (slot & (BUCKETS - 1));
    }

    String bucket(String cache, int bucket) {
        return "bloomery-guard:{" + guard + ":" + bucket + "}:" + cache;
    }

    String slot(String cache, long slot) {
        return bucket(cache, bucketOf(slot)) + ":" + HexFormat.of().toHexDigits(slot);
    }

    /** The keys that never expire, the filters' aside. */
    Stream<String> permanent() {
        Stream<String> buckets = Arrays.stream(RedisCache.Kind.values())
                .flatMap(kind -> IntStream.range(0, BUCKETS).mapToObj(bucket -> bucket(kind.cache, bucket)));
        return Stream.concat(Stream.of(record()), buckets);
    }

    /** Half a SHA-256, over UTF-16 so that every string has its own. Nobody can choose a key to match another's. */
    static byte[] digest(String text) {
        ByteBuffer units = ByteBuffer.allocate(text.length() * Character.BYTES);
        units.asCharBuffer().put(text);
        try {
            return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(units.array()), DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
