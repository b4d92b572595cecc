package dev.bloomery.internal.store;

import java.io.IOException;
import java.nio.channels.FileChannel;

/** Read-only words in a memory-mapped file. */
public final class MappedWords extends BufferWords {
    public MappedWords(FileChannel file, long position, int length) throws IOException {
        super(length, (offset, bytes) -> file.map(FileChannel.MapMode.READ_ONLY, position + offset, bytes));
    }
}
