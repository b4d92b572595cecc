package dev.bloomery.guard.spi.log;

import java.util.List;

/**
 * A table, and the columns that its rows are reported with. All names are unquoted, as the database stores them.
 *
 * @param schema in MySQL, the database
 */
public record FollowedTable(String schema, String name, List<String> columns) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
