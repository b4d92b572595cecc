package dev.bloomery.guard.internal.sql;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Text on its way from and to MySQL or MariaDB. Drivers decode some characters in another way than the server does,
 * such as 0x81 in {@code latin1}, and a connection's character set may lack some. So stored text is converted by the
 * server, and fetched as bytes.
 */
final class MySqlText {
    private static final String SAMPLE = "\u00e9\u4e2d\ud83d\ude00";
    private static final int ASCII = 0x80;

    private MySqlText() {}

    /** Selects a text so that {@link #read} gets the server's own idea of it. */
    static String select(String expression) {
        return "CAST(CONVERT(" + expression + " USING utf8mb4) AS BINARY)";
    }

    static @Nullable String read(ResultSet row, int index) throws SQLException {
        byte[] bytes = row.getBytes(index);
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }

    /** Finds which texts reach the server unchanged, by sending it every character if a sample does not. */
    static Predicate<String> intact(ReadTransaction transaction) throws SQLException {
        if (SAMPLE.equals(echo(transaction, SAMPLE))) {
            return text -> true;
        }
        List<String> sent = IntStream.rangeClosed(ASCII, Character.MAX_VALUE)
                .filter(c -> !Character.isSurrogate((char) c))
                .mapToObj(Character::toString)
                .collect(Collectors.toList());
        String[] received = echo(transaction, String.join(",", sent)).split(",", -1);
        BitSet intact = new BitSet();
        intact.set(0, ASCII);
        intact.clear('?'); // It is what a write stores in place of a character that is lost.
        for (int i = 0; received.length == sent.size() && i < received.length; i++) {
            intact.set(sent.get(i).charAt(0), sent.get(i).equals(received[i]));
        }
        return text -> text.chars().allMatch(intact::get);
    }

    /** Empty if the server refuses the text. */
    private static String echo(ReadTransaction transaction, String text) throws SQLException {
        try {
            return transaction
                    .list("SELECT " + select("?") + " LIMIT 1", List.of(text), row -> String.valueOf(read(row, 1)))
                    .get(0);
        } catch (SQLException refused) {
            transaction.first("SELECT 1"); // Throws if the cause was a broken connection.
            return "";
        }
    }
}
