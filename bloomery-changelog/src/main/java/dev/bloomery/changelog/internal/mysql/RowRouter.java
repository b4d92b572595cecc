package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.mysql.RowReader.Change;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands each table's events to the subscriptions that want them. Rows of other tables are not decoded. Any thread may add
 * and remove subscriptions; an added one gets whole transactions, from the next that begins.
 */
final class RowRouter {
    /** The last rows event of a statement has this flag. The next statement sends its own table maps. */
    private static final int END_OF_STATEMENT = 1;

    private static final int INFLATED_BUFFER_SIZE = 4096;

    /** One subscription's interest in one table: the followed table itself, or a parent whose changes cascade. */
    interface Watch {
        TableDefinition table();

        /** The numbers of the columns that {@link #row} needs. */
        BitSet columns();

        BinlogSubscription subscription();

        /** The arrays are those of {@link RowReader.Rows}. */
        void row(
                Transaction transaction,
                TableMap map,
                @Nullable Object @Nullable [] before,
                @Nullable Object @Nullable [] after)
                throws IOException;
    }

    private record Route(TableMap map, RowReader reader, List<Watch> watches) {}

    private final boolean ignoresCase;
    private final Set<Watch> watches = new LinkedHashSet<>();

    /** Never changed, only replaced. */
    private volatile Map<TableName, List<Watch>> latest = Map.of();

    private Map<TableName, List<Watch>> current = Map.of();

    /** By the numbers that the present statement's table maps gave. Null for a table that nobody watches. */
    private final Map<Long, @Nullable Route> routes = new HashMap<>();

    RowRouter(boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
    }

    synchronized void replace(List<Watch> removed, List<Watch> added) {
        removed.forEach(watches::remove);
        watches.addAll(added);
        Map<TableName, List<Watch>> byTable = new HashMap<>();
        for (Watch watch : watches) {
            byTable.computeIfAbsent(key(watch.table().name()), name -> new ArrayList<>())
                    .add(watch);
        }
        latest = byTable;
    }

    void begin() {
        current = latest;
        routes.clear();
    }

    void statement(LoggedStatement statement) {
        latest.forEach((table, interested) -> {
            if (statement.reaches(table)) {
                interested.forEach(watch -> watch.subscription().lose(statement.reason(), table));
            }
        });
    }

    void loseAll(String reason) {
        statement(new LoggedStatement(reason, true, List.of(), List.of()));
    }

    void tableMap(EventInput in) throws IOException {
        long id = in.uint(6);
        in.skip(2);
        TableName table = key(new TableName(name(in), name(in)));
        List<Watch> interested = current.get(table);
        routes.put(id, interested == null ? null : route(in, table, interested));
    }

    private static @Nullable Route route(EventInput in, TableName table, List<Watch> interested) throws IOException {
        TableMap map;
        try {
            map = new TableMap(in);
        } catch (TableMap.UnknownTypeException e) {
            interested.forEach(watch -> watch.subscription().lose(String.valueOf(e.getMessage()), table));
            return null;
        }
        List<Watch> matching = new ArrayList<>(interested.size());
        BitSet wanted = new BitSet();
        for (Watch watch : interested) {
            if (watch.table().matches(map)) {
                matching.add(watch);
                wanted.or(watch.columns());
            } else {
                watch.subscription().lose("the table's columns in the binlog are not those in the catalog", table);
            }
        }
        return matching.isEmpty() ? null : new Route(map, new RowReader(map, wanted), matching);
    }

    void rows(EventInput in, Change change, boolean hasExtraData, boolean compressed, Transaction transaction)
            throws IOException {
        Long id = in.uint(6);
        long flags = in.uint(2);
        if (hasExtraData) {
            in.skip(in.uint(2) - 2);
        }
        Route route = routes.get(id);
        if (route != null) {
            deliver(in, change, compressed, route, transaction);
        } else if (!routes.containsKey(id) && in.packed() != 0) {
            // An event without columns only marks the end of a statement.
            throw new IOException("The binlog has rows of a table that it has not named.");
        }
        if ((flags & END_OF_STATEMENT) != 0) {
            routes.clear();
        }
    }

    private static void deliver(EventInput in, Change change, boolean compressed, Route route, Transaction transaction)
            throws IOException {
        RowReader.Images images = route.reader().images(in, change);
        RowReader.Rows rows = (before, after) -> {
            for (int i = 0; i < route.watches().size(); i++) {
                route.watches().get(i).row(transaction, route.map(), before, after);
            }
        };
        if (compressed) {
            try (InputStream inflated = QueryEvent.inflate(in)) {
                route.reader().read(new EventInput(inflated, INFLATED_BUFFER_SIZE), change, images, rows);
            }
        } else {
            route.reader().read(in, change, images, rows);
        }
    }

    private TableName key(TableName table) {
        return ignoresCase ? table.lowerCase() : table;
    }

    private static String name(EventInput in) throws IOException {
        String name = new String(in.bytes(in.u8()), StandardCharsets.UTF_8);
        in.skip(1);
        return name;
    }
}
