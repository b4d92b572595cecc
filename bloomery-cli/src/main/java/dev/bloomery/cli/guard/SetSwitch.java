package dev.bloomery.cli.guard;

import dev.bloomery.cli.option.LoginOptions;
import dev.bloomery.cli.sql.Credentials;
import dev.bloomery.cli.sql.Database;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.cli.terminal.JsonOutput;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.guard.GuardSwitch;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sets a guard's switch in its database. It needs no Redis. */
abstract class SetSwitch implements Callable<Integer> {
    private static final String GUARD_NAME = "[a-z0-9._-]{1,64}";
    private static final int LONGEST_WAIT = 3600;

    final Terminal terminal;

    @Parameters(index = "0", paramLabel = "NAME", description = "The name that the service gives the guard.")
    String name = "";

    @Option(names = "--jdbc", required = true, paramLabel = "URL", description = "The guarded database.")
    String url = "";

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description = "The guarded table's schema, if it is not the connection's own.")
    @Nullable
    String schema;

    @Mixin
    LoginOptions login = new LoginOptions();

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    SetSwitch(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns the count of flips that the switch had before. */
    long set(boolean off) throws IOException {
        if (!name.matches(GUARD_NAME)) {
            throw new CommandException(
                    "a guard's name has 1 to 64 lower-case letters, digits, dots, dashes or underscores");
        }
        Credentials credentials = login.credentials(url, terminal);
        try {
            GuardSwitch storage = GuardSwitch.inDatabase(Database.writable(url, credentials), schema);
            long before = storage.flips(name);
            for (long flips = before; (flips % 2 != 0) != off; flips = storage.flips(name)) {
                storage.flip(name, flips);
            }
            if (before == 0) {
                terminal.warn(
                        storage + " had no flip of '" + name
                                + "' before. Nothing here can check the name or the schema, so see that the service logs the change");
            }
            return before;
        } catch (Exception e) {
            // No cause is attached: drivers repeat the URL, password and all, in their messages.
            throw new IOException(credentials.conceal(ErrorLine.describe(e)));
        }
    }

    void print(String position, boolean changed, String effect) throws IOException {
        if (json) {
            JsonOutput.print(terminal, new TreeMap<>(Map.of("name", name, "switch", position, "changed", changed)));
        } else {
            terminal.print(
                    name + (changed ? ": switched " + position + ". " + effect : ": already " + position) + "\n");
        }
    }

    @Command(
            name = "switch-off",
            description = "Switch a guard off in every process. It works while Redis is down.",
            footer = "%nEvery lookup then goes to the database, and writes skip Redis.")
    static final class Off extends SetSwitch {
        @Option(
                names = "--wait",
                paramLabel = "SECONDS",
                description = "How long the processes need to notice: six check intervals. The default is 6.")
        int seconds = 6;

        Off(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException, InterruptedException {
            if (seconds < 0 || seconds > LONGEST_WAIT) {
                throw new CommandException("--wait is " + seconds + "; it must be from 0 to " + LONGEST_WAIT);
            }
            boolean changed = set(true) % 2 == 0;
            TimeUnit.SECONDS.sleep(seconds); // Another operator may have flipped it only a moment ago.
            print("off", changed, "Every lookup goes to the database, and writes skip Redis.");
            return 0;
        }
    }

    @Command(
            name = "switch-on",
            description = "Switch a guard on again. Lookups pass through until its rebuild has ended.")
    static final class On extends SetSwitch {
        On(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException {
            print("on", set(false) % 2 != 0, "Lookups pass through until its rebuild has ended.");
            return 0;
        }
    }
}
