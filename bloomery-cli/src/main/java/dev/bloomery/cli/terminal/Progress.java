package dev.bloomery.cli.terminal;

import dev.bloomery.cli.input.Input;
import java.io.PrintStream;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bar on standard error that appears when a step takes a while, and is wiped when the step ends. */
public final class Progress implements AutoCloseable {
    static final String WIPE = "\r\033[K";

    /** A line that wraps on a narrow terminal could not be drawn over. */
    private static final String NO_WRAP = "\033[?7l";

    private static final String WRAP = "\033[?7h";
    private static final int FIRST_DRAW_MILLIS = 300;
    private static final int REDRAW_MILLIS = 100;
    private static final int BAR_WIDTH = 24;

    private final PrintStream err;
    private final @Nullable Timer timer;
    private volatile Supplier<String> line = () -> "";
    private volatile long keys;
    private boolean drawn;
    private boolean closed;

    private Progress(PrintStream err, boolean shown) {
        this.err = err;
        this.timer = shown ? new Timer("progress", true) : null;
    }

    /** Follows the reading of an input. */
    public static Progress reading(Terminal terminal, Input input, boolean shown) {
        boolean typed = input.name().equals(Input.STANDARD_INPUT) && terminal.readsKeyboard();
        Progress progress = new Progress(terminal.err(), shown && terminal.watched() && !typed);
        progress.start(() -> "reading " + bar(input.position(), input.size()) + Numbers.keys(progress.keys));
        return progress;
    }

    /** Follows a step over a known number of keys. */
    public static Progress over(Terminal terminal, String step, long totalKeys) {
        Progress progress = new Progress(terminal.err(), terminal.watched());
        progress.start(() -> step + " " + bar(progress.keys, totalKeys) + Numbers.keys(progress.keys));
        return progress;
    }

    /** Follows a step over an unknown number of keys. */
    public static Progress counting(Terminal terminal, String step) {
        Progress progress = new Progress(terminal.err(), terminal.watched());
        progress.start(() -> step + " " + Numbers.keys(progress.keys));
        return progress;
    }

    /** Follows work whose steps are named through {@link #step}. */
    public static Progress steps(Terminal terminal, String firstStep) {
        Progress progress = new Progress(terminal.err(), terminal.watched());
        progress.start(() -> bar(0, 1) + firstStep);
        return progress;
    }

    /** Names the step that starts now, after {@code done} of {@code total}. */
    public void step(String name, int done, int total) {
        line = () -> bar(done, total) + ErrorLine.oneLine(name);
    }

    public synchronized void advance(long moreKeys) {
        keys += moreKeys;
    }

    private void start(Supplier<String> firstLine) {
        line = firstLine;
        if (timer != null) {
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            draw(line.get());
                        }
                    },
                    FIRST_DRAW_MILLIS,
                    REDRAW_MILLIS);
        }
    }

    private static String bar(long done, long total) {
        if (total <= 0) {
            return Numbers.size(done) + ", ";
        }
        double share = Math.min(1, (double) done / total);
        int filled = (int) (share * BAR_WIDTH);
        return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + (int) (share * 100) + "%  ";
    }

    private synchronized void draw(String text) {
        if (!closed) {
            err.print("\r" + NO_WRAP + text + "\033[K" + WRAP);
            drawn = true;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (timer != null) {
            timer.cancel();
        }
        if (drawn) {
            err.print(WIPE);
        }
    }
}
