package dev.bloomery.spark;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files under the scheme {@code plain:}, with no more than an object store offers: a rename does not overwrite,
 * and the time of a file tells nothing.
 */
public final class PlainFileSystem extends RawLocalFileSystem {
    /** Something that happens while a file is written. */
    interface Event {
        void happen() throws IOException;
    }

    /** Happens once, when the next file has got its header and receives its first range. */
    static final AtomicReference<Event> AT_FIRST_RANGE = new AtomicReference<>();

    @Override
    public URI getUri() {
        return URI.create("plain:///");
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return !exists(to) && super.rename(from, to);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus status = super.getFileStatus(path);
        return new FileStatus(status.getLen(), status.isDirectory(), 1, status.getBlockSize(), 0, status.getPath());
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission permission)
            throws IOException {
        return new FilterOutputStream(super.createOutputStreamWithMode(path, append, permission)) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                Event event = length > 1024 ? AT_FIRST_RANGE.getAndSet(null) : null;
                if (event != null) {
                    event.happen();
                }
                out.write(bytes, from, length);
            }
        };
    }
}
