package dev.bloomery.bench.dedup;

import java.util.List;

/**
 * Starts Redis and PostgreSQL, and prints Markdown tables. The arguments choose among {@code heap}, {@code redis},
 * {@code database}, {@code checks} and {@code memory}; without any, all run.
 */
public final class Suite {
    private static final List<String> PARTS = List.of("heap", "redis", "database", "checks", "memory");

    private Suite() {}

    public static void main(String[] arguments) throws Exception {
        for (String part : arguments.length == 0 ? PARTS : List.of(arguments)) {
            switch (part) {
                case "heap" -> Heap.run();
                case "redis" -> Speed.inRedis();
                case "database" -> Speed.withDatabase();
                case "checks" -> Checks.run();
                case "memory" -> Footprint.run();
                default -> throw new IllegalArgumentException(part + " is not one of " + PARTS);
            }
            System.out.println();
        }
    }
}
