package dev.bloomery.cli.sql;

import dev.bloomery.KeyType;
import dev.bloomery.cli.input.InputException;
import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.store.FilterDraft;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.guard.TableScan;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams some columns of a table into a filter each, by the guard's scan, which sees every row or fails. */
public final class TableFeed {
    private static final int BATCH = 4096;

    private final Terminal terminal;
    private final Connection connection;
    private final Table table;
    private final List<Table.Column> columns = new ArrayList<>();
    private final List<Lane> lanes = new ArrayList<>();

    public TableFeed(Terminal terminal, Connection connection, String tableName, List<String> columnNames)
            throws SQLException {
        this.terminal = terminal;
        this.connection = connection;
        Catalog catalog = new Catalog(connection);
        this.table = catalog.table(tableName);
        columns.addAll(catalog.columns(table, columnNames));
        columns.forEach(ColumnFormat::refuseBinary);
    }

    /** The key type that follows a column's equality most closely. */
    public KeyFormat format(int column) throws SQLException {
        return ColumnFormat.of(connection, table, columns.get(column), terminal::warn);
    }

    /** Says where the next column's keys go. Call it for each, in order. */
    public void connect(BatchHasher hasher, boolean strings, FilterDraft draft) {
        lanes.add(new Lane(columns.get(lanes.size()).name(), hasher, strings, draft));
    }

    /** If this returns, the drafts have every value but NULL. */
    public void run() throws SQLException {
        List<String> names = columns.stream().map(Table.Column::name).toList();
        try (Progress progress = Progress.counting(terminal, "reading")) {
            TableScan.readText(
                    connection,
                    table.schema(),
                    table.name(),
                    names,
                    (value, column) -> lanes.get(column).add(value, progress));
            lanes.forEach(lane -> lane.flush(progress));
        }
    }

    /** One column's way to its filter. */
    private static final class Lane {
        private final String column;
        private final BatchHasher hasher;
        private final FilterDraft draft;

        /** Text is hashed as it is stored. Read as a line, a blank value would be skipped. */
        private final @Nullable KeyHasher<String> strings;

        private final KeyBatch line = new KeyBatch();
        private final long[] hashes = new long[BATCH];
        private int count;

        @SuppressWarnings("unchecked") // The caller says that the keys are strings.
        Lane(String column, BatchHasher hasher, boolean strings, FilterDraft draft) {
            this.column = column;
            this.hasher = hasher;
            this.draft = draft;
            this.strings = strings ? Internals.hasher((KeyType<String>) hasher.keyType(), hasher.seed()) : null;
        }

        void add(String value, Progress progress) {
            line.clear();
            if (strings != null) {
                hashes[count++] = strings.hash(value);
            } else if (line.add(value, 0)) {
                try {
                    hashes[count++] = hasher.oneKey().hash(line, 0);
                } catch (IllegalArgumentException e) {
                    throw new CommandException("in the column " + InputException.quote(column) + ", "
                            + InputException.quote(value) + " " + e.getMessage());
                }
            }
            if (count == BATCH) {
                flush(progress);
            }
        }

        void flush(Progress progress) {
            try {
                draft.add(hashes, count);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            progress.advance(count);
            count = 0;
        }
    }
}
