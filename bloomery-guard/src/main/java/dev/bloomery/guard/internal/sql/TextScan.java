package dev.bloomery.guard.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads columns of any type as text, for {@link dev.bloomery.guard.TableScan}. */
public final class TextScan {
    private TextScan() {}

    public static void run(
            Connection connection,
            @Nullable String schema,
            String name,
            List<String> wanted,
            ObjIntConsumer<String> values)
            throws SQLException {
        Dialect dialect = Dialect.of(connection);
        ReadTransaction.run(connection, dialect, transaction -> {
            SqlTable table = new SqlTable(transaction, dialect, schema, name, List.of());
            List<SqlColumn> columns = new ArrayList<>();
            wanted.forEach(column -> columns.add(table.find(column)));
            String query =
                    columns.stream().map(dialect::select).collect(Collectors.joining(", ", "SELECT ", table.from()));
            transaction.stream(query, List.of(), row -> {
                for (int i = 0; i < columns.size(); i++) {
                    if (dialect.read(row, i + 1, columns.get(i), Equality.Text.PADDED) instanceof String text) {
                        values.accept(text, i);
                    }
                }
            });
            return table;
        });
    }
}
