package dev.bloomery.changelog.internal.postgres;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Turns a value's text in the stream into what the driver gives a scan. The server sends all text as UTF-8. */
enum TextFormat {
    INTEGER,
    NUMERIC,
    BYTEA,
    TEXT;

    /** Takes the OID of a type that is not a domain. */
    static TextFormat of(long type) {
        return switch ((int) type) {
            case 20, 21, 23 -> INTEGER;
            case 1700 -> NUMERIC;
            case 17 -> BYTEA;
            default -> TEXT;
        };
    }

    Object parse(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, StandardCharsets.UTF_8);
        return switch (this) {
            case INTEGER -> Long.valueOf(text);
            case NUMERIC ->
                text.equals("NaN") || text.endsWith("Infinity") ? (Object) Double.valueOf(text) : new BigDecimal(text);
            case BYTEA -> HexFormat.of().parseHex(text, "\\x".length(), text.length());
            case TEXT -> text;
        };
    }
}
