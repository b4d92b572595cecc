package dev.bloomery.guard.internal.sql;

import dev.bloomery.KeyType;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the folded keys of a table's filters. Each filter has a group of one or more of the table's columns. */
final class KeyGroups {
    private final SqlTable table;
    private final List<List<String>> groups;

    /** For each group, the positions of its members in the table's selection. */
    private final int[][] members;

    KeyGroups(SqlTable table, List<List<String>> groups) {
        this.table = table;
        this.groups = groups;
        List<String> names = columnsOf(groups);
        this.members = groups.stream()
                .map(group -> group.stream().mapToInt(names::indexOf).toArray())
                .toArray(int[][]::new);
    }

    /** The table's selection for these groups. */
    static List<String> columnsOf(List<List<String>> groups) {
        return groups.stream().flatMap(List::stream).distinct().toList();
    }

    List<String> names() {
        return groups.stream().map(group -> String.join("+", group)).toList();
    }

    List<SqlColumn> columns(int group) {
        return Arrays.stream(members[group]).mapToObj(table::column).toList();
    }

    KeyType<Object> keyType(int group) {
        return members[group].length == 1 ? table.equality(members[group][0]).keyType() : FoldedKeys.TEXT;
    }

    Function<Object, @Nullable Object> fold(int group) {
        int[] positions = members[group];
        if (positions.length == 1) {
            return table.equality(positions[0])::fold;
        }
        return key -> {
            List<?> parts = parts(group, key);
            @Nullable Object[] row = new Object[table.size()];
            for (int i = 0; i < positions.length; i++) {
                Object part = parts.get(i);
                row[positions[i]] =
                        part == null ? null : table.equality(positions[i]).fold(part);
            }
            return join(positions, row);
        };
    }

    /** A key's value for each member of its group. */
    List<?> parts(int group, Object key) {
        int size = members[group].length;
        if (size == 1) {
            return List.of(key);
        }
        if (!(key instanceof List<?> parts) || parts.size() != size) {
            throw new IllegalArgumentException("A key of the group %s is a List of %s values, but this is %s"
                    .formatted(groups.get(group), size, key));
        }
        return parts;
    }

    /** The unfolded keys that the table may hold for this one: itself, unless a UUID in it is stored as bytes. */
    List<Object> storedForms(int group, Object key) {
        List<?> parts = parts(group, key);
        List<List<@Nullable Object>> forms = List.of(new ArrayList<@Nullable Object>(parts));
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i) instanceof UUID uuid && table.dialect.holdsUuidBytes(table.column(members[group][i]))) {
                List<List<@Nullable Object>> more = new ArrayList<>();
                for (List<@Nullable Object> form : forms) {
                    for (byte[] bytes : bytesOf(uuid)) {
                        List<@Nullable Object> copy = new ArrayList<>(form);
                        copy.set(i, bytes);
                        more.add(copy);
                    }
                }
                forms = more;
            }
        }
        return forms.stream()
                .map(form -> parts.size() == 1 ? form.get(0) : form)
                .collect(Collectors.toList());
    }

    /** In the order of its text, and as {@code UUID_TO_BIN(uuid, 1)} has it: with the first and third parts swapped. */
    private static List<byte[]> bytesOf(UUID uuid) {
        long high = uuid.getMostSignificantBits();
        long swapped = high << 48 | (high & 0xFFFF0000L) << 16 | high >>> 32;
        long low = uuid.getLeastSignificantBits();
        return List.of(
                ByteBuffer.allocate(16).putLong(high).putLong(low).array(),
                ByteBuffer.allocate(16).putLong(swapped).putLong(low).array());
    }

    /** Each group's folded key, or null, in a row of the table's selection. */
    List<@Nullable Object> keysOf(ResultSet row) throws SQLException {
        @Nullable Object[] folded = new Object[table.size()];
        for (int i = 0; i < folded.length; i++) {
            folded[i] = table.fold(row, i);
        }
        @Nullable Object[] keys = new Object[members.length];
        for (int group = 0; group < keys.length; group++) {
            keys[group] = join(members[group], folded);
        }
        return Arrays.asList(keys);
    }

    private static @Nullable Object join(int[] positions, @Nullable Object[] row) {
        if (positions.length == 1) {
            return row[positions[0]];
        }
        StringBuilder key = new StringBuilder();
        for (int member : positions) {
            Object part = row[member];
            if (part == null) {
                return null;
            }
            String text = part.toString();
            key.append(text.length()).append(':').append(text);
        }
        return key.toString();
    }
}
