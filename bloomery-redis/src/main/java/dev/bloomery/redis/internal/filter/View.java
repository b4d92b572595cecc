package dev.bloomery.redis.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.redis.FilterStatus.State;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reading of a filter's record. It shows every change that was made before {@link #askedAt}. */
public final class View {
    private static final String FORMAT = "1";

    /** One of these fields changes whenever the record does, puts and renewals aside. {@code poll.lua} has the same. */
    private static final List<String> FINGERPRINT =
            List.of("incarnation", "format", "epoch", "damage", "creating", "claim", "old", "expiresAt", "maxWrite");

    private final Map<String, byte[]> fields;
    private final long askedAt;
    private final long settledAt;
    private final State state;
    private final String reason;
    private final String incarnation;
    private final long epoch;
    private final long leaseNanos;
    private final @Nullable Generation live;
    private final List<Generation> targets;
    private @Nullable String fingerprint;

    /** Reads a reply. An empty {@code keyType} accepts any. */
    View(List<Object> reply, String keyType, long askedAt, long now, @Nullable View previous) {
        this.fields = new HashMap<>();
        for (int i = 0; i < reply.size(); i += 2) {
            fields.put(new String((byte[]) reply.get(i), UTF_8), (byte[]) reply.get(i + 1));
        }
        this.askedAt = askedAt;
        String obstacle = obstacle(keyType);
        boolean usable = obstacle == null;
        this.incarnation = usable ? text("incarnation") : "";
        this.epoch = usable ? number("epoch") : 0;
        this.leaseNanos = usable ? Duration.ofMillis(number("lease")).toNanos() : 0;
        this.live = usable && has("live") ? Generation.decode(text("live")) : null;
        this.targets = Stream.of("live", "next", "old")
                .filter(field -> usable && has(field))
                .map(field -> Generation.decode(text(field)))
                .toList();
        this.settledAt = previous != null && previous.incarnation.equals(incarnation)
                ? previous.settledAt
                : now + FilterRecord.VIEW_NANOS;
        this.state = usable ? classify() : State.INCOMPATIBLE;
        this.reason = obstacle != null ? obstacle : explain(state);
    }

    private @Nullable String obstacle(String keyType) {
        if (!has("format")) {
            return null;
        }
        if (!text("format").equals(FORMAT)) {
            return "it is stored in layout version " + text("format") + ", and this Bloomery knows only " + FORMAT;
        }
        return keyType.isEmpty() || keyType.equals(keyTypeId()) ? null : KeyTypeIds.mismatch(keyTypeId(), keyType);
    }

    private State classify() {
        if (!has("format") || isBeingCreated()) {
            return State.MISSING;
        }
        if (has("damage")) {
            return State.DAMAGED;
        }
        return has("live") ? State.READY : State.UNFILLED;
    }

    private String explain(State state) {
        return switch (state) {
            case MISSING -> "Redis has no filter of this name: it was never created, was deleted, or has expired";
            case DAMAGED -> text("damage") + "; it is distrusted until it is replaced";
            case UNFILLED -> "it has not been filled yet";
            default -> "";
        };
    }

    private boolean has(String field) {
        return fields.containsKey(field);
    }

    private String text(String field) {
        return new String(fields.getOrDefault(field, new byte[0]), UTF_8);
    }

    private long number(String field) {
        return has(field) ? Long.parseLong(text(field)) : 0;
    }

    /** When the reading was asked for. */
    long askedAt() {
        return askedAt;
    }

    /** From this moment on, no process acts on a view of an earlier incarnation. */
    long settledAt() {
        return settledAt;
    }

    public State state() {
        return state;
    }

    public String reason() {
        return reason;
    }

    boolean isReady() {
        return state == State.READY;
    }

    /** Whether there is a record that this process can work with. */
    public boolean exists() {
        return state != State.MISSING && state != State.INCOMPATIBLE;
    }

    /** Whether an empty first generation is on its way. A put would not reach it, so none is accepted. */
    boolean isBeingCreated() {
        return has("creating");
    }

    public String keyTypeId() {
        return text("keyType");
    }

    /** Changes when the record is created, lost or rolled back. Empty if there is none. */
    String incarnation() {
        return incarnation;
    }

    /** Rises when a generation is published or goes live. */
    long epoch() {
        return epoch;
    }

    String fingerprint() {
        String known = fingerprint;
        if (known == null) {
            known = FINGERPRINT.stream()
                    .map(field -> has(field) ? "=" + text(field) : "")
                    .collect(Collectors.joining(" "));
            fingerprint = known;
        }
        return known;
    }

    boolean hasEpochOf(View other) {
        return epoch == other.epoch && incarnation.equals(other.incarnation);
    }

    public long leaseNanos() {
        return leaseNanos;
    }

    long maxWriteMillis() {
        return state == State.INCOMPATIBLE ? 0 : number("maxWrite");
    }

    /** By Redis's clock; 0 for never. */
    public long expiresAtMillis() {
        return state == State.INCOMPATIBLE ? 0 : number("expiresAt");
    }

    public long liveSinceMillis() {
        return number("liveSince");
    }

    public @Nullable Generation live() {
        return live;
    }

    Generation requireLive() {
        return Objects.requireNonNull(live);
    }

    /** Whether this generation may answer lookups. */
    boolean trusts(Generation generation) {
        return isReady() && requireLive().id().equals(generation.id());
    }

    /** The generations that a put must reach; the live one is first. */
    List<Generation> targets() {
        return targets;
    }

    boolean isOld(Generation generation) {
        return text("old").startsWith(generation.id());
    }

    /** The id of the generation whose filler holds the lock. Empty if there is none. */
    public String lockOwner() {
        return text("claim");
    }

    /** Whether the generation is live, or may yet be. */
    boolean needs(String id) {
        return lockOwner().equals(id) || text("live").startsWith(id);
    }

    /** The number of the log's last entry. */
    long sequence() {
        return state == State.INCOMPATIBLE ? 0 : number("sequence");
    }

    /** After {@code follow}: the hashes logged since the position, or null if there is a gap. */
    byte @Nullable [] entries() {
        return fields.get("entries");
    }

    /** The number of chunks of each target and, after {@code list} or {@code delete}, of all in the catalog. */
    Map<String, Integer> chunkCounts() {
        Map<String, Integer> counts = new HashMap<>();
        targets.forEach(target -> counts.put(target.id(), target.chunks()));
        Stream.of(text("generations").split(" "))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.split(":"))
                .forEach(entry -> counts.put(entry[0], Integer.valueOf(entry[1])));
        return counts;
    }
}
