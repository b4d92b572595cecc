package dev.bloomery;

import dev.bloomery.internal.format.FilterFileWriter;
import dev.bloomery.internal.format.StoredFilter;
import dev.bloomery.internal.kind.window.WindowTable;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serial;
import java.io.Serializable;

/**
 * What stands for a filter in an object stream: its key type, and then the bytes of its file. So a serialized filter
 * is checked as a file is, and stays readable for as long. The names of this class and its field are part of the form.
 */
final class SerializedFilter implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private final KeyRecipe keys;
    private final transient long seed;
    private final transient Table table;
    private transient Filter<?> filter;

    SerializedFilter(Filter<?> filter, long seed, Table table) throws NotSerializableException {
        if (table instanceof WindowTable window && !window.usesSystemClock()) {
            throw new NotSerializableException(
                    "A window filter with a clock of its own would come back on the system clock, and could"
                            + " then say no to its keys. Use writeTo, and give the clock to WindowFilter.readFrom");
        }
        this.keys = KeyRecipe.of(filter.keyType());
        this.seed = seed;
        this.table = table;
        this.filter = filter;
    }

    /** For a filter's own {@code readObject}, which only a forged stream reaches. */
    static InvalidObjectException required() {
        return new InvalidObjectException("a filter is read only in its serialized form");
    }

    @Serial
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        table.save(segments ->
                FilterFileWriter.write(StoredFilter.of(filter.keyType().id(), seed, table.settings(), segments), out));
    }

    @Serial
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        filter = FilterFile.read(in, keys.build());
    }

    @Serial
    private Object readResolve() {
        return filter;
    }
}
