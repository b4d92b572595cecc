package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.Databases;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A UUID is a key for {@code binary(16)}, in whichever order the application stores its bytes. */
class UuidBytesTest {
    private static final UUID PLAIN = UUID.fromString("f0eebc99-9c0b-cef8-bb6d-6bb9bd380a11");
    private static final UUID SWAPPED = UUID.fromString("81eebc99-8c0b-def8-bb6d-6bb9bd380a00");
    private static final UUID NEW = UUID.fromString("92eebc99-7c0b-1ef8-bb6d-6bb9bd380a22");

    private TestDatabase database;
    private GuardedTable table;
    private Guard<Object> ids;

    @BeforeEach
    void guardOneOfEach() throws SQLException {
        database = SqlServer.MYSQL
                .newDatabase()
                .execute(
                        "CREATE TABLE t (id binary(16), n int)",
                        "INSERT INTO t VALUES (UUID_TO_BIN('%s'), 1), (UUID_TO_BIN('%s', 1), 1)"
                                .formatted(PLAIN, SWAPPED));
        table = Databases.guard(database, "t", "id").group("n", "id").build();
        table.rebuild();
        ids = table.column("id");
    }

    @AfterEach
    void close() {
        table.close();
    }

    private byte[] bytes(UUID id, int swap) throws SQLException {
        return HexFormat.of().parseHex(database.text("SELECT HEX(UUID_TO_BIN('%s', %s))".formatted(id, swap)));
    }

    @Test
    void bothOrdersAreFoundAndOtherUuidsAreRejected() throws SQLException {
        List<UUID> all = List.of(PLAIN, NEW, SWAPPED);
        SqlSource source = Sources.of(database::connect, "t", "id");

        assertThat(all).filteredOn(id -> ids.get(id, Optional::of).isPresent()).containsExactly(PLAIN, SWAPPED);
        assertThat(all)
                .filteredOn(id ->
                        table.group("n", "id").get(List.of(1, id), Optional::of).isPresent())
                .containsExactly(PLAIN, SWAPPED);
        assertThat(ids.getEach(all, asked -> asked.stream().collect(Collectors.toMap(id -> id, id -> 1))))
                .containsOnlyKeys(PLAIN, SWAPPED);
        assertThat(List.of(source.contains(0, PLAIN), source.contains(0, NEW), source.contains(0, SWAPPED)))
                .containsExactly(true, false, true);
    }

    @Test
    void aWrittenUuidIsFoundByEitherOrderOfItsBytes() throws SQLException {
        table.write(Map.of("id", NEW, "n", 1), () -> {});

        assertThat(List.of(NEW, bytes(NEW, 0), bytes(NEW, 1)))
                .allMatch(key -> ids.get(key, Optional::of).isPresent());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aWriteOfEitherOrderClearsWhatWasCachedForTheUuid(int swap) throws SQLException {
        GuardedReader<Object, String> reader = ids.reader("r", ValueCache.inProcess(10, Duration.ofHours(1)));
        reader.get(PLAIN, id -> Optional.of("old"));
        reader.get(SWAPPED, id -> Optional.empty());
        assertThat(reader.get(PLAIN, id -> Optional.of("new"))).contains("old");
        assertThat(reader.get(SWAPPED, id -> Optional.of("new"))).isEmpty();

        table.write(Map.of("id", bytes(PLAIN, swap), "n", 1), () -> {});
        table.write(Map.of("id", bytes(SWAPPED, swap), "n", 1), () -> {});

        assertThat(reader.get(PLAIN, id -> Optional.of("new"))).contains("new");
        assertThat(reader.get(SWAPPED, id -> Optional.of("new"))).contains("new");
    }
}
