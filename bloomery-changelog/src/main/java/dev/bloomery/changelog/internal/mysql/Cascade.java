package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.mysql.TableDefinition.Action;
import dev.bloomery.changelog.internal.mysql.TableDefinition.ForeignKey;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table whose changes reach a followed table through foreign keys. InnoDB makes those changes below the binlog, so only
 * the parent's own row is logged. That row shows when the followed table may have changed.
 *
 * @param onDelete whether deleting a row may delete or change followed rows
 * @param referenced the columns whose change may change followed rows
 * @param copiedToGuarded those of them whose new value may be copied into a guarded column
 */
record Cascade(TableDefinition parent, boolean onDelete, BitSet referenced, BitSet copiedToGuarded) {
    /** Finds the parents, their parents, and so on. A table may be its own. */
    static List<Cascade> into(Session session, TableDefinition followed, BitSet guarded) throws SQLException {
        Map<TableName, Cascade> found = new LinkedHashMap<>();
        Deque<Cascade> children = new ArrayDeque<>(List.of(new Cascade(followed, false, guarded, guarded)));
        while (!children.isEmpty()) {
            Cascade child = children.remove();
            for (ForeignKey key : child.parent().foreignKeys()) {
                Cascade known = found.get(key.parent());
                Cascade wider = (known != null ? known : none(session, key.parent(), followed)).with(key, child);
                if (!wider.equals(known)) {
                    found.put(key.parent(), wider);
                    children.add(wider);
                }
            }
        }
        return List.copyOf(found.values());
    }

    private static Cascade none(Session session, TableName parent, TableDefinition followed) throws SQLException {
        try {
            return new Cascade(TableDefinition.read(session, parent), false, new BitSet(), new BitSet());
        } catch (SQLException e) {
            throw TableLayout.explain(
                    e, session, parent, "Changes of " + parent + " cascade to " + followed.name() + ". ");
        }
    }

    private Cascade with(ForeignKey key, Cascade child) throws SQLException {
        BitSet allReferenced = (BitSet) referenced.clone();
        BitSet allCopied = (BitSet) copiedToGuarded.clone();
        for (int i = 0; key.onUpdate() != Action.NONE && i < key.columns().size(); i++) {
            int column = parent.indexOf(key.parentColumns().get(i));
            int childColumn = child.parent().indexOf(key.columns().get(i));
            if (column < 0 || childColumn < 0) {
                throw new TableLayout.UnfitException(
                        List.of("A foreign key of " + child.parent().name() + " refers to a column that "
                                + parent.name() + " lacks. Drop that key."));
            }
            allReferenced.set(column);
            if (key.onUpdate() == Action.CASCADE && child.copiedToGuarded().get(childColumn)) {
                allCopied.set(column);
            }
        }
        return new Cascade(parent, onDelete || key.onDelete() != Action.NONE, allReferenced, allCopied);
    }
}
