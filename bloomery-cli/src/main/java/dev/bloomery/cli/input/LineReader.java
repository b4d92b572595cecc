package dev.bloomery.cli.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Reads one key a line. Lines end in LF, CRLF or CR; blank lines, byte-order marks and comments are dropped.
 *
 * <p>A block of input is read straight into the batch and searched for control characters eight bytes at a time. Only a
 * block with a byte beyond ASCII goes through a decoder, to be validated.
 */
public final class LineReader implements Closeable {
    private static final int LONGEST_LINE = 16 << 20;
    private static final int BLOCK = 64 << 10;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;

    private final Input input;
    private final InputStream stream;
    private final char comment;
    private final int[] controls = new int[BLOCK + Long.BYTES];
    private final CharsetDecoder validator = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer validated = CharBuffer.allocate(4096);

    /** The unfinished line at the end of the last batch. */
    private byte[] rest = new byte[0];

    private long line = 1;
    private boolean afterCarriageReturn;
    private boolean beyondAscii;
    private boolean ended;

    /**
     * Starts reading, and takes over the closing of the input.
     *
     * @param comment starts a comment at the start of a line or after white space; or {@link Dialect#NOT_GIVEN}
     */
    public LineReader(Input input, char comment) throws IOException {
        this.input = input;
        this.comment = comment;
        this.stream = input.utf8();
    }

    /** Refills the batch with the keys that have arrived, at least one. Returns false at the end of the input. */
    public boolean read(KeyBatch batch) throws IOException {
        batch.clear();
        while (batch.count == 0 && !ended) {
            readLines(batch);
        }
        return batch.count > 0;
    }

    private void readLines(KeyBatch batch) throws IOException {
        int filled = rest.length;
        batch.reserveBytes(filled);
        System.arraycopy(rest, 0, batch.bytes, 0, filled);
        beyondAscii = false;
        for (byte b : rest) {
            beyondAscii |= b < 0;
        }
        long firstLine = line;
        int used = 0;
        while (used == 0 && !ended) {
            if (filled > LONGEST_LINE) {
                throw new InputException(input.name(), line, "longer than 16 MiB; keys go one to a line");
            }
            batch.reserveBytes(filled + BLOCK + Long.BYTES);
            int count = stream.read(batch.bytes, filled, BLOCK);
            if (count < 0) {
                ended = true;
                batch.bytes[filled] = '\n';
                count = 1;
            }
            used = split(batch, findControls(batch.bytes, filled, filled + count));
            filled += count;
        }
        if (beyondAscii) {
            validate(batch, used, firstLine);
        }
        rest = Arrays.copyOfRange(batch.bytes, used, filled);
    }

    /** Notes where the bytes up to CR are, and returns how many there are. */
    private int findControls(byte[] bytes, int from, int to) {
        Arrays.fill(bytes, to, to + Long.BYTES, (byte) ' ');
        int[] found = controls;
        int count = 0;
        long all = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            all |= word;
            long marks = ~(((word | HIGH_BITS) - ('\r' + 1) * ONES) | word) & HIGH_BITS;
            // The first mark is stored without a branch, since where lines end cannot be predicted.
            found[count] = at + (Long.numberOfTrailingZeros(marks) >>> 3);
            count += (int) ((marks | -marks) >>> 63);
            for (marks &= marks - 1; marks != 0; marks &= marks - 1) {
                found[count++] = at + (Long.numberOfTrailingZeros(marks) >>> 3);
            }
        }
        beyondAscii |= (all & HIGH_BITS) != 0;
        return count;
    }

    /** Adds the finished lines to the batch, and returns where the unfinished one starts. */
    private int split(KeyBatch batch, int controlCount) throws InputException {
        batch.reserveKeys(controlCount);
        byte[] bytes = batch.bytes;
        int start = 0;
        for (int i = 0; i < controlCount; i++) {
            int at = controls[i];
            byte control = bytes[at];
            if (control == '\n' || control == '\r') {
                if (at > start || control == '\r' || !afterCarriageReturn) {
                    batch.addSlice(start, comment == Dialect.NOT_GIVEN ? at : endOfKey(batch, start, at), line++);
                }
                afterCarriageReturn = control == '\r';
                start = at + 1;
            } else if (control == 0) {
                throw input.notText(line);
            }
        }
        return start;
    }

    /** Where a line's comment starts, with the white space before it. */
    private int endOfKey(KeyBatch batch, int lineStart, int end) {
        byte[] bytes = batch.bytes;
        int start = batch.afterByteOrderMark(lineStart, end);
        int afterText = start;
        for (int at = start; at < end; at++) {
            if (bytes[at] == comment && (at == start || at > afterText)) {
                return afterText;
            }
            afterText = bytes[at] == ' ' || bytes[at] == '\t' ? afterText : at + 1;
        }
        return end;
    }

    private void validate(KeyBatch batch, int length, long firstLine) throws InputException {
        ByteBuffer bytes = ByteBuffer.wrap(batch.bytes, 0, length);
        CoderResult result;
        validator.reset();
        do {
            result = validator.decode(bytes, validated.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
            long keyLine = firstLine;
            int keyStart = 0;
            for (int key = 0; key < batch.count && batch.starts[key] <= bytes.position(); key++) {
                keyLine = batch.lines[key];
                keyStart = batch.starts[key];
            }
            // Comments may lie between the last key and the fault.
            String since = new String(batch.bytes, keyStart, bytes.position() + 1 - keyStart, StandardCharsets.UTF_8);
            throw input.notText(keyLine + since.lines().count() - 1);
        }
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
