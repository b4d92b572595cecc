package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a server's binlog. It holds three connections, one for each thread that uses it: the dump, a session for
 * subscribing and checking, and a session that asks which transactions have ended.
 */
final class BinlogStream implements LogStream {
    private final MySqlUrl url;
    private final Session control;
    private final Session commits;
    private final DumpConnection dump;
    private final String instance;
    private final String fingerprint;
    private final CharacterSets characterSets;
    private final Visibility visibleToScans;
    private final Visibility visibleCommits;
    private final RowRouter router;
    private final EventReader reader;
    private volatile boolean closed;
    private volatile @Nullable String failure;

    BinlogStream(MySqlUrl url, Session control) throws SQLException {
        this.url = url;
        this.control = control;
        ServerSettings settings = fitSettings();
        this.instance = control.instance();
        this.fingerprint = control.fingerprint();
        this.characterSets = new CharacterSets(control);
        this.visibleToScans = Visibility.of(control);
        this.router = new RowRouter(settings.ignoresCaseOfTables());
        this.commits = Session.open(url, control.host());
        this.visibleCommits = Visibility.of(commits);
        try {
            requireUnchanged(commits);
            Session.LogStatus start = control.logStatus();
            this.dump = DumpConnection.open(url, control, start);
            this.reader = new EventReader(dump, start, router);
        } catch (SQLException | RuntimeException e) {
            commits.close();
            throw e;
        }
    }

    @Override
    public void run(LongConsumer applied) throws IOException {
        try {
            reader.run(applied);
        } catch (IOException e) {
            if (failure != null) {
                throw new IOException(failure, e);
            }
            if (!closed) {
                throw new IOException("Cannot read the binlog of " + control.host() + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public Subscription subscribe(FollowedTable table, RowListener listener) throws SQLException {
        BinlogSubscription subscription = new BinlogSubscription(this, table, listener, layout(table));
        subscription.join();
        return subscription;
    }

    @Override
    public Predicate<Object> ended() throws SQLException {
        Progress read = reader.progress();
        Predicate<Progress> visible = visibleCommits.visible(read);
        Set<String> unfinished = visibleCommits.unfinishedXa();
        return handle -> {
            if (!(handle instanceof Transaction transaction)) {
                return false;
            }
            Progress end = transaction.end;
            String xid = transaction.xid;
            return end != null && visible.test(end) && (xid == null || !unfinished.contains(xid));
        };
    }

    /** A dump does not always notice that its file was deleted, or that its server was demoted or set up anew. */
    @Override
    public void check() throws SQLException {
        fitSettings();
        requireUnchanged(control);
        if (reader.progress().position() > logEnd()) {
            throw new SQLException("The binlog of " + control.host() + " was reset.");
        }
        if (addressHasMoved()) {
            throw fail(url + " now leads to another server, as after a failover.");
        }
    }

    /** After a failover the old primary may live on, take writes, and keep its connections. */
    private boolean addressHasMoved() {
        try (Session fresh = Session.open(url)) {
            if (fresh.instance().equals(instance)) {
                return false;
            }
            fresh.requirePrimary();
            return true;
        } catch (SQLException e) {
            return false; // A server that takes no more connections still streams, and a replica has no writers.
        }
    }

    /** Ends the dump, which makes {@link #run} throw. */
    SQLException fail(String reason) {
        failure = reason;
        dump.close();
        return new SQLException(reason);
    }

    private void requireUnchanged(Session session) throws SQLException {
        if (!session.fingerprint().equals(fingerprint)) {
            throw new SQLException(
                    "The server at " + session.host() + " has changed, or its binlog may have been reset.");
        }
    }

    private ServerSettings fitSettings() throws SQLException {
        ServerSettings settings = new ServerSettings(control);
        List<String> obstacles = settings.obstacles(control);
        if (!obstacles.isEmpty()) {
            throw new SQLException(String.join(" ", obstacles));
        }
        return settings;
    }

    TableLayout layout(FollowedTable table) throws SQLException {
        return TableLayout.read(control, fitSettings(), table);
    }

    long logEnd() throws SQLException {
        return control.logStatus().position();
    }

    String instance() {
        return instance;
    }

    String fingerprint() {
        return fingerprint;
    }

    CharacterSets characterSets() {
        return characterSets;
    }

    Visibility visibility() {
        return visibleToScans;
    }

    RowRouter router() {
        return router;
    }

    EventReader reader() {
        return reader;
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            dump.close();
            control.abort();
            commits.abort();
        }
    }
}
