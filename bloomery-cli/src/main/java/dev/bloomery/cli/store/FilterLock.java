package dev.bloomery.cli.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bloomery.LocalFilter;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.internal.format.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * One process's right to read a filter file, change it and write it back. Queries need no lock.
 *
 * <p>A filter is replaced by rename, so a lock on the file itself would stay behind on the old one. The lock is on a
 * file beside it instead, which its holder deletes before letting go. A waiter may therefore win a file that is no
 * longer there. It finds out by opening the name again: the JVM refuses a second lock exactly when both are one file.
 */
public final class FilterLock implements Closeable {
    private final Path filter;
    private final Path lockFile;
    private final FileChannel held;

    /** Stays open, because closing any descriptor of a file drops the process's lock on it. */
    private final FileChannel reopened;

    private final Thread onSignal = new Thread(this::giveUp);
    private boolean givenUp;

    private FilterLock(Path filter, Path lockFile, FileChannel held, FileChannel reopened) {
        this.filter = filter;
        this.lockFile = lockFile;
        this.held = held;
        this.reopened = reopened;
    }

    /** Waits for the lock on a filter, which need not exist yet. */
    public static FilterLock acquire(Path path) throws IOException {
        return acquireThroughSignals(path).guardedAgainstSignals();
    }

    /** As {@link #acquire}, for a holder that still writes, and closes the lock, while the process is stopping. */
    static FilterLock acquireThroughSignals(Path path) throws IOException {
        Path filter = destination(path);
        Path lockFile = filter.resolveSibling("." + filter.getFileName() + ".lock");
        while (true) {
            FileChannel held = FileChannel.open(lockFile, CREATE, WRITE);
            held.lock();
            FileChannel reopened = FileChannel.open(lockFile, CREATE, WRITE);
            try {
                reopened.tryLock();
            } catch (OverlappingFileLockException sameFile) {
                return new FilterLock(filter, lockFile, held, reopened);
            }
            reopened.close();
            held.close();
        }
    }

    /** The real file that a filter written to {@code path} replaces. Fails if none can be written there. */
    public static Path destination(Path path) throws IOException {
        boolean exists = Files.exists(path);
        if (path.toString().equals("-") || (exists && !Files.isRegularFile(path))) {
            throw new CommandException("cannot write a filter to " + path + "; name an ordinary file");
        }
        Path file = exists ? path.toRealPath() : path.toAbsolutePath();
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            throw new CommandException("cannot write " + path + ": there is no folder " + folder);
        }
        if (!Files.isWritable(folder) || (exists && !Files.isWritable(file))) {
            throw new CommandException("cannot write " + path + ": permission denied");
        }
        return file;
    }

    /**
     * Ctrl-C also ends the program that feeds a pipe, which then looks like a complete input. So no write starts once
     * the process is stopping, and one that has started is finished.
     */
    private FilterLock guardedAgainstSignals() {
        try {
            Runtime.getRuntime().addShutdownHook(onSignal);
        } catch (IllegalStateException alreadyStopping) {
            giveUp();
        }
        return this;
    }

    /** Replaces the filter file, all at once. */
    public void write(LocalFilter<?> contents) throws IOException {
        write(contents::writeTo);
    }

    synchronized void write(AtomicFile.Content content) throws IOException {
        if (givenUp) {
            throw new InterruptedIOException("interrupted; " + filter + " is unchanged");
        }
        try {
            AtomicFile.replace(filter, content);
        } catch (IOException e) {
            throw new IOException("cannot write " + filter + ", which is unchanged: " + ErrorLine.of(e), e);
        }
    }

    private synchronized void giveUp() {
        if (!givenUp) {
            givenUp = true;
            // A lock file that stays does no harm: the next writer takes it over.
            boolean unused = lockFile.toFile().delete();
        }
    }

    @Override
    public void close() throws IOException {
        giveUp();
        reopened.close();
        held.close();
    }
}
