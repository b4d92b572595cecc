package dev.bloomery.bench.changelog;

import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Starts each database in turn, and prints a line for each case. The arguments choose among the cases and the databases.
 * Without any, all cases run on PostgreSQL and MySQL.
 */
public final class Suite {
    private static final List<String> CASES = List.of("indexed", "alone", "unindexed", "stale", "hot-row", "bulk");
    private static final List<String> DATABASES = List.of("postgresql", "mysql", "mariadb");

    /** Held here, because a logger that nothing refers to forgets its level. */
    private static final Logger GUARD_LOG = Logger.getLogger("dev.bloomery.guard");

    private Suite() {}

    public static void main(String[] arguments) throws Exception {
        GUARD_LOG.setLevel(Level.WARNING);
        List<String> unknown = new ArrayList<>(List.of(arguments));
        unknown.removeAll(CASES);
        unknown.removeAll(DATABASES);
        if (!unknown.isEmpty()) {
            throw new IllegalArgumentException(unknown + " is not among " + CASES + " and " + DATABASES);
        }
        for (String name : chosen(arguments, DATABASES, DATABASES.subList(0, 2))) {
            SqlServer kind = SqlServer.valueOf(name.toUpperCase(Locale.ROOT));
            try (SqlInstance server = kind.startPrivate(Users.serverOptions(kind));
                    Users users = new Users(kind, server.newDatabase())) {
                for (String part : chosen(arguments, CASES, CASES)) {
                    System.out.println(name + " " + part + ": " + run(part, users));
                }
            }
        }
    }

    private static List<String> chosen(String[] arguments, List<String> among, List<String> otherwise) {
        List<String> named = among.stream().filter(List.of(arguments)::contains).toList();
        return named.isEmpty() ? otherwise : named;
    }

    private static String run(String part, Users users) throws Exception {
        return switch (part) {
            case "indexed" -> AbsentKeys.run(users, "id", id -> id, 200, 2);
            case "alone" -> AbsentKeys.run(users, "id", id -> id, 1, 2);
            case "unindexed" -> AbsentKeys.run(users, "email", Users::email, 200, 0);
            case "stale" -> StaleRejection.run(users);
            case "hot-row" -> HotRow.run(users);
            default -> BulkInsert.run(users);
        };
    }
}
