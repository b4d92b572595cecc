package shared;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.KeySource;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Guards and deduplicates on the module path, where the libraries reach the core only through its exports. */
public final class Modules implements KeySource<String> {
    public static void main(String[] arguments) throws Exception {
        // With bloomery-native, the text tells whether its kernel runs or not.
        if (!BloomFilter.kernel().contains("native")) {
            throw new AssertionError("expected that the core finds bloomery-native on the module path");
        }
        Modules store = new Modules();
        try (Guard<String> guard =
                        Guard.builder(KeyType.strings(), store).singleProcess().build();
                Deduplicator dedup = Deduplicator.builder()
                        .window(Duration.ofHours(1))
                        .expectedKeys(1000)
                        .confirmWith(store::contains)
                        .build()) {
            if (!guard.awaitLive(Duration.ofMinutes(1))
                    || guard.get("a", Optional::of).isEmpty()
                    || guard.get("b", Optional::of).isPresent()
                    || dedup.run("a", () -> {}) != Outcome.DUPLICATE) {
                throw new AssertionError("expected that only the key a is known");
            }
        }
    }

    @Override
    public long count() {
        return 1;
    }

    @Override
    public void scan(Consumer<String> keys) {
        keys.accept("a");
    }

    @Override
    public boolean contains(String key) {
        return key.equals("a");
    }
}
