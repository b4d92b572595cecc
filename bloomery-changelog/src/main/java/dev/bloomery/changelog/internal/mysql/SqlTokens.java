package dev.bloomery.changelog.internal.mysql;

import java.util.ArrayList;
import java.util.List;

/** A statement cut into words, quoted names, strings and signs. Comments are dropped, except those that the server runs. */
final class SqlTokens {
    private enum Kind {
        WORD,
        QUOTED_NAME,
        OTHER
    }

    private record Token(Kind kind, String text) {}

    private static final Token NONE = new Token(Kind.OTHER, "");

    private final List<Token> tokens = new ArrayList<>();

    SqlTokens(String sql) {
        for (int i = 0; i < sql.length(); ) {
            i = read(sql, i);
        }
    }

    int size() {
        return tokens.size();
    }

    /** Whether these keywords or signs stand here, in this order. */
    boolean has(int index, String... expected) {
        for (int i = 0; i < expected.length; i++) {
            Token token = token(index + i);
            if (token.kind() == Kind.QUOTED_NAME || !token.text().equalsIgnoreCase(expected[i])) {
                return false;
            }
        }
        return true;
    }

    /** The first place from {@code from} on that {@link #has} these, or -1. */
    int find(int from, String... expected) {
        for (int i = from; i < size(); i++) {
            if (has(i, expected)) {
                return i;
            }
        }
        return -1;
    }

    /** Steps over these if they stand here. */
    int after(int index, String... optional) {
        return has(index, optional) ? index + optional.length : index;
    }

    boolean isName(int index) {
        return token(index).kind() != Kind.OTHER;
    }

    String text(int index) {
        return token(index).text();
    }

    /** The name that starts here, with or without its database. */
    TableName tableName(int index, String defaultSchema) {
        if (has(index, ".")) {
            return new TableName(defaultSchema, text(index + 1));
        }
        return has(index + 1, ".")
                ? new TableName(text(index), text(index + 2))
                : new TableName(defaultSchema, text(index));
    }

    private Token token(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NONE;
    }

    private int read(String sql, int start) {
        char first = sql.charAt(start);
        if (first <= ' ') {
            return start + 1;
        }
        if (sql.startsWith("/*!", start) || sql.startsWith("/*M!", start)) {
            int end = sql.indexOf('!', start) + 1;
            while (end < sql.length() && Character.isDigit(sql.charAt(end))) {
                end++;
            }
            return end;
        }
        if (sql.startsWith("*/", start)) {
            return start + 2;
        }
        if (sql.startsWith("/*", start)) {
            return past(sql, "*/", start + 2);
        }
        if (first == '#' || (sql.startsWith("--", start) && start + 2 < sql.length() && sql.charAt(start + 2) <= ' ')) {
            return past(sql, "\n", start);
        }
        if (first == '`' || first == '"' || first == '\'') {
            return readQuoted(sql, start);
        }
        int end = start;
        while (end < sql.length() && isInWord(sql.charAt(end))) {
            end++;
        }
        tokens.add(end == start ? new Token(Kind.OTHER, "" + first) : new Token(Kind.WORD, sql.substring(start, end)));
        return Math.max(end, start + 1);
    }

    /** Double quotes are read as a name's, as with {@code ANSI_QUOTES}. */
    private int readQuoted(String sql, int start) {
        char quote = sql.charAt(start);
        StringBuilder text = new StringBuilder();
        int i = start + 1;
        for (; i < sql.length(); i++) {
            char next = sql.charAt(i);
            if (next == quote && (++i == sql.length() || sql.charAt(i) != quote)) {
                break;
            }
            i += next == '\\' && quote == '\'' ? 1 : 0;
            text.append(next);
        }
        tokens.add(quote == '\'' ? new Token(Kind.OTHER, "'") : new Token(Kind.QUOTED_NAME, text.toString()));
        return i;
    }

    private static int past(String sql, String end, int from) {
        int index = sql.indexOf(end, from);
        return index < 0 ? sql.length() : index + end.length();
    }

    private static boolean isInWord(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
