package dev.bloomery.guard.internal.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A MySQL or MariaDB collation, learnt from the server rather than imitated.
 *
 * <p>Two strings are equal when their sequences of weights are, trailing spaces aside. The server's
 * {@code WEIGHT_STRING} gives each character's weights once, at start-up, and a key is those weights in a row.
 *
 * <p>Newer collations also have contractions: a few sequences, such as a Cyrillic и followed by a breve, weigh
 * something else than their parts. Unicode's default table has them only for decomposed characters and for vowels
 * that are written before their consonant. Each such sequence is put to the server, and weights on which it differs
 * from its parts are left out of every key. That keeps equal strings together at the cost of a few false positives.
 */
final class CollationWeights {
    private static final int PLANE = 0x10000;

    /** Planes 4 to 13, 15 and 16 hold no standard characters; they share the weights of the last one read. */
    private static final int[] PLANES = {0, 1, 2, 3, 14};

    private static final int UNASSIGNED = 4 * PLANE - 1;

    /** A vowel that is written first, and a consonant, in Thai, Lao, New Tai Lue and Tai Viet. */
    private static final int[][] LEADING_VOWELS = {
        {0x0E40, 0x0E44, 0x0E01},
        {0x0EC0, 0x0EC4, 0x0E81},
        {0x19B5, 0x19BA, 0x1980},
        {0xAAB5, 0xAABC, 0xAA80}
    };

    private static final int SEQUENCES_PER_QUERY = 500;

    private final String collation;
    private final int bytesPerWeight;
    private final StringBuilder weights = new StringBuilder();
    private final int[] starts = new int[PLANES.length * PLANE + 1];
    private final BitSet leftOut = new BitSet();

    /** The weights that are dropped from the end of a key: those of white space, and those that are left out. */
    private final BitSet trailing = new BitSet();

    /** The name goes into SQL as it is, so it must be one that {@link MySqlDialect} knows. */
    CollationWeights(ReadTransaction transaction, String collation) throws SQLException {
        this.collation = collation;
        // The Chinese collations have weights of one, two or four bytes, which are compared byte by byte.
        this.bytesPerWeight = collation.matches("(latin1|ascii|gb[0-9k]+)_(?!unicode).*") ? 1 : 2;
        readCharacters(transaction);
        if (collation.endsWith("_ai_ci")) {
            List<String> sequences = possibleContractions();
            for (int from = 0; from < sequences.size(); from += SEQUENCES_PER_QUERY) {
                int to = Math.min(sequences.size(), from + SEQUENCES_PER_QUERY);
                leaveOutContractions(transaction, sequences.subList(from, to));
            }
        }
        weigh(MySqlDialect.WHITE_SPACE).chars().forEach(trailing::set);
        trailing.or(leftOut);
    }

    String fold(String text) {
        StringBuilder all = weigh(text);
        int end = all.length();
        while (end > 0 && trailing.get(all.charAt(end - 1))) {
            end--;
        }
        // A byte to a char, since a whole weight could be half a surrogate pair, which has no UTF-8.
        StringBuilder key = new StringBuilder(2 * end);
        for (int i = 0; i < end; i++) {
            char weight = all.charAt(i);
            if (!leftOut.get(weight)) {
                key.append((char) (weight >> 8)).append((char) (weight & 0xFF));
            }
        }
        return key.toString();
    }

    private StringBuilder weigh(String text) {
        StringBuilder all = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            i += Character.charCount(codePoint);
            int plane = codePoint / PLANE;
            int slot = plane < 4 ? codePoint : plane == 14 ? 4 * PLANE + codePoint % PLANE : UNASSIGNED;
            all.append(weights, starts[slot], starts[slot + 1]);
        }
        return all;
    }

    private void readCharacters(ReadTransaction transaction) throws SQLException {
        String bytes = IntStream.range(0, 256)
                .mapToObj(n -> "SELECT " + n + " AS n")
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
        int slot = 0;
        for (int plane : PLANES) {
            String codePoint = "(" + plane * PLANE + " + h.n * 256 + l.n)";
            String query = "SELECT h.n * 256 + l.n, %s FROM %s h, %s l"
                    .formatted(weightOf("UNHEX(LPAD(HEX(" + codePoint + "), 8, '0'))"), bytes, bytes);
            String[] ofPlane = new String[PLANE];
            transaction.stream(query, List.of(), row -> ofPlane[row.getInt(1)] = decode(row, 2));
            for (String ofCharacter : ofPlane) {
                starts[++slot] = weights.append(ofCharacter).length();
            }
        }
    }

    private static List<String> possibleContractions() {
        Set<String> sequences = new LinkedHashSet<>();
        for (int codePoint = 0x80; codePoint < 2 * PLANE; codePoint++) {
            boolean hangul = codePoint >= 0xAC00 && codePoint <= 0xD7A3; // Expanded by rule, never contracted.
            for (Normalizer.Form form : List.of(Normalizer.Form.NFD, Normalizer.Form.NFKD)) {
                String parts = Normalizer.normalize(Character.toString(codePoint), form);
                if (!hangul && parts.codePointCount(0, parts.length()) > 1) {
                    sequences.add(parts);
                }
            }
        }
        for (int[] script : LEADING_VOWELS) {
            IntStream.rangeClosed(script[0], script[1])
                    .forEach(vowel -> sequences.add(Character.toString(vowel) + Character.toString(script[2])));
        }
        return new ArrayList<>(sequences);
    }

    private void leaveOutContractions(ReadTransaction transaction, List<String> sequences) throws SQLException {
        StringJoiner query = new StringJoiner(", ", "SELECT ", "");
        for (String sequence : sequences) {
            String utf32 =
                    sequence.codePoints().mapToObj(HexFormat.of()::toHexDigits).collect(Collectors.joining());
            query.add(weightOf("x'" + utf32 + "'"));
        }
        transaction.stream(query.toString(), List.of(), row -> {
            for (int i = 0; i < sequences.size(); i++) {
                leaveOutDifference(weigh(sequences.get(i)).toString(), decode(row, i + 1));
            }
        });
    }

    private void leaveOutDifference(String apart, String together) {
        apart.chars().filter(weight -> together.indexOf(weight) < 0).forEach(leftOut::set);
        together.chars().filter(weight -> apart.indexOf(weight) < 0).forEach(leftOut::set);
        // If they still differ, the order does: a leading vowel has moved behind its consonant.
        for (int i = 0; i < apart.length() && !kept(apart).equals(kept(together)); i++) {
            leftOut.set(apart.charAt(i));
        }
    }

    private List<Integer> kept(String sequence) {
        return sequence.chars().filter(weight -> !leftOut.get(weight)).boxed().toList();
    }

    private String weightOf(String utf32Bytes) {
        String charset = collation.substring(0, collation.indexOf('_'));
        return "WEIGHT_STRING(CONVERT(CONVERT(%s USING utf32) USING %s) COLLATE %s)"
                .formatted(utf32Bytes, charset, collation);
    }

    /** The server has no weights for a surrogate, which is never asked. */
    private String decode(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        char[] decoded = new char[bytes == null ? 0 : bytes.length / bytesPerWeight];
        for (int i = 0; bytes != null && i < bytes.length; i++) {
            decoded[i / bytesPerWeight] = (char) ((decoded[i / bytesPerWeight] << 8) | (bytes[i] & 0xFF));
        }
        return new String(decoded);
    }
}
