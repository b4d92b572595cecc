package dev.bloomery.guard.spi;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The record of a store that offers only a {@link Board}. It has no messages, and shows a process only its own locks. */
record BoardRecord(Board board) implements GuardRecord {
    CompletableFuture<Content> exchange(Report report) {
        try {
            Board.Notes notes = board.exchange(new Board.Report(
                    report.settings(), report.flips(), report.hold(), report.deletes(), report.alarm()));
            Map<Role, Lock> locks = new HashMap<>(report.renewals());
            locks.entrySet()
                    .removeIf(held -> !board.renew(
                            role(held.getKey()),
                            held.getValue().owner(),
                            held.getValue().term()));
            Build build = notes.build() == null ? null : Build.of(notes.build());
            return CompletableFuture.completedFuture(new Content(
                    notes.settings(),
                    notes.alarms(),
                    notes.deletes(),
                    build,
                    notes.age(),
                    notes.mark(),
                    locks,
                    Map.of()));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Board.Role role(Role role) {
        return role == Role.REBUILD ? Board.Role.REBUILD : Board.Role.CATCH_UP;
    }

    @Override
    public boolean lock(Role role, Lock lock) {
        return board.claim(role(role), lock.owner(), lock.term());
    }

    @Override
    public void unlock(Role role, String owner) {
        board.renew(role(role), owner, Duration.ZERO);
    }

    @Override
    public boolean finish(Build build) {
        return board.finish(build.forBoard());
    }

    @Override
    public void mark(String owner, String mark) {
        board.mark(owner, mark);
    }

    @Override
    public void post(String subject, String text) {
        throw new UnsupportedOperationException("This shared store cannot carry messages");
    }

    @Override
    public boolean withdraw(String subject, String text) {
        return false;
    }
}
