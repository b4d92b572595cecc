package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.Board;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A guard's board: one hash, changed only by {@code board.lua}. */
record RedisBoard(LazyConnection server, String key) implements Board {
    private static final Script SCRIPT = Script.trusting(RedisBoard.class, "board.lua");

    @Override
    public Notes exchange(Report report) {
        List<Object> notes = run(
                "exchange",
                report.settings(),
                report.flips(),
                report.hold().toMillis(),
                report.deletes(),
                report.alarm() ? 1 : 0);
        return new Notes(
                Script.text(notes.get(0)),
                number(notes.get(1)),
                number(notes.get(2)),
                notes.get(3) == null ? null : decode(Script.text(notes.get(3))),
                Duration.ofMillis(number(notes.get(4))),
                notes.get(5) == null ? null : Script.text(notes.get(5)));
    }

    @Override
    public boolean claim(Role role, String owner, Duration time) {
        return succeeds("claim", field(role), owner, time.toMillis());
    }

    @Override
    public boolean renew(Role role, String owner, Duration time) {
        return succeeds("renew", field(role), owner, time.toMillis());
    }

    @Override
    public boolean finish(Build build) {
        String encoded = Stream.of(
                        build.id(), build.flips(), build.alarms(), build.deletes(), build.keys(), build.streak())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
        return succeeds("finish", build.id(), encoded);
    }

    private static Build decode(String build) {
        String[] parts = build.split(" ", -1);
        return new Build(
                parts[0],
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]),
                Integer.parseInt(parts[5]));
    }

    @Override
    public void mark(String owner, String mark) {
        run("mark", owner, mark);
    }

    private static String field(Role role) {
        return role == Role.REBUILD ? "rebuilder" : "follower";
    }

    private static long number(Object reply) {
        return Long.parseLong(Script.text(reply));
    }

    private boolean succeeds(Object... arguments) {
        return run(arguments).get(0).equals(1L);
    }

    private List<Object> run(Object... arguments) {
        return Waits.join(server.eval(SCRIPT, List.of(key), List.of(arguments)));
    }
}
