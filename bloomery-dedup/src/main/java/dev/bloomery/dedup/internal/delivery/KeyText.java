package dev.bloomery.dedup.internal.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a value of a message into the text of a key. Ledgers store that text, so it must never change. */
public final class KeyText {
    private KeyText() {}

    /** Null gives an empty text. Other types are refused: their text may be the same for different values. */
    public static String of(@Nullable Object value) {
        if (value == null) {
            return "";
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof byte[] bytes) {
            // Decoding turns all malformed bytes into one character, so binary ids would become equal.
            String text = new String(bytes, UTF_8);
            boolean exact = text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
            return exact ? text : "0x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof CharSequence
                || value instanceof UUID
                || value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger) {
            return value.toString();
        }
        throw new IllegalArgumentException("its key has a " + value.getClass().getName()
                + "; it must be text, bytes, an integer, a UUID or an enum");
    }

    /** Escapes a part of a key that {@code ||} and another part follow. */
    public static String escape(String part) {
        return part.replace("\\", "\\\\").replace("|", "\\|");
    }
}
