package dev.bloomery.internal.format;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Names the temporary files of writers, and removes those of writers that were killed. A writer locks its file, and the
 * system drops the lock when the process dies. So a file without a lock is abandoned.
 */
final class Leftovers {
    private static final Pattern NAME = Pattern.compile("\\.bloomery-(\\p{XDigit}+-)?\\p{XDigit}+\\.tmp");

    /** This process never opens its own files again, because closing a second descriptor would drop the lock. */
    private static final String OWN_PREFIX = ".bloomery-" + randomHex() + "-";

    /** For a file of a release that took no lock, whose name has one number. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    /** Keeps a write quick in a folder with very many files. */
    private static final int MOST_ENTRIES = 20_000;

    private Leftovers() {}

    static Path newFileIn(Path folder) {
        return folder.resolve(OWN_PREFIX + randomHex() + ".tmp");
    }

    private static String randomHex() {
        return Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    /** Creates the file and locks it. Another writer may remove it between the two steps, and then it is made again. */
    static FileChannel createLocked(Path path) throws IOException {
        while (true) {
            FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE);
            try {
                file.lock();
            } catch (IOException | UnsupportedOperationException | OverlappingFileLockException noLock) {
                // Where files cannot be locked, none is removed either.
            }
            if (!Files.notExists(path)) {
                return file;
            }
            file.close();
        }
    }

    static void removeFrom(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            entries.limit(MOST_ENTRIES).forEach(Leftovers::removeIfAbandoned);
        } catch (IOException | UncheckedIOException unreadable) {
            // A folder can be written to without being listed.
        }
    }

    private static void removeIfAbandoned(Path path) {
        String name = String.valueOf(path.getFileName());
        if (!NAME.matcher(name).matches() || name.startsWith(OWN_PREFIX)) {
            return;
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
            boolean wasLocked = name.indexOf('-') != name.lastIndexOf('-');
            boolean old = attributes
                    .lastModifiedTime()
                    .toInstant()
                    .isBefore(Instant.now().minus(ABANDONED_AFTER));
            if (attributes.isRegularFile() && (wasLocked || old)) {
                try (FileChannel file = FileChannel.open(path, READ, NOFOLLOW_LINKS)) {
                    if (file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null) {
                        Files.delete(path);
                    }
                }
            }
        } catch (IOException | OverlappingFileLockException | UnsupportedOperationException notOurs) {
            // It has just been renamed, is another user's, or is in use under another class loader.
        }
    }
}
