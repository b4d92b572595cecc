package dev.bloomery.cli.trial;

import dev.bloomery.cli.input.Dialect;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.InputException;
import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.input.LineCheck;
import dev.bloomery.cli.input.LineReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The keys of {@code --lookups}, one a line. */
final class GivenLookups {
    private static final int MOST_LOOKUPS = 1_000_000;
    private static final long MOST_BYTES = 200_000_000;

    private final List<String> keys = new ArrayList<>();
    private long bytes;
    private long padded;

    private GivenLookups() {}

    static List<String> read(List<KeyFiles.Source> sources, Dialect dialect, List<String> notes) throws IOException {
        GivenLookups lookups = new GivenLookups();
        for (KeyFiles.Source source : sources) {
            try (Input input = source.open()) {
                int before = lookups.keys.size();
                if (!lookups.read(input, dialect)) {
                    notes.add(String.format(Locale.ROOT, "Only the first %,d lookups were read.", lookups.keys.size()));
                    break;
                }
                if (lookups.keys.size() == before) {
                    throw new InputException(input.name(), "has no keys; give one a line, or leave out --lookups");
                }
                if (LineCheck.holdMoreThanKeys(lookups.keys.subList(before, lookups.keys.size()), dialect)) {
                    notes.add("Each whole line of " + input.name() + " is one lookup, although the lines seem to hold"
                            + " more than a key.");
                }
            }
        }
        if (lookups.padded > 0) {
            notes.add(String.format(
                    Locale.ROOT, "Spaces around a lookup, on %,d of the lines, are part of the key.", lookups.padded));
        }
        return lookups.keys;
    }

    /** Returns false if it stopped at a limit. */
    private boolean read(Input input, Dialect dialect) throws IOException {
        LineReader reader = new LineReader(input, dialect.comment());
        for (KeyBatch batch = new KeyBatch(); reader.read(batch); ) {
            padded += batch.paddedKeys();
            for (int i = 0; i < batch.count(); i++) {
                if (keys.size() == MOST_LOOKUPS || bytes > MOST_BYTES) {
                    return false;
                }
                bytes += batch.length(i);
                keys.add(batch.text(i));
            }
        }
        return true;
    }
}
