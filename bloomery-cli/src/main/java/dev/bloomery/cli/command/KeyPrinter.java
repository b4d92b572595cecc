package dev.bloomery.cli.command;

import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.keys.KeyFeed;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Prints chosen keys of a batch, one a line, in one write. */
final class KeyPrinter {
    private final OutputStream out;
    private byte[] buffer = new byte[0];
    private int[] chosen = new int[0];

    KeyPrinter(OutputStream out) {
        this.out = out;
    }

    /** Prints the lines whose answer is the wanted one. */
    void printLines(KeyBatch keys, boolean[] answers, boolean wanted) throws IOException {
        int count = choose(keys, answers, wanted);
        byte[] bytes = keys.bytes();
        if (buffer.length < bytes.length + count) {
            buffer = new byte[bytes.length + 2 * keys.count()];
        }
        int size = 0;
        for (int i = 0; i < count; i++) {
            int length = keys.length(chosen[i]);
            System.arraycopy(bytes, keys.start(chosen[i]), buffer, size, length);
            size += length;
            buffer[size++] = '\n';
        }
        out.write(buffer, 0, size);
    }

    /** Prints a table's cells as they are, but quotes as in CSV one that would otherwise not read back as one key. */
    void printCells(KeyBatch keys, boolean[] answers, boolean wanted) throws IOException {
        int count = choose(keys, answers, wanted);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            String cell = keys.text(chosen[i]);
            boolean quoted = cell.startsWith("\"") || cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0;
            text.append(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell).append('\n');
        }
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Prints the rows whose key's answer is the wanted one, and those without a key. */
    void printRows(List<KeyFeed.Row> rows, boolean[] answers, boolean wanted) throws IOException {
        StringBuilder text = new StringBuilder();
        for (KeyFeed.Row row : rows) {
            if (row.key() == KeyFeed.Row.NO_KEY || answers[row.key()] == wanted) {
                text.append(row.text()).append('\n');
            }
        }
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Lists the wanted keys without branching on answers, which a processor cannot predict. */
    private int choose(KeyBatch keys, boolean[] answers, boolean wanted) {
        if (chosen.length < keys.count()) {
            chosen = new int[2 * keys.count()];
        }
        int count = 0;
        for (int key = 0; key < keys.count(); key++) {
            chosen[count] = key;
            count += answers[key] == wanted ? 1 : 0;
        }
        return count;
    }
}
