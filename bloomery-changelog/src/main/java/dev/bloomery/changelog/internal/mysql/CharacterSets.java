package dev.bloomery.changelog.internal.mysql;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decodes text as the server converts it to utf8mb4. Outside Unicode, Java's tables differ from the server's: in latin1 at
 * 0x81, for example, and in gb18030 from one JDK to the next. So those tables are read from the server, once.
 */
final class CharacterSets {
    private static final Set<String> KNOWN = Set.of(
            "utf8mb4", "utf8mb3", "utf8", "utf16", "ucs2", "utf32", "latin1", "ascii", "gb2312", "gbk", "gb18030");

    /** In gb18030's order of four-byte characters, the rest of the basic plane comes first, and the other planes here. */
    private static final int FIRST_SUPPLEMENTARY = 189_000;

    private static final int TABLE_SIZE = 0x10000;
    private static final String BYTE_VALUES = IntStream.range(0, 256)
            .mapToObj(n -> "SELECT " + n + " AS n")
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));

    private final Session session;
    private final Map<String, Function<byte[], String>> decoders = new HashMap<>();

    CharacterSets(Session session) {
        this.session = session;
    }

    static boolean isKnown(String name) {
        return KNOWN.contains(name);
    }

    Function<byte[], String> decoder(String name) throws SQLException {
        Function<byte[], String> decoder = decoders.get(name);
        if (decoder == null) {
            decoder = switch (name) {
                case "utf8mb4", "utf8mb3", "utf8" -> bytes -> new String(bytes, StandardCharsets.UTF_8);
                // Not Java's decoders for these, which treat a byte order mark specially.
                case "utf16", "ucs2" ->
                    bytes -> ByteBuffer.wrap(bytes).asCharBuffer().toString();
                case "utf32" -> CharacterSets::utf32;
                case "latin1", "ascii" -> singleByte(learn(name, "CHAR(n)", "n < 256"));
                case "gb2312", "gbk", "gb18030" -> chinese(name);
                default -> throw new IllegalArgumentException(name);
            };
            decoders.put(name, decoder);
        }
        return decoder;
    }

    private static String utf32(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (IntBuffer points = ByteBuffer.wrap(bytes).asIntBuffer(); points.hasRemaining(); ) {
            text.appendCodePoint(points.get());
        }
        return text.toString();
    }

    private static Function<byte[], String> singleByte(int[] table) {
        return bytes -> {
            char[] text = new char[bytes.length];
            for (int i = 0; i < bytes.length; i++) {
                text[i] = (char) table[bytes[i] & 0xFF];
            }
            return new String(text);
        };
    }

    /** A character is one byte below 0x80, or two bytes, or in gb18030 four, of which the second is a digit. */
    private Function<byte[], String> chinese(String name) throws SQLException {
        int[] pairs = learn(
                name, "CHAR(n)", "n DIV 256 BETWEEN 129 AND 254 AND n % 256 BETWEEN 64 AND 254 AND n % 256 <> 127");
        int[] fours = !name.equals("gb18030")
                ? new int[0]
                : learn(
                        name,
                        "CHAR(129 + n DIV 12600, 48 + n DIV 1260 % 10, 129 + n DIV 10 % 126, 48 + n % 10)",
                        "n < 39420");
        return bytes -> {
            StringBuilder text = new StringBuilder(bytes.length);
            for (int i = 0; i < bytes.length; ) {
                int first = bytes[i++] & 0xFF;
                if (first < 0x80 || i == bytes.length) {
                    text.append(first < 0x80 ? (char) first : '?');
                    continue;
                }
                int second = bytes[i++] & 0xFF;
                if (second > '9' || i + 2 > bytes.length) {
                    text.appendCodePoint(pairs[first << 8 | second]);
                    continue;
                }
                int index = ((first - 0x81) * 10 + second - '0') * 1260 + ((bytes[i] & 0xFF) - 0x81) * 10;
                text.appendCodePoint(fourBytes(fours, index + bytes[i + 1] - '0'));
                i += 2;
            }
            return text.toString();
        };
    }

    private static int fourBytes(int[] basicPlane, int index) {
        if (index >= 0 && index < basicPlane.length) {
            return basicPlane[index];
        }
        int codePoint = index - FIRST_SUPPLEMENTARY + Character.MIN_SUPPLEMENTARY_CODE_POINT;
        return Character.isSupplementaryCodePoint(codePoint) ? codePoint : '?';
    }

    /** The code point of the bytes that an expression gives, for each 16-bit n that meets the condition. */
    private int[] learn(String name, String bytes, String condition) throws SQLException {
        int[] table = new int[TABLE_SIZE];
        Arrays.fill(table, '?');
        String query = "SELECT n, HEX(CONVERT(CONVERT(%s USING %s) USING utf32))".formatted(bytes, name)
                + " FROM (SELECT h.n * 256 + l.n AS n FROM %s h, %s l) numbers".formatted(BYTE_VALUES, BYTE_VALUES)
                + " WHERE " + condition;
        try (ResultSet rows = session.query(query)) {
            while (rows.next()) {
                String hex = rows.getString(2);
                // Bytes that are no character give NULL, nothing, or several marks. No column holds those.
                if (hex != null && hex.length() == 8) {
                    table[rows.getInt(1)] = Integer.parseInt(hex, 16);
                }
            }
        }
        return table;
    }
}
