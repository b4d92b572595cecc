package dev.bloomery.spark;

import dev.bloomery.internal.format.AtomicFile;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.HeaderCodec;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** The place of a filter file on a Hadoop file system. */
final class FilterPath {
    /** Tells a file from the one that replaced it. Times alone do not: some stores keep whole seconds. */
    record Version(long length, long modified, int checksum) {}

    private final Path path;
    private final Configuration settings;
    private final FileSystem fileSystem;

    FilterPath(Path path, Configuration settings) throws IOException {
        FileSystem found = path.getFileSystem(settings);
        // Hadoop keeps a checksum file beside a local file, which goes stale when anything else replaces the filter.
        this.fileSystem = found instanceof LocalFileSystem local ? local.getRaw() : found;
        this.path = found.makeQualified(path);
        this.settings = settings;
    }

    /** The file, if the operating system can open it without Hadoop. */
    Optional<java.nio.file.Path> local() {
        return "file".equals(path.toUri().getScheme())
                ? Optional.of(new File(path.toUri().getPath()).toPath())
                : Optional.empty();
    }

    InputStream open() throws IOException {
        return fileSystem.open(path);
    }

    Header header() throws IOException {
        try (InputStream in = open()) {
            return HeaderCodec.decode(in, toString());
        }
    }

    Version version() throws IOException {
        FileStatus status = fileSystem.getFileStatus(path);
        try (FSDataInputStream in = fileSystem.open(path)) {
            if (status.getLen() < Integer.BYTES) {
                return new Version(status.getLen(), status.getModificationTime(), 0);
            }
            in.seek(status.getLen() - Integer.BYTES);
            return new Version(status.getLen(), status.getModificationTime(), in.readInt());
        }
    }

    /** Writes a hidden file beside this one, and gives it this name once it is complete. Folders are created. */
    void replace(AtomicFile.Content content) throws IOException {
        if (fileSystem.exists(path) && fileSystem.getFileStatus(path).isDirectory()) {
            throw new IOException("it is a folder; give the name of a file");
        }
        Optional<java.nio.file.Path> local = local();
        if (local.isPresent()) {
            fileSystem.mkdirs(path.getParent());
            AtomicFile.replace(local.get(), content);
            Files.deleteIfExists(local.get().resolveSibling("." + path.getName() + ".crc"));
            return;
        }
        Path temporary = new Path(path.getParent(), ".bloomery-" + UUID.randomUUID() + ".tmp");
        boolean hadFile = fileSystem.exists(path);
        try {
            try (OutputStream out = fileSystem.create(temporary, false)) {
                content.writeTo(out);
            }
            rename(temporary);
        } finally {
            // If a rename failed after deleting the earlier file, this is the only filter that is left.
            if (!hadFile || fileSystem.exists(path)) {
                fileSystem.delete(temporary, false);
            }
        }
    }

    private void rename(Path temporary) throws IOException {
        try {
            // Only this interface of Hadoop's replaces a file in one step, and not every file system has it.
            FileContext.getFileContext(path.toUri(), settings).rename(temporary, path, Options.Rename.OVERWRITE);
        } catch (UnsupportedFileSystemException e) {
            fileSystem.delete(path, false);
            if (!fileSystem.rename(temporary, path)) {
                throw new IOException("its file system refused to rename " + temporary, e);
            }
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
