package dev.bloomery;

import dev.bloomery.internal.key.KeyTypeIds;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a key type was made, so that a serialized filter can make it again. A file holds only the id, which says nothing
 * about a user's functions. The names of this record and of its components are part of the serialized form.
 *
 * @param name the id of a built-in key type, or the name given to {@link KeyType#composite} or {@link KeyType#map}
 * @param base what a mapped key type converts to
 * @param function the user's function, unless the key type is built in
 */
record KeyRecipe(
        String name, @Nullable KeyRecipe base, @Nullable Object function) implements Serializable {
    private static final List<KeyType<?>> BUILT_IN = List.of(
            KeyType.strings(),
            KeyType.strings(TextRule.TRIM),
            KeyType.strings(TextRule.IGNORE_CASE),
            KeyType.strings(TextRule.TRIM, TextRule.IGNORE_CASE),
            KeyType.longs(),
            KeyType.bytes(),
            KeyType.uuids());

    /** Refuses a key type that must not or cannot be written to a stream. */
    static KeyRecipe of(KeyType<?> keyType) throws NotSerializableException {
        if (keyType.id().contains(KeyTypeIds.KEYED)) {
            throw new NotSerializableException("a filter with a secret is not serializable: the stream would have to"
                    + " hold the secret, and anyone who reads it could test guesses against the filter; send it with"
                    + " writeTo, and give the secret to FilterFile.read");
        }
        KeyType.Step step = keyType.lastStep();
        if (step == null) {
            return new KeyRecipe(keyType.id(), null, null);
        }
        KeyRecipe base = step.base() == null ? null : of(step.base());
        if (!(step.function() instanceof Serializable)) {
            throw new NotSerializableException("the function of the key type \"" + step.name()
                    + "\" is not Serializable; cast it, as in ("
                    + (base == null ? "BiConsumer<T, KeyFields>" : "Function<U, T>")
                    + " & Serializable), or send the filter with writeTo");
        }
        return new KeyRecipe(step.name(), base, step.function());
    }

    @SuppressWarnings("unchecked") // The functions were taken from a key type with the same steps.
    KeyType<?> build() throws InvalidObjectException {
        if (base != null && function instanceof Function<?, ?> convert) {
            return ((KeyType<Object>) base.build()).map(name, (Function<Object, Object>) convert);
        }
        if (function instanceof BiConsumer<?, ?> fields) {
            return KeyType.composite(name, (BiConsumer<Object, KeyFields>) fields);
        }
        return BUILT_IN.stream()
                .filter(keyType -> keyType.id().equals(name))
                .findFirst()
                .orElseThrow(() -> new InvalidObjectException("unknown key type \"" + name + "\"; upgrade Bloomery"));
    }
}
