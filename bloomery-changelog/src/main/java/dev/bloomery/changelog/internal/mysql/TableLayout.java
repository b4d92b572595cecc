package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.mysql.TableDefinition.Action;
import dev.bloomery.changelog.internal.mysql.TableDefinition.Column;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * All that is needed to read a followed table's rows, for a table that can be followed.
 *
 * @param guarded the guarded columns' numbers, in the guard's order
 */
record TableLayout(TableDefinition definition, List<Integer> guarded, List<Cascade> cascades) {
    private static final int NO_SUCH_TABLE = 1146;
    private static final int NO_SUCH_DATABASE = 1049;
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

    /** The table cannot be followed as it is. */
    static final class UnfitException extends SQLException {
        private static final long serialVersionUID = 1;

        private final String[] obstacles;

        UnfitException(List<String> obstacles) {
            super(String.join(" ", obstacles));
            this.obstacles = obstacles.toArray(String[]::new);
        }

        List<String> obstacles() {
            return List.of(obstacles);
        }
    }

    static TableLayout read(Session session, ServerSettings settings, FollowedTable table) throws SQLException {
        TableName name = new TableName(table.schema(), table.name());
        TableDefinition definition;
        try {
            definition = TableDefinition.read(session, name);
        } catch (SQLException e) {
            throw explain(e, session, name, "");
        }
        List<String> obstacles = obstacles(definition, settings);
        List<Integer> guarded =
                table.columns().stream().map(definition::indexOf).toList();
        BitSet guardedSet = new BitSet();
        for (int i = 0; i < guarded.size(); i++) {
            if (guarded.get(i) < 0) {
                obstacles.add(name + " has no column " + table.columns().get(i) + ". Check the guard's columns.");
            } else {
                guardedSet.set(guarded.get(i));
                addObstacles(definition, definition.columns().get(guarded.get(i)), settings, obstacles);
            }
        }
        List<Cascade> cascades = List.of();
        try {
            cascades = settings.logsCascades() ? cascades : Cascade.into(session, definition, guardedSet);
        } catch (UnfitException e) {
            obstacles.addAll(e.obstacles());
        }
        for (Cascade cascade : cascades) {
            if (!cascade.parent().name().equals(name)) {
                addUnreadableRows(cascade.parent(), settings, obstacles);
            }
        }
        if (!obstacles.isEmpty()) {
            throw new UnfitException(obstacles);
        }
        return new TableLayout(definition, guarded, cascades);
    }

    /** Turns a failure to read a definition into an obstacle, if it is one. */
    static SQLException explain(SQLException failure, Session session, TableName table, String context)
            throws SQLException {
        if (failure.getErrorCode() == NO_SUCH_TABLE || failure.getErrorCode() == NO_SUCH_DATABASE) {
            return new UnfitException(List.of(context + "The table " + table + " does not exist. Create it first."));
        }
        if (DENIED.contains(failure.getErrorCode())) {
            return new UnfitException(List.of(context + "The change log's user may not see all columns of " + table
                    + ". Run: GRANT SELECT ON " + table.quoted() + " TO " + ServerSettings.account(session) + ";"));
        }
        return failure;
    }

    private static List<String> obstacles(TableDefinition table, ServerSettings settings) {
        List<String> obstacles = new ArrayList<>();
        String quoted = table.name().quoted();
        if (table.engine().isEmpty()) {
            obstacles.add(table.name() + " is a view, and the binlog has only the rows of tables. Guard the table"
                    + " behind it.");
        } else if (!table.engine().equalsIgnoreCase("InnoDB")) {
            obstacles.add(
                    table.name() + " uses the engine " + table.engine() + ", whose rows can be visible before they"
                            + " are in the binlog. Run: ALTER TABLE " + quoted + " ENGINE = InnoDB;");
        } else if (table.isVersioned()) {
            obstacles.add(table.name() + " is system-versioned, and the binlog does not tell its rows from their"
                    + " history. Guard it with wrapped writes instead.");
        } else {
            addUnreadableRows(table, settings, obstacles);
        }
        return obstacles;
    }

    private static void addUnreadableRows(TableDefinition table, ServerSettings settings, List<String> obstacles) {
        if (!table.hasPrimaryKey() && settings.hidesGeneratedPrimaryKeys()) {
            obstacles.add(table.name() + " may have a hidden primary key, which shifts its columns in the binlog. Run:"
                    + " SET PERSIST show_gipk_in_create_table_and_information_schema = ON;");
        }
        if (table.columns().stream().anyMatch(column -> column.type().matches("\\w+\\([1-6]\\).*mariadb-5\\.3.*"))) {
            obstacles.add(table.name() + " stores times in MariaDB 5.3's format, whose size the binlog does not give."
                    + " With mysql56_temporal_format = ON, run: ALTER TABLE "
                    + table.name().quoted() + " FORCE;");
        }
    }

    private static void addObstacles(
            TableDefinition table, Column column, ServerSettings settings, List<String> obstacles) {
        String name = table.name() + "." + column.name();
        if (!column.canBeDecoded()) {
            obstacles.add((name + " is of the type " + column.type() + " " + column.characterSet()).strip()
                    + ", which cannot be read from the binlog. Guard a number, binary or UUID column, or text in"
                    + " a Unicode character set, latin1, ascii, gb2312, gbk or gb18030.");
        }
        if (column.isBlob() && settings.leavesOutBlobs()) {
            obstacles.add("With binlog_row_image = NOBLOB the binlog may leave out " + name + ". "
                    + settings.howToSet("binlog_row_image", "FULL"));
        }
        if (column.isGenerated() && cascadeFeedsGeneratedColumn(table)) {
            obstacles.add(name + " is generated, and a cascading foreign key may change what it is generated from,"
                    + " which the binlog does not show. Guard another column, or make that foreign key RESTRICT.");
        }
    }

    private static boolean cascadeFeedsGeneratedColumn(TableDefinition table) {
        return table.foreignKeys().stream()
                .filter(key -> key.onUpdate() != Action.NONE || key.onDelete() == Action.SET_NULL)
                .flatMap(key -> key.columns().stream())
                .anyMatch(table.generatedFrom()::contains);
    }
}
