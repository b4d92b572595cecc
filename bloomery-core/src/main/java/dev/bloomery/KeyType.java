package dev.bloomery;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.key.Codecs;
import dev.bloomery.internal.key.HmacCodec;
import dev.bloomery.internal.key.KeyCodec;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.key.Text;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says which bytes stand for a key. Its {@link #id} is stored with a filter and checked on opening, because a filter
 * asked with other bytes than it was given would say no to its own keys. Two key types are equal if their ids are.
 *
 * @param <T> the type of the keys
 */
public final class KeyType<T> {
    private static final int MIN_SECRET_BYTES = 16;

    private static final KeyType<String> STRINGS = new KeyType<>("string", Codecs.STRINGS);
    private static final KeyType<Long> LONGS = new KeyType<>("long", Codecs.LONGS);
    private static final KeyType<byte[]> BYTES = new KeyType<>("bytes", Codecs.BYTES);
    private static final KeyType<UUID> UUIDS = new KeyType<>("uuid", Codecs.UUIDS);

    private final String id;
    private final KeyCodec<T> codec;
    private final @Nullable Step lastStep;

    /** A call of {@link #composite}, which has no base, or of {@link #map}. */
    record Step(String name, @Nullable KeyType<?> base, Object function) {}

    private KeyType(String id, KeyCodec<T> codec) {
        this(id, codec, null);
    }

    private KeyType(String id, KeyCodec<T> codec, @Nullable Step lastStep) {
        if (id.length() > KeyTypeIds.MAX_LENGTH) {
            throw new IllegalArgumentException("a key type's id has at most " + KeyTypeIds.MAX_LENGTH
                    + " characters, but this one has " + id.length() + "; use fewer steps or shorter names");
        }
        this.id = id;
        this.codec = codec;
        this.lastStep = lastStep;
    }

    /** Strings, compared exactly. The empty string is a key like any other. */
    public static KeyType<String> strings() {
        return STRINGS;
    }

    /** Strings, of which those that differ only as the rules say are one key. The order of the rules has no effect. */
    public static KeyType<String> strings(TextRule... rules) {
        List<TextRule> given = List.of(rules);
        KeyType<String> trimmed = given.contains(TextRule.TRIM) ? STRINGS.then("trim", Text::trim) : STRINGS;
        return given.contains(TextRule.IGNORE_CASE) ? trimmed.then("ignore-case", Text::foldCase) : trimmed;
    }

    /** 64-bit integers. {@link LongBloomFilter} takes them without boxing. */
    public static KeyType<Long> longs() {
        return LONGS;
    }

    /** Byte arrays, compared by content. */
    public static KeyType<byte[]> bytes() {
        return BYTES;
    }

    /** UUIDs. */
    public static KeyType<UUID> uuids() {
        return UUIDS;
    }

    /**
     * Keys made of several fields.
     *
     * <pre>{@code
     * KeyType<Login> logins = KeyType.composite("login", (login, fields) ->
     *         fields.putLong(login.tenant()).putString(login.name()));
     * }</pre>
     *
     * @param name 1 to 64 letters, digits, dots, dashes or underscores; <b>change it whenever the fields change</b>, so
     *     that filters stored with the old fields are refused
     * @param fields writes a key's fields, always the same for equal keys
     */
    public static <T> KeyType<T> composite(String name, BiConsumer<? super T, KeyFields> fields) {
        Objects.requireNonNull(fields, "fields is null");
        KeyCodec<T> codec = key -> {
            KeyFields collected = new KeyFields();
            fields.accept(key, collected);
            return collected.toByteArray();
        };
        return new KeyType<>("composite:" + KeyTypeIds.requireName(name), codec, new Step(name, null, fields));
    }

    /**
     * Keys that are converted to this type first: to normalise them, or to take one property of an object.
     *
     * <pre>{@code
     * KeyType<Integer> ints = KeyType.longs().map("int", Integer::longValue);
     * }</pre>
     *
     * @param name as for {@link #composite}; <b>change it whenever the function changes</b>
     * @param convert gives the same result for equal keys, in every process and for ever
     */
    public <U> KeyType<U> map(String name, Function<? super U, ? extends T> convert) {
        KeyType<U> mapped =
                then("map:" + KeyTypeIds.requireName(name), Objects.requireNonNull(convert, "convert is null"));
        return new KeyType<>(mapped.id, mapped.codec, new Step(name, this, convert));
    }

    private <U> KeyType<U> then(String step, Function<? super U, ? extends T> convert) {
        return new KeyType<>(id + "/" + step, Codecs.mapped(codec, convert));
    }

    /**
     * These keys, passed through HMAC-SHA256 with a secret. Whoever holds an ordinary filter can test guesses against
     * it; a keyed one is of no use without the secret. The secret is never stored or printed. The id gains a check
     * value, by which a wrong secret is refused on opening.
     *
     * @param secret at least 16 bytes, which should be random: a guessable secret can be found from the filter
     */
    public KeyType<T> keyed(byte[] secret) {
        Arguments.require(
                secret.length >= MIN_SECRET_BYTES,
                "the secret's length",
                secret.length,
                "at least " + MIN_SECRET_BYTES + " bytes");
        HmacCodec<T> keyed = new HmacCodec<>(codec, secret);
        return new KeyType<>(id + KeyTypeIds.KEYED + keyed.check(), keyed);
    }

    /** The name under which this key type is stored, such as {@code string/trim}. */
    public String id() {
        return id;
    }

    /** The user's function that this key type ends in, if any. */
    @Nullable
    Step lastStep() {
        return lastStep;
    }

    KeyHasher<T> hasher(long seed) {
        return new KeyHasher<>(codec, seed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyType<?> that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    @Override
    public String toString() {
        return id;
    }
}
