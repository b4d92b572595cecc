package dev.bloomery.guard.internal.feed.relay;

import dev.bloomery.guard.internal.feed.log.LogEntry;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The bytes of a {@link LogEntry} in a relay log. Numbers are big-endian. */
final class EntryCodec {
    /** Processes that share a guard must agree on it. */
    static final int FORMAT = 1;

    private static final int LONGEST_PROBLEM = 2000;

    private EntryCodec() {}

    static byte[] encode(LogEntry entry) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeLong(entry.position());
            out.writeInt(entry.updates().size());
            for (LogEntry.TableUpdate update : entry.updates()) {
                out.writeUTF(update.guard());
                out.writeUTF(update.epoch());
                out.writeUTF(update.fingerprint());
                out.writeUTF(
                        update.problem().substring(0, Math.min(update.problem().length(), LONGEST_PROBLEM)));
                write(out, update.cacheVersions());
                out.writeLong(update.firstBatch());
                out.writeLong(update.oldestPending());
                out.writeInt(update.batches().size());
                for (LogEntry.Batch batch : update.batches()) {
                    for (long[] slots : batch.added()) {
                        write(out, slots);
                    }
                    write(out, batch.touched());
                }
                write(out, update.visible());
                out.writeBoolean(update.voidsValues());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static LogEntry decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int format = in.readByte();
        if (format != FORMAT) {
            throw new IOException("the relay log has format " + format + ", and this release knows only " + FORMAT);
        }
        long position = in.readLong();
        List<LogEntry.TableUpdate> updates = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            updates.add(readUpdate(in));
        }
        return new LogEntry(position, updates);
    }

    private static LogEntry.TableUpdate readUpdate(DataInputStream in) throws IOException {
        String guard = in.readUTF();
        String epoch = in.readUTF();
        String fingerprint = in.readUTF();
        String problem = in.readUTF();
        long[] versions = read(in);
        long first = in.readLong();
        long oldestPending = in.readLong();
        List<LogEntry.Batch> batches = new ArrayList<>();
        for (int count = in.readInt(); batches.size() < count; ) {
            long[][] added = new long[versions.length][];
            for (int column = 0; column < added.length; column++) {
                added[column] = read(in);
            }
            batches.add(new LogEntry.Batch(first + batches.size(), added, read(in)));
        }
        return new LogEntry.TableUpdate(
                guard,
                epoch,
                fingerprint,
                problem,
                versions,
                first,
                oldestPending,
                batches,
                read(in),
                in.readBoolean());
    }

    private static void write(DataOutputStream out, long[] values) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Long.BYTES);
        bytes.asLongBuffer().put(values);
        out.writeInt(bytes.capacity());
        out.write(bytes.array());
    }

    private static long[] read(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] bytes = in.readNBytes(length);
        if (bytes.length != length) {
            throw new IOException("an entry of the relay log is cut short");
        }
        long[] values = new long[length / Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().get(values);
        return values;
    }
}
