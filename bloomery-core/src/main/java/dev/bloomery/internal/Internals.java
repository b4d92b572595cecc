package dev.bloomery.internal;

import dev.bloomery.BloomFilter;
import dev.bloomery.Filter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.internal.key.KeyCodec;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Table;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

/**
 * Lets Bloomery's other modules reach the parts of a filter that the API does not show. Java has no access level for
 * that, so the members are looked up once, by name.
 */
@SuppressWarnings("unchecked") // A key type's codec and a filter's hasher take their owner's type of key.
public final class Internals {
    private static final VarHandle CODEC;
    private static final VarHandle TABLE;
    private static final VarHandle HASHER;
    private static final VarHandle MAPPED_TABLE;
    private static final VarHandle MAPPED_HASHER;
    private static final MethodHandle NEW_KEY_TYPE;
    private static final MethodHandle NEW_FILTER;

    static {
        try {
            Class<?> mapped = Class.forName("dev.bloomery.MappedFilter");
            MethodHandles.Lookup api = MethodHandles.privateLookupIn(KeyType.class, MethodHandles.lookup());
            CODEC = api.findVarHandle(KeyType.class, "codec", KeyCodec.class);
            TABLE = api.findVarHandle(LocalFilter.class, "table", MutableTable.class);
            HASHER = api.findVarHandle(LocalFilter.class, "hasher", KeyHasher.class);
            MAPPED_TABLE = api.findVarHandle(mapped, "table", Table.class);
            MAPPED_HASHER = api.findVarHandle(mapped, "hasher", KeyHasher.class);
            NEW_KEY_TYPE =
                    api.findConstructor(KeyType.class, MethodType.methodType(void.class, String.class, KeyCodec.class));
            NEW_FILTER = api.findStatic(
                    LocalFilter.class,
                    "of",
                    MethodType.methodType(LocalFilter.class, KeyType.class, long.class, Table.class));
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private Internals() {}

    public static MutableTable table(LocalFilter<?> filter) {
        return (MutableTable) TABLE.get(filter);
    }

    /** The read side of a heap filter or a mapped one. */
    public static Table table(Filter<?> filter) {
        return filter instanceof LocalFilter<?> local ? table(local) : (Table) MAPPED_TABLE.get(filter);
    }

    public static <T> KeyHasher<T> hasher(Filter<T> filter) {
        return (KeyHasher<T>) (filter instanceof LocalFilter ? HASHER : MAPPED_HASHER).get(filter);
    }

    public static <T> KeyHasher<T> hasher(KeyType<T> keyType, long seed) {
        return new KeyHasher<>(codec(keyType), seed);
    }

    public static <T> KeyCodec<T> codec(KeyType<T> keyType) {
        return (KeyCodec<T>) CODEC.get(keyType);
    }

    public static <T> BloomFilter<T> bloomFilter(KeyType<T> keyType, long seed, BloomTable table) {
        return (BloomFilter<T>) filter(keyType, seed, table);
    }

    public static <T> LocalFilter<T> filter(KeyType<T> keyType, long seed, Table table) {
        return (LocalFilter<T>) call(NEW_FILTER, keyType, seed, table);
    }

    /** A key type that takes no keys. It lets a filter be copied without its own key type or secret. */
    public static KeyType<Object> opaqueKeyType(String id) {
        KeyCodec<Object> refusing = key -> {
            throw new UnsupportedOperationException("the filter was opened without its key type, " + id);
        };
        return (KeyType<Object>) call(NEW_KEY_TYPE, id, refusing);
    }

    private static Object call(MethodHandle method, Object... arguments) {
        try {
            return method.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable checked) {
            throw new AssertionError(checked);
        }
    }
}
