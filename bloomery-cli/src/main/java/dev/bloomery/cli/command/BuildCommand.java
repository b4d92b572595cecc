package dev.bloomery.cli.command;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.LocalFilter;
import dev.bloomery.TextRule;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.DatabaseOptions;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.sql.TableFeed;
import dev.bloomery.cli.store.FilterDraft;
import dev.bloomery.cli.store.FilterLock;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.internal.KeyHasher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "build",
        description = "Make a filter from keys.",
        footer = {
            "%nSeveral --column options give one filter each, in one pass: -o users.bloom writes users.email.bloom and"
                    + " so on. -o may also be a folder, or a name with {column} in it.",
            "%nExamples:",
            "  bloomery build words.txt -o words.bloom",
            "  bloomery build ids.txt.gz -o ids.bloom --key-type long --fpp 0.1%%",
            "  bloomery build users.csv -o users.bloom -c email -c phone --trim",
            "  bloomery build events.jsonl.zst -o users.bloom -c user.email",
            "  bloomery build hashes.txt -o pwned.bloom --separator : --no-header -c 1",
            "  bloomery build --jdbc jdbc:sqlite:shop.db --table users -c id -o ids.bloom",
            "  bloomery build blocklist.txt -o blocked.bloom --kind static",
            "  cut -f1 log.tsv | bloomery build -o seen.bloom --kind growing"
        })
public final class BuildCommand implements Callable<Integer> {
    static final double DEFAULT_FPP = 0.01;
    static final String FPP_HELP = "The false-positive rate to stay under, such as 0.001 or 0.1%%. Default: 0.01.";
    static final String FASTEST_HELP = "Give a bloom filter the layout with the fastest single lookups, if it keeps the"
            + " rate in a little more memory.";

    /** The values of {@code --kind}. */
    enum Kind {
        BLOOM,
        GROWING,
        COUNTING,
        CUCKOO,
        STATIC;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The values of {@code --key-type}. */
    enum Type {
        STRING,
        LONG,
        UUID;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Terminal terminal;

    @Parameters(arity = "0..*", paramLabel = "KEYS", description = InputOptions.KEYS_HELP)
    List<Path> inputs = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILTER",
            description = "The file to write. It is replaced only once the filter is complete.")
    Path output = Path.of("");

    @Option(
            names = {"-p", "--fpp"},
            paramLabel = "P",
            converter = Values.Rate.class,
            description = FPP_HELP)
    double fpp = DEFAULT_FPP;

    @Option(
            names = {"-n", "--expected"},
            paramLabel = "N",
            converter = Values.Count.class,
            description = "Size for this many distinct keys, such as 10M, to leave room for add or merge."
                    + " Default: as many as the input has.")
    long expected;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description =
                    "bloom (default), static (the smallest, but takes no keys later), growing (takes any number of keys), or counting or cuckoo (can remove keys).")
    Kind kind = Kind.BLOOM;

    @Option(names = "--fastest-lookups", description = FASTEST_HELP)
    boolean fastestLookups;

    @Option(
            names = "--key-type",
            paramLabel = "TYPE",
            description = "string, long or uuid. Default: string, or with --jdbc what suits the column.")
    @Nullable
    Type type;

    @Option(names = "--trim", description = "Ignore spaces around keys, now and in every query.")
    boolean trim;

    @Option(
            names = {"-i", "--ignore-case"},
            description = "Ignore letter case, now and in every query.")
    boolean ignoreCase;

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Mixin
    SecretOptions secret = new SecretOptions();

    public BuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        checkOptions();
        List<Path> files = OutputNames.of(output, keys.columns());
        for (Path file : files) {
            requireWritable(file);
        }
        byte[] key = secret.read(terminal);
        List<FilterDraft> drafts = new ArrayList<>();
        try {
            if (database.isGiven()) {
                database.read(terminal, (source, name) -> readTable(source, name, key, drafts));
            } else {
                readKeys(files.size(), key, drafts);
            }
            write(drafts, files);
        } finally {
            for (FilterDraft draft : drafts) {
                draft.close();
            }
        }
        return 0;
    }

    private void checkOptions() {
        if (fastestLookups && kind != Kind.BLOOM) {
            throw new CommandException("--fastest-lookups is a layout of the bloom kind, not of --kind " + kind
                    + "; leave one of them out");
        }
        database.requireConsistent();
        if (database.isGiven() && (!inputs.isEmpty() || keys.describesFile())) {
            throw new CommandException(
                    "--jdbc takes the keys from the database; leave out KEYS and the options that describe a file");
        }
        if (database.isGiven() && keys.columns().isEmpty()) {
            throw new CommandException("--jdbc needs --column, the column that holds the keys; it can be repeated");
        }
    }

    private void readKeys(int filters, byte @Nullable [] key, List<FilterDraft> drafts) throws IOException {
        BatchHasher hasher = withRules(plain(type == null ? Type.STRING : type)).hasher(KeyHasher.DEFAULT_SEED, key);
        KeyFiles files = keys.anyColumns(inputs, terminal);
        while (drafts.size() < filters) {
            drafts.add(draft(hasher));
        }
        new KeyFeed(terminal, files, hasher, KeyFeed.Use.KEYS)
                .run(true, block -> drafts.get(block.column).add(block.hashes, block.keys.count()));
    }

    private List<FilterDraft> readTable(
            ConnectionSource source, String name, byte @Nullable [] key, List<FilterDraft> drafts) throws SQLException {
        try (Connection connection = source.open()) {
            TableFeed feed = new TableFeed(terminal, connection, name, keys.columns());
            for (int column = 0; column < keys.columns().size(); column++) {
                KeyFormat format = withRules(type == null ? feed.format(column) : plain(type));
                BatchHasher hasher = format.hasher(KeyHasher.DEFAULT_SEED, key);
                drafts.add(draft(hasher));
                feed.connect(hasher, format.isText(), drafts.get(column));
            }
            feed.run();
        }
        return drafts;
    }

    private static KeyFormat plain(Type type) {
        return KeyFormat.of(type.toString(), false, false);
    }

    /** Numbers and UUIDs are read without regard to spaces or case anyway. */
    private KeyFormat withRules(KeyFormat format) {
        return format.isText()
                ? KeyFormat.of(
                        format.base(),
                        trim || format.rules().contains(TextRule.TRIM),
                        ignoreCase || format.rules().contains(TextRule.IGNORE_CASE))
                : format;
    }

    private FilterDraft draft(BatchHasher hasher) {
        return new FilterDraft(FilterKind.valueOf(kind.name()), hasher.keyType(), expected, fpp, fastestLookups);
    }

    /** Checked first, so that a mistyped name does not waste a long read. */
    private void requireWritable(Path file) throws IOException {
        Path destination = FilterLock.destination(file);
        List<@Nullable Path> sources = new ArrayList<>(inputs);
        if (inputs.isEmpty() || inputs.contains(InputOptions.STANDARD_INPUT)) {
            sources.add(Path.of("/dev/stdin"));
        }
        sources.add(secret.file());
        sources.add(database.file());
        for (Path source : sources) {
            if (source != null
                    && Files.exists(source)
                    && Files.exists(destination)
                    && Files.isSameFile(source, destination)) {
                throw new CommandException("writing " + file + " would destroy the input; give -o another name");
            }
        }
    }

    /** Completes every filter before it writes one, and writes every one before it reports. */
    private void write(List<FilterDraft> drafts, List<Path> files) throws IOException {
        List<LocalFilter<?>> filters = new ArrayList<>();
        for (FilterDraft draft : drafts) {
            filters.add(draft.finish(terminal));
        }
        for (int i = 0; i < files.size(); i++) {
            try (FilterLock lock = FilterLock.acquire(files.get(i))) {
                lock.write(filters.get(i));
            }
        }
        for (int i = 0; i < files.size(); i++) {
            report(files.get(i), drafts.get(i), filters.get(i).stats());
        }
    }

    private void report(Path file, FilterDraft draft, FilterStats stats) throws IOException {
        long distinct = draft.distinctKeys();
        String count = Numbers.keys(draft.keys())
                + (distinct < draft.keys()
                        ? (kind == Kind.STATIC ? ", " : ", about ") + Numbers.count(distinct) + " distinct"
                        : "");
        if (draft.keys() == 0 && (expected == 0 || kind == Kind.STATIC) && kind != Kind.GROWING) {
            terminal.warn("the input has no keys for " + file + ", which says no to everything");
        }
        if (expected > 0 && kind == Kind.STATIC) {
            terminal.warn(
                    "--expected has no effect on " + file + ": a static filter fits its keys, and takes no more later");
        } else if (expected > 0 && kind != Kind.GROWING && distinct > expected && stats.estimatedKeys() > expected) {
            String effect = kind == Kind.CUCKOO
                    ? " was made larger to hold them"
                    : " has lost none, but its false-positive rate is " + Numbers.rate(stats.currentFpp()) + " where "
                            + Numbers.rate(fpp) + " was asked";
            terminal.warn("--expected " + expected + " is too small for " + count + ": " + file + effect
                    + "; raise --expected, or leave it out");
        }
        Outcome.print(terminal, file.toString(), count, stats);
    }
}
