package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.UnsupportedColumnException;

/**
 * A column as the database declares it.
 *
 * @param table the quoted name of its table
 * @param name its name, unquoted
 * @param type its type in the database's words, such as {@code varchar(20)}
 * @param collation its collation, or empty where that does not matter
 * @param nullable false if it cannot hold NULL
 */
record SqlColumn(String table, String name, String type, String collation, boolean nullable) {
    UnsupportedColumnException refuseType() {
        return new UnsupportedColumnException(
                name,
                "the guard does not follow equality for the type " + type,
                "Guard an integer, decimal, text, UUID or binary column instead, such as one generated from it");
    }

    String declaration() {
        return collation.isEmpty() ? type : type + " COLLATE " + collation;
    }
}
