package dev.bloomery.redis.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.internal.Internals;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins what a guard stores in Redis. Processes of different releases share it during a rolling deploy, so a change here
 * needs a new format number.
 */
class StoredGuardTest extends Fleet {
    @Test
    void keysAndContentsAreAsDocumented() throws Exception {
        Shop shop = start(options -> options.columns("code")
                .group("id", "code")
                .seed(1)
                .checkInterval(Duration.ofSeconds(5))
                .catchUp("id", Duration.ofHours(1), Duration.ofMillis(1))
                .rebuildOnlyOnRequest());
        Shop.retrying(shop.items::rebuild);
        shop.awaitRejecting().execute("DELETE FROM items WHERE id = 7");
        shop.awaitAbsenceCached(7);
        GuardedReader<Object, String> codes =
                shop.ids.reader("code", ValueCache.shared(shop.redis, Shop.TEXT, Duration.ofHours(1)));
        Shop.until(
                () -> codes.get(5L, shop::load).isPresent() && shop.ids.stats().cacheHits() > 0);
        Shop.retrying(() -> shop.items.write(Map.of("id", 2000, "code", "é"), () -> {}));

        List<String> lines = new ArrayList<>();
        redis.call("KEYS", "bloomery-guard:*").lines().sorted().forEach(key -> describe(key, lines));
        redis.call("KEYS", "bloomery:*:record")
                .lines()
                .sorted()
                .forEach(key -> lines.add(key + " " + digestOfBits(key)));

        try (InputStream golden = getClass().getResourceAsStream("stored.txt")) {

            assertThat(lines)
                    .containsExactlyElementsOf(new String(golden.readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .toList());
        }
    }

    /** Buckets that hold nothing but their birth are left out. */
    private void describe(String key, List<String> lines) {
        String script = """
                local kind, parts = redis.call('TYPE', KEYS[1]).ok, {}
                local flat = kind == 'hash' and redis.call('HGETALL', KEYS[1]) or redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')
                for i = 1, #flat, 2 do
                  local name = flat[i]
                  if kind == 'hash' and not string.find(KEYS[1], 'board') then
                    name = string.gsub(name, '.', function(c) return string.format('%02x', string.byte(c)) end)
                  end
                  parts[#parts + 1] = '  ' .. name .. ' = ' .. flat[i + 1]
                end
                if kind == 'zset' and #parts == 1 then
                  return {}
                end
                table.insert(parts, 1, kind .. (redis.call('PTTL', KEYS[1]) > 0 and ', expires' or ''))
                return parts
                """;
        List<String> parts = redis.call("EVAL", script, "1", key)
                .lines()
                .map(line -> line.replaceAll("[0-9a-f]{40}-\\d+-\\d+", "BIRTH")
                        .replaceAll("[0-9a-f]{40}", "SERVER")
                        .replaceAll("[0-9a-f]{8}-[0-9a-f-]{27}", "OWNER")
                        .replaceAll("= (-?)\\d{13}$", "= $1TIME"))
                .toList();
        if (parts.size() > 1) {
            lines.add(key + " " + parts.get(0));
            parts.stream().skip(1).sorted().forEach(lines::add);
        }
    }

    /** The bits follow from the bytes of each folded key. */
    private String digestOfBits(String record) {
        String name = record.substring(record.indexOf('{') + 1, record.indexOf('}'));
        try (RedisStore store = RedisStore.connect(redis.uri());
                RedisFilter<?> filter = store.filter(
                                name,
                                Internals.opaqueKeyType(store.keyTypeId(name).orElseThrow()))
                        .attach()) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            filter.pull().writeTo(file);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(file.toByteArray()), 0, 8);
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
