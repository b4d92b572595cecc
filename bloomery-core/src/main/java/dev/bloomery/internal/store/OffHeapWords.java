package dev.bloomery.internal.store;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** Words in the JVM's direct memory. Each piece starts on a cache line. */
public final class OffHeapWords extends BufferWords {
    private static final int LINE_BYTES = 64;

    /** That many words, all zero. */
    public OffHeapWords(int length) {
        super(length, (offset, bytes) -> allocate(bytes, (long) length * Long.BYTES));
    }

    private static ByteBuffer allocate(int bytes, long total) {
        try {
            ByteBuffer memory = ByteBuffer.allocateDirect(bytes + LINE_BYTES);
            return memory.slice(LINE_BYTES - memory.alignmentOffset(0, LINE_BYTES), bytes);
        } catch (OutOfMemoryError cause) {
            OutOfMemoryError error = new OutOfMemoryError("an off-heap filter needs " + total
                    + " bytes of direct memory, and the JVM cannot provide them. Raise -XX:MaxDirectMemorySize, which"
                    + " by default equals the largest heap; or lower expectedKeys, or raise fpp");
            error.initCause(cause);
            throw error;
        }
    }

    /** Takes what remains of {@code source} as the words that start at {@code from}. */
    public void copyFrom(int from, LongBuffer source) {
        for (int done = 0, count; done < source.remaining(); done += count) {
            LongBuffer run = run(from + done, source.remaining() - done);
            count = run.remaining();
            run.put(0, source, source.position() + done, count);
        }
    }
}
