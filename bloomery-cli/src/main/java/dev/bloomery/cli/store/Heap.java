package dev.bloomery.cli.store;

import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import java.util.function.LongSupplier;

/** Makes room for filters, or says how much room they need. */
public final class Heap {
    /** Allocates or loads filters. */
    public interface Allocation<T, E extends Exception> {
        T run() throws E;
    }

    /** What the JVM and the readers need beside the filters. */
    private static final long SPARE_BYTES = 64 << 20;

    private Heap() {}

    /** Runs an allocation of about this many bytes. {@code what} is the subject of the sentence that refuses it. */
    public static <T, E extends Exception> T allocate(String what, long bytes, Allocation<T, E> allocation) throws E {
        return allocate(what, () -> bytes, allocation);
    }

    /** Works out the size only if it is needed for the message. */
    static <T, E extends Exception> T allocate(String what, LongSupplier size, Allocation<T, E> allocation) throws E {
        Runtime runtime = Runtime.getRuntime();
        try {
            return allocation.run();
        } catch (OutOfMemoryError tooLarge) {
            long bytes = size.getAsLong();
            // The serial collector, which small machines get, gives a large array at most two thirds of the heap.
            long enough = Math.max(bytes * 3 / 2 + SPARE_BYTES, 2 * runtime.maxMemory());
            throw new CommandException("out of memory: " + what + " needs " + Numbers.size(bytes) + ", and the heap is "
                    + Numbers.size(runtime.maxMemory()) + "; raise it, as in JAVA_OPTS=-Xmx" + ((enough >> 30) + 1)
                    + "g");
        }
    }
}
