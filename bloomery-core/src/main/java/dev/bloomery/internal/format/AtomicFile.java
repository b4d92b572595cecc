package dev.bloomery.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Replaces a file in one step: the content goes to a new file beside it, to the disk, and then takes its name. */
public final class AtomicFile {
    /** Writes the new content. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private static final int MAX_LINKS = 40;

    private AtomicFile() {}

    public static void replace(Path path, Content content) throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        Path target = followLinks(path);
        Path folder = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw new NoSuchFileException(path.toString(), null, "its folder does not exist");
        }
        boolean posix = target.getFileSystem().supportedFileAttributeViews().contains("posix");
        Leftovers.removeFrom(folder);
        Path temporary = Leftovers.newFileIn(folder);
        try {
            try (FileChannel file = Leftovers.createLocked(temporary)) {
                if (exists && posix) {
                    Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
                }
                content.writeTo(Channels.newOutputStream(file));
                file.force(true);
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(temporary);
        }
        if (posix) {
            // The rename survives a power cut only once the folder is on the disk too.
            try (FileChannel entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        }
    }

    /** A link is kept and its file replaced. {@link Path#toRealPath} would fail where that file is yet to be. */
    private static Path followLinks(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(path.toString(), null, "too many levels of symbolic links");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }
}
