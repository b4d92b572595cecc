package dev.bloomery.guard.internal.sql;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/**
 * A short digest of how an equality folds. Two processes may differ, after a column's type or collation was changed,
 * or when their servers or JDKs know different versions of Unicode, and must then not share a filter.
 */
final class Fingerprint {
    private static final List<Object> VALUES = List.of(
            7L, "007", "7.50", new BigDecimal("7.50"), "a ", new byte[] {7, 0}, "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11");

    /** The planes beyond have no letter case and no marks. */
    private static final int LAST_CHARACTER = 0x1FFFF;

    /** A digest takes some tens of milliseconds, and the guards of a process share a few equalities. */
    private static final LoadingCache<Equality, String> KNOWN =
            Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build(Fingerprint::digest);

    private Fingerprint() {}

    static String of(Equality equality) {
        return KNOWN.get(equality);
    }

    /** Two collations fold alike if they do so for every character. Other equalities are plain values. */
    static boolean foldAlike(Equality one, Equality other) {
        return one.equals(other)
                || (one instanceof Equality.Text && other instanceof Equality.Text && of(one).equals(of(other)));
    }

    private static String digest(Equality equality) {
        int digest = 0;
        for (Object value : VALUES) {
            digest = 31 * digest + Objects.hashCode(equality.fold(value));
        }
        for (int character = 0; character <= LAST_CHARACTER; character++) {
            digest = 31 * digest + Objects.hashCode(equality.fold(Character.toString(character)));
        }
        return HexFormat.of().toHexDigits(digest);
    }
}
