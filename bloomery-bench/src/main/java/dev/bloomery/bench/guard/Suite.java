package dev.bloomery.bench.guard;

import dev.bloomery.testkit.RedisServer;
import java.util.List;

/**
 * Starts PostgreSQL and Redis, and prints Markdown tables. The arguments choose among {@code traffic}, {@code
 * rejection}, {@code rebuild}, {@code tables} and {@code flood}; without any, all run.
 */
public final class Suite {
    private static final List<String> PARTS = List.of("traffic", "rejection", "rebuild", "tables", "flood");

    private Suite() {}

    public static void main(String[] arguments) throws Exception {
        for (String part : arguments.length == 0 ? PARTS : List.of(arguments)) {
            try (RedisServer redis = RedisServer.start()) {
                switch (part) {
                    case "traffic" -> Traffic.run(redis);
                    case "rejection" -> Rejection.run(redis);
                    case "rebuild" -> Rebuild.run(redis);
                    case "tables" -> ManyTables.run(redis);
                    case "flood" -> Flood.run(redis);
                    default -> throw new IllegalArgumentException(part + " is not one of " + PARTS);
                }
            }
            System.out.println();
        }
    }
}
