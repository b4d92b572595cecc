package dev.bloomery.cli.keys;

import dev.bloomery.KeyType;
import dev.bloomery.TextRule;
import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.input.KeySyntax;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.key.KeyTypeIds;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A key type that can be written as text: one of the library's own, with its text rules. */
public record KeyFormat(String base, Set<TextRule> rules) {

    public static KeyFormat of(String base, boolean trim, boolean ignoreCase) {
        Set<TextRule> rules = EnumSet.noneOf(TextRule.class);
        if (trim) {
            rules.add(TextRule.TRIM);
        }
        if (ignoreCase) {
            rules.add(TextRule.IGNORE_CASE);
        }
        return new KeyFormat(base, rules);
    }

    /** The hasher for a stored filter. Refuses a secret that is missing, wrong or not needed. */
    public static BatchHasher hasherFor(String filterName, String keyTypeId, long seed, byte @Nullable [] secret) {
        String plainId = withoutSecret(keyTypeId);
        KeyFormat format = switch (plainId) {
            case "long", "uuid", "bytes" -> of(plainId, false, false);
            case "string", "string/trim", "string/ignore-case", "string/trim/ignore-case" ->
                of("string", plainId.contains("/trim"), plainId.contains("/ignore-case"));
            default ->
                throw new CommandException(filterName + " has the key type '" + plainId
                        + "', which a program defined; only that program can use its keys");
        };
        boolean keyed = isKeyed(keyTypeId);
        if (keyed != (secret != null)) {
            throw new CommandException(filterName
                    + (keyed
                            ? " was built with a secret; give it with --secret-file or --secret-env"
                            : " was built without a secret; leave out --secret-file and --secret-env"));
        }
        BatchHasher hasher = format.hasher(seed, secret);
        if (!hasher.keyType().id().equals(keyTypeId)) {
            throw new CommandException("wrong secret: " + filterName + " was built with another one");
        }
        return hasher;
    }

    public static boolean isKeyed(String keyTypeId) {
        return keyTypeId.contains(KeyTypeIds.KEYED);
    }

    public static String withoutSecret(String keyTypeId) {
        return isKeyed(keyTypeId) ? keyTypeId.replaceAll(KeyTypeIds.KEYED + "[0-9a-f]*", "") : keyTypeId;
    }

    public boolean isText() {
        return base.equals("string");
    }

    public BatchHasher hasher(long seed, byte @Nullable [] secret) {
        BatchHasher general = switch (base) {
            case "long" -> through(KeyType.longs(), KeySyntax::number, seed, secret);
            case "uuid" -> through(KeyType.uuids(), KeySyntax::uuid, seed, secret);
            case "bytes" -> through(KeyType.bytes(), KeyFormat::bytes, seed, secret);
            default -> through(KeyType.strings(rules.toArray(new TextRule[0])), KeyBatch::text, seed, secret);
        };
        if (secret != null || base.equals("uuid") || rules.contains(TextRule.IGNORE_CASE)) {
            return general;
        }
        // These keys need no object: they are hashed where they lie.
        KeyHasher<?> hasher = Internals.hasher(general.keyType(), seed);
        BatchHasher.OneKey inPlace = (keys, key) -> hasher.hashBytes(keys.bytes(), keys.start(key), keys.length(key));
        BatchHasher.OneKey quick;
        if (base.equals("long")) {
            quick = (keys, key) -> hasher.hashLong(KeySyntax.number(keys, key));
        } else if (rules.contains(TextRule.TRIM)) {
            quick = (keys, key) -> (keys.paddedKeys() > 0 ? general.oneKey() : inPlace).hash(keys, key);
        } else {
            quick = inPlace;
        }
        return new BatchHasher(general.keyType(), seed, general.keepsSpaces(), quick, general.parser());
    }

    private <T> BatchHasher through(
            KeyType<T> plain, BiFunction<KeyBatch, Integer, T> parse, long seed, byte @Nullable [] secret) {
        KeyType<T> keyType = secret == null ? plain : plain.keyed(secret);
        KeyHasher<T> hasher = Internals.hasher(keyType, seed);
        boolean keepsSpaces = isText() && !rules.contains(TextRule.TRIM);
        return new BatchHasher(keyType, seed, keepsSpaces, (keys, key) -> hasher.hash(parse.apply(keys, key)), parse);
    }

    private static byte[] bytes(KeyBatch keys, int key) {
        return Arrays.copyOfRange(keys.bytes(), keys.start(key), keys.start(key) + keys.length(key));
    }
}
