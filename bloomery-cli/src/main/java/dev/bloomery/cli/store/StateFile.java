package dev.bloomery.cli.store;

import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.cli.terminal.Terminal;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The file of {@code uniq --state}, locked for one run. It is saved when the run ends, by an error or a signal too, and
 * only if every key in it has been printed: a key that is remembered but was never printed would be lost for good.
 */
public final class StateFile implements Closeable {
    /** How long a signal waits for a write to the output, which may be blocked for ever. */
    private static final int WAIT_SECONDS = 5;

    private final Path path;
    private final Terminal terminal;
    private final FilterLock fileLock;
    private final Thread onSignal = new Thread(this::finishOnSignal);

    /** Held from the first put of a block until that block is printed. Fair, so that a signal gets its turn. */
    private final ReentrantLock printing = new ReentrantLock(true);

    private @Nullable SeenKeys seen;
    private boolean allPrinted = true;
    private boolean finished;

    /** Waits until no other run has the file. */
    public StateFile(Path path, Terminal terminal) throws IOException {
        this.path = path;
        this.terminal = terminal;
        this.fileLock = FilterLock.acquireThroughSignals(path);
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /** Whether an earlier run has saved it. An empty file, as {@code mktemp} makes, is a new state. */
    public boolean isSaved() throws IOException {
        return Files.exists(path) && Files.size(path) > 0;
    }

    /** Wraps the step that puts a block's keys and prints the new ones. If the step throws, nothing will be saved. */
    public KeyFeed.Sink saving(SeenKeys keys, KeyFeed.Sink putAndPrint) {
        printing.lock();
        try {
            seen = keys;
        } finally {
            printing.unlock();
        }
        return block -> {
            printing.lock();
            try {
                if (finished) {
                    throw new InterruptedIOException("interrupted");
                }
                allPrinted = false;
                putAndPrint.accept(block);
                allPrinted = true;
            } finally {
                printing.unlock();
            }
        };
    }

    private void finishOnSignal() {
        try {
            if (printing.tryLock(WAIT_SECONDS, TimeUnit.SECONDS)) {
                finishAndUnlock();
            } else {
                warnUnchanged();
            }
        } catch (IOException | InterruptedException e) {
            terminal.warn(ErrorLine.of(e));
        }
    }

    private void finishAndUnlock() throws IOException {
        try {
            if (!finished) {
                finished = true;
                save();
            }
        } finally {
            printing.unlock();
        }
    }

    private void save() throws IOException {
        try (FilterLock lock = fileLock) {
            if (!allPrinted) {
                warnUnchanged();
            } else if (seen != null) {
                lock.write(seen::writeTo);
            }
        }
    }

    private void warnUnchanged() {
        terminal.warn(
                path + " is unchanged, because not all new lines could be printed; the next run prints them again");
    }

    @Override
    public void close() throws IOException {
        printing.lock();
        finishAndUnlock();
    }
}
