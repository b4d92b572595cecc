package dev.bloomery.cli.input;

import dev.bloomery.internal.key.Text;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Some thousands of keys as slices of one buffer of valid UTF-8, so that no key needs an object. Reusable. */
public final class KeyBatch {
    private static final int FIRST_CAPACITY = 1024;

    byte[] bytes = new byte[FIRST_CAPACITY];
    int[] starts = new int[FIRST_CAPACITY];
    int[] ends = new int[FIRST_CAPACITY];
    long[] lines = new long[FIRST_CAPACITY];
    int count;
    long paddedKeys;
    int firstPadded;

    /** The number of keys. */
    public int count() {
        return count;
    }

    /** The buffer that holds the keys. */
    public byte[] bytes() {
        return bytes;
    }

    /** Where a key starts in the buffer. */
    public int start(int key) {
        return starts[key];
    }

    /** A key's length in bytes; never zero. */
    public int length(int key) {
        return ends[key] - starts[key];
    }

    /** The line of the input that a key came from, counted from 1. */
    public long line(int key) {
        return lines[key];
    }

    /** A key as text. */
    public String text(int key) {
        return new String(bytes, starts[key], length(key), StandardCharsets.UTF_8);
    }

    /** How many keys start or end with white space. */
    public long paddedKeys() {
        return paddedKeys;
    }

    /** The first key that starts or ends with white space, if there is one. */
    public int firstPadded() {
        return firstPadded;
    }

    /** Empties the batch. */
    public void clear() {
        count = 0;
        paddedKeys = 0;
    }

    /** Appends a key unless it is blank, and says whether it did. */
    public boolean add(String key, long line) {
        byte[] encoded = key.getBytes(StandardCharsets.UTF_8);
        int start = count == 0 ? 0 : ends[count - 1];
        reserveBytes(start + encoded.length);
        reserveKeys(count + 1);
        System.arraycopy(encoded, 0, bytes, start, encoded.length);
        int before = count;
        addSlice(start, start + encoded.length, line);
        return count > before;
    }

    /** Appends the key at a place in the buffer unless it is blank. Room for it has been reserved. */
    void addSlice(int start, int end, long line) {
        if (start == end) {
            return;
        }
        // Bytes are signed, so this also catches every character beyond ASCII.
        if (bytes[start] <= ' ' || bytes[end - 1] <= ' ') {
            start = afterByteOrderMark(start, end);
            if (start == end || ((maySpace(start) || maySpace(lastCharacter(end))) && !admitPadded(start, end))) {
                return;
            }
        }
        starts[count] = start;
        ends[count] = end;
        lines[count++] = line;
    }

    /** A mark can start any line, since files get concatenated. */
    int afterByteOrderMark(int start, int end) {
        while (end - start >= 3
                && bytes[start] == (byte) 0xef
                && bytes[start + 1] == (byte) 0xbb
                && bytes[start + 2] == (byte) 0xbf) {
            start += 3;
        }
        return start;
    }

    private int lastCharacter(int end) {
        int at = end - 1;
        while (at > 0 && (bytes[at] & 0xc0) == 0x80) {
            at--;
        }
        return at;
    }

    /** Whether the character here lies in a UTF-8 range that has white space. */
    private boolean maySpace(int at) {
        int lead = bytes[at] & 0xff;
        return lead <= ' ' || lead == 0xc2 || (lead >= 0xe1 && lead <= 0xe3);
    }

    private boolean admitPadded(int start, int end) {
        String key = new String(bytes, start, end - start, StandardCharsets.UTF_8);
        if (key.isBlank()) {
            return false;
        }
        if ((Text.isSpace(key.charAt(0)) || Text.isSpace(key.charAt(key.length() - 1))) && paddedKeys++ == 0) {
            firstPadded = count;
        }
        return true;
    }

    void reserveBytes(int capacity) {
        if (bytes.length < capacity) {
            bytes = Arrays.copyOf(bytes, capacity + capacity / 4);
        }
    }

    void reserveKeys(int capacity) {
        if (starts.length < capacity) {
            int grown = capacity + capacity / 4;
            starts = Arrays.copyOf(starts, grown);
            ends = Arrays.copyOf(ends, grown);
            lines = Arrays.copyOf(lines, grown);
        }
    }
}
