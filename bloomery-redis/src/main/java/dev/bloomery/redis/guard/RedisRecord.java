package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A guard's record: one hash, changed only by {@code record.lua}. */
record RedisRecord(LazyConnection server, String key) implements GuardRecord {
    private static final Script SCRIPT = Script.onPrimary(RedisRecord.class, "record.lua");
    private static final String MESSAGE = "m:";
    private static final Lock NO_LOCK = new Lock("", Duration.ZERO);

    /** Few enough for the script to end within a millisecond or two. */
    private static final int RECORDS_A_SCRIPT = 50;

    static List<CompletableFuture<Content>> exchange(LazyConnection server, List<Report> reports) {
        int step = server.link().needsOneSlot() ? 1 : RECORDS_A_SCRIPT;
        List<CompletableFuture<Content>> contents = new ArrayList<>();
        for (int from = 0; from < reports.size(); from += step) {
            List<String> keys = new ArrayList<>();
            List<Object> arguments = new ArrayList<>(List.of("exchange"));
            for (Report report : reports.subList(from, Math.min(reports.size(), from + step))) {
                keys.add(new GuardKeys(report.guard()).record());
                arguments.addAll(
                        List.of(report.settings(), report.flips(), report.hold().toMillis(), report.deletes()));
                arguments.addAll(List.of(report.alarm() ? 1 : 0, report.bypasses() ? 1 : 0));
                for (Role role : List.of(Role.REBUILD, Role.FEED)) {
                    Lock lock = report.renewals().getOrDefault(role, NO_LOCK);
                    arguments.addAll(List.of(lock.owner(), lock.term().toMillis()));
                }
            }
            CompletableFuture<List<Object>> replies = server.evalRenewal(SCRIPT, keys, arguments);
            IntStream.range(0, keys.size())
                    .forEach(i -> contents.add(replies.thenApply(all -> content(fields(all.get(i))))));
        }
        return contents;
    }

    /** The stored fields, and Redis's time under "now". It changes nothing. */
    Map<String, String> read() {
        return fields(run("read"));
    }

    private static Map<String, String> fields(Object reply) {
        if (!(reply instanceof List<?> flat)) {
            throw new RedisUnavailableException("Redis refused: " + Script.text(reply), null);
        }
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < flat.size(); i += 2) {
            fields.put(Script.text(flat.get(i)), Script.text(flat.get(i + 1)));
        }
        return fields;
    }

    static Content content(Map<String, String> fields) {
        long now = number(fields, "now");
        Map<Role, Lock> locks = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            String owner = fields.get(field(role));
            if (owner != null) {
                long left = Math.max(0, number(fields, field(role) + "Until") - now);
                locks.put(role, new Lock(owner, Duration.ofMillis(left)));
            }
        }
        Map<String, String> messages = new HashMap<>();
        fields.forEach((field, text) -> {
            if (field.startsWith(MESSAGE)) {
                messages.put(field.substring(MESSAGE.length()), text);
            }
        });
        String build = fields.get("build");
        return new Content(
                fields.getOrDefault("settings", ""),
                number(fields, "alarms"),
                number(fields, "deletes"),
                build == null ? null : decode(build),
                Duration.ofMillis(build == null ? 0 : Math.max(0, now - number(fields, "builtAt"))),
                fields.get("mark"),
                locks,
                messages);
    }

    static long number(Map<String, String> fields, String field) {
        return Long.parseLong(fields.getOrDefault(field, "0"));
    }

    @Override
    public boolean lock(Role role, Lock lock) {
        return succeeds("lock", field(role), lock.owner(), lock.term().toMillis());
    }

    @Override
    public void unlock(Role role, String owner) {
        renew(role, owner, Duration.ZERO);
    }

    boolean renew(Role role, String owner, Duration term) {
        return succeeds("renew", field(role), owner, term.toMillis());
    }

    @Override
    public boolean finish(Build build) {
        String encoded = Stream.of(
                        build.id(),
                        build.flips(),
                        build.alarms(),
                        build.deletes(),
                        build.keys(),
                        build.streak(),
                        build.epoch())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
        return succeeds("finish", build.id(), encoded.strip());
    }

    private static Build decode(String build) {
        String[] parts = build.split(" ", -1);
        return new Build(
                parts[0],
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]),
                Integer.parseInt(parts[5]),
                parts.length > 6 ? parts[6] : "");
    }

    @Override
    public void mark(String owner, String mark) {
        run("mark", owner, mark);
    }

    @Override
    public void post(String subject, String text) {
        if (!succeeds("post", MESSAGE + subject, text)) {
            throw new RedisUnavailableException("Redis has lost the guard's record", null);
        }
    }

    @Override
    public boolean withdraw(String subject, String text) {
        return succeeds("withdraw", MESSAGE + subject, text);
    }

    private static String field(Role role) {
        return role == Role.REBUILD ? "rebuilder" : "follower";
    }

    private boolean succeeds(Object... arguments) {
        return run(arguments).get(0).equals(1L);
    }

    private List<Object> run(Object... arguments) {
        return Futures.join(server.eval(SCRIPT, List.of(key), List.of(arguments)));
    }
}
