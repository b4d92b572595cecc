package dev.bloomery.cli.store;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterInfo;
import dev.bloomery.FilterKind;
import dev.bloomery.KeyType;
import dev.bloomery.cli.input.KeyBatch;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.RedisAddress;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.PendingPut;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shared filter. It is given keys and not their hashes, since a generation with another seed may come at any time. */
public final class FilterInRedis implements FilterStore {
    private final RedisStore redis;
    private final String name;
    private final Terminal terminal;
    private final SecretOptions secret;

    public FilterInRedis(String address, String name, Terminal terminal, SecretOptions secret) {
        this.redis = RedisAddress.connect(address, terminal);
        this.name = name;
        this.terminal = terminal;
        this.secret = secret;
    }

    @Override
    public String name() {
        return name;
    }

    private String keyTypeId() {
        return redis.keyTypeId(name)
                .orElseThrow(() -> new CommandException(
                        isGuard()
                                ? "'" + name + "' is a guard, not a filter; use 'bloomery guard status --redis URI "
                                        + name + "'"
                                : "Redis has no filter '" + name
                                        + "': it was never pushed, or has been deleted, lost or expired"));
    }

    private boolean isGuard() {
        try (RedisGuardStore store = RedisGuardStore.using(redis, Duration.ZERO)) {
            return store.status(name).isPresent();
        }
    }

    @Override
    public BatchHasher hasher() throws IOException {
        return KeyFormat.hasherFor(name, keyTypeId(), KeyHasher.DEFAULT_SEED, secret.read(terminal));
    }

    @SuppressWarnings("unchecked") // It is only given keys from the parser that goes with the key type.
    private RedisFilter<Object> attach(KeyType<?> keyType) {
        return redis.filter(name, (KeyType<Object>) keyType).attach();
    }

    private RedisFilter<Object> attachWithoutKeys() {
        return attach(Internals.opaqueKeyType(keyTypeId()));
    }

    private FilterStatus requireReady(RedisFilter<?> filter, String failure) {
        FilterStatus status = filter.check();
        if (status.state() != FilterStatus.State.READY) {
            throw new CommandException(failure + name + " does not know: " + status.problem());
        }
        return status;
    }

    @Override
    public Description describe() {
        RedisFilter<Object> filter = attachWithoutKeys();
        FilterStatus status = requireReady(filter, "");
        FilterStatus.Live live = status.live().orElseThrow();
        Map<String, Object> place = new LinkedHashMap<>();
        place.put("generation", live.id());
        place.put("liveSince", live.since().toString());
        place.put("chunks", live.chunks());
        place.put("leaseMillis", status.lease().toMillis());
        status.expiresAt().map(Instant::toString).ifPresent(at -> place.put("expiresAt", at));
        place.put("replacing", status.replacing());
        String keyTypeId = filter.keyType().id();
        return new Description(
                new FilterInfo(
                        FilterKind.BLOOM, keyTypeId, live.seed(), live.layout(), Optional.empty(), filter.stats()),
                place);
    }

    public BloomFilter<?> pull() {
        return attachWithoutKeys().pull();
    }

    @Override
    public Lookup lookup() throws IOException {
        BatchHasher hasher = hasher();
        RedisFilter<Object> filter = attach(hasher.keyType());
        requireReady(filter, "");
        return new Lookup(hasher, block -> {
            List<Answer> answers = filter.lookupEach(keys(hasher, block.keys));
            if (answers.contains(Answer.UNKNOWN)) {
                String problem = filter.status().problem();
                throw new CommandException(
                        name + " does not know: " + (problem == null ? "Redis failed for a moment" : problem));
            }
            for (int key = 0; key < answers.size(); key++) {
                block.answers[key] = answers.get(key) == Answer.MAYBE;
            }
        });
    }

    /** Keys are sent as they are read. After an error some are in, which harms no answer. */
    @Override
    public Added add(Keys source) throws IOException {
        BatchHasher hasher = hasher();
        RedisFilter<Object> filter = attach(hasher.keyType());
        var sent = new Object() {
            long count;

            @Nullable
            PendingPut last;
        };
        source.feed(hasher, block -> {
            if (block.keys.count() > 0) {
                sent.last = filter.putDeferred(keys(hasher, block.keys));
                sent.count += block.keys.count();
            }
        });
        if (sent.last != null) {
            sent.last.await();
        }
        requireReady(filter, "the keys were sent, but ");
        return new Added(sent.count, filter.stats());
    }

    private static List<Object> keys(BatchHasher hasher, KeyBatch batch) {
        return IntStream.range(0, batch.count())
                .<Object>mapToObj(key -> hasher.parser().apply(batch, key))
                .toList();
    }

    @Override
    public void close() {
        redis.close();
    }
}
