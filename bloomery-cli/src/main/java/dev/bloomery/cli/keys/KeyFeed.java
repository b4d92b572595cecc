package dev.bloomery.cli.keys;

import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.InputException;
import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.input.LineCheck;
import dev.bloomery.cli.input.LineReader;
import dev.bloomery.cli.input.RowReader;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Turns a command's inputs, lines or rows, into blocks of hashed keys. A second thread reads and hashes while the caller's
 * thread works on the filter; a few blocks go round between them, so memory stays flat and the order is kept.
 */
public final class KeyFeed {
    /** What the command does with the input. */
    public enum Use {
        /** It needs only the keys. */
        KEYS,
        /** It prints the rows of some keys. */
        CHOSEN_ROWS,
        /** It prints all lines or rows but the repeated ones. A line may then hold anything. */
        FIRST_ROWS
    }

    /** A row as text, and the place of its key in the block. */
    public record Row(String text, int key) {
        /** The key of a header, or of a row that is to be printed although it has none. */
        public static final int NO_KEY = -1;
    }

    /** Keys of one column, in the order of the input. */
    public static final class Block {
        public final KeyBatch keys = new KeyBatch();
        public long[] hashes = new long[0];
        public int column;
        public String inputName = "";

        /** Room for an answer a key, for the sink to use. */
        public boolean[] answers = new boolean[0];

        /** The rows that the keys came from, if the input has rows and they are of use. */
        public final List<Row> rows = new ArrayList<>();
    }

    /** Works on a block, which is reused afterwards. */
    public interface Sink {
        void accept(Block block) throws IOException;
    }

    private static final int SPARE_BLOCKS = 8;
    private static final int CHARACTERS_A_BLOCK = 32 << 10;

    private final Terminal terminal;
    private final KeyFiles files;
    private final BatchHasher hasher;
    private final Use use;
    private final BlockingQueue<Block> empty;
    private final BlockingQueue<Block> filled;
    private final Block end = new Block();
    private volatile @Nullable Throwable failure;

    /** How the first input's rows are written, which those of the others must follow. */
    private @Nullable String rowForm;

    private long paddedKeys;
    private String firstPadded = "";

    public KeyFeed(Terminal terminal, KeyFiles files, BatchHasher hasher, Use use) {
        this.terminal = terminal;
        this.files = files;
        this.hasher = hasher;
        this.use = use;
        int blocks = SPARE_BLOCKS + files.columns().size();
        this.empty = new ArrayBlockingQueue<>(blocks);
        this.filled = new ArrayBlockingQueue<>(blocks + 1);
        for (int i = 0; i < blocks; i++) {
            empty.add(new Block());
        }
    }

    /** Passes every key to the sink. If this returns, all inputs have been read without a fault. */
    public void run(boolean showProgress, Sink sink) throws IOException {
        for (KeyFiles.Source source : files.sources()) {
            try (Input input = source.open()) {
                run(input, showProgress, sink);
            }
        }
    }

    private void run(Input input, boolean showProgress, Sink sink) throws IOException {
        paddedKeys = 0;
        Thread reader = new Thread(() -> read(input), "reader");
        reader.setDaemon(true);
        reader.start();
        try (Progress progress = Progress.reading(terminal, input, showProgress)) {
            for (Block block = filled.take(); block != end; block = filled.take()) {
                sink.accept(block);
                progress.advance(block.keys.count());
                empty.add(block);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading " + input.name());
        } finally {
            reader.interrupt();
        }
        rethrowFailure();
        if (paddedKeys > 0 && hasher.keepsSpaces()) {
            terminal.warn(input.name() + " has " + Numbers.keys(paddedKeys) + " with surrounding spaces, first on "
                    + firstPadded + "; spaces are part of a key unless "
                    + (use == Use.FIRST_ROWS ? "--trim is given" : "the filter is built with --trim"));
        }
    }

    private void rethrowFailure() throws IOException {
        Throwable thrown = failure;
        if (thrown instanceof IOException io) {
            throw io;
        } else if (thrown != null) {
            throw new IOException(thrown.getMessage(), thrown);
        }
    }

    private void read(Input input) {
        try {
            if (files.columns().isEmpty()) {
                readLines(input);
            } else {
                readRows(input, RowReader.open(input, files.dialect(), files.columns(), terminal::warn));
            }
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            failure = e;
        } finally {
            filled.add(end);
        }
    }

    private void readLines(Input input) throws IOException, InterruptedException {
        LineReader lines = new LineReader(input, files.dialect().comment());
        LineCheck check = new LineCheck(input, files.dialect(), terminal::warn);
        Block block = empty.take();
        for (; lines.read(block.keys); block = empty.take()) {
            if (use != Use.FIRST_ROWS) {
                notePadding(block.keys, "");
            }
            if (!files.wholeLines() && use == Use.FIRST_ROWS) {
                check.checkRows(block.keys);
            } else if (!files.wholeLines()) {
                check.checkKeys(block.keys);
            }
            send(input, block);
        }
        empty.add(block);
    }

    private void readRows(Input input, RowReader rows) throws IOException, InterruptedException {
        List<String> columns = rows.columns();
        Block[] blocks = new Block[columns.size()];
        List<Row> header = use == Use.KEYS ? List.of() : headerToPrint(input, rows);
        long rowsRead = 0;
        long[] rowsWithoutKey = new long[blocks.length];
        for (boolean more = true; more; header = List.of()) {
            for (int column = 0; column < blocks.length; column++) {
                blocks[column] = empty.take();
                blocks[column].column = column;
                blocks[column].keys.clear();
                blocks[column].rows.clear();
                blocks[column].rows.addAll(header);
            }
            for (long characters = 0; characters < CHARACTERS_A_BLOCK && (more = rows.next()); ) {
                rowsRead++;
                for (Block block : blocks) {
                    String cell = rows.cell(block.column);
                    boolean added = block.keys.add(cell, rows.line());
                    characters += cell.length() + 1;
                    rowsWithoutKey[block.column] += added ? 0 : 1;
                    if (use == Use.FIRST_ROWS || (use == Use.CHOSEN_ROWS && added)) {
                        Row row = new Row(rows.text(), added ? block.keys.count() - 1 : Row.NO_KEY);
                        block.rows.add(row);
                        characters += row.text().length();
                    }
                }
                if (rows.mayWait()) {
                    break;
                }
            }
            for (Block block : blocks) {
                notePadding(block.keys, " in column " + InputException.quote(columns.get(block.column)));
                send(input, block);
            }
        }
        for (int column = 0; column < blocks.length; column++) {
            if (rowsWithoutKey[column] > 0 && use != Use.KEYS) {
                terminal.warn(input.name() + ": rows " + (use == Use.FIRST_ROWS ? "kept" : "left out")
                        + " because their key is empty: " + Numbers.count(rowsWithoutKey[column]));
            } else if (rowsRead > 0 && rowsWithoutKey[column] == rowsRead) {
                terminal.warn(input.name() + ": column " + InputException.quote(columns.get(column))
                        + " is empty in every row");
            }
        }
    }

    /** The rows of all inputs are printed as one table, under the first input's header. */
    private List<Row> headerToPrint(Input input, RowReader rows) throws InputException {
        String form = rows.format() + " " + rows.header().orElse("");
        if (rowForm == null) {
            rowForm = form;
            return rows.header().map(text -> new Row(text, Row.NO_KEY)).stream().toList();
        }
        if (!form.equalsIgnoreCase(rowForm)) {
            throw new InputException(
                    input.name(),
                    "has another header or separator than the first input, so their rows do not make one table; run"
                            + " the command for each file");
        }
        return List.of();
    }

    private void notePadding(KeyBatch keys, String place) {
        if (paddedKeys == 0 && keys.paddedKeys() > 0) {
            int key = keys.firstPadded();
            firstPadded = "line " + keys.line(key) + place + ": " + InputException.quote(keys.text(key));
        }
        paddedKeys += keys.paddedKeys();
    }

    private void send(Input input, Block block) throws InputException {
        if (block.hashes.length < block.keys.count()) {
            block.hashes = new long[block.keys.count() * 5 / 4];
            block.answers = new boolean[block.hashes.length];
        }
        block.inputName = input.name();
        hasher.hash(input.name(), block.keys, block.hashes);
        filled.add(block);
    }
}
