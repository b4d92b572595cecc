package dev.bloomery.guard.internal.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;

/** Keeps a few answers that are slow to get, so that all guards of a process get each one once. */
final class Memo<K, V> {
    private static final int MOST_ANSWERS = 64;

    interface Question<V> {
        V ask() throws SQLException;
    }

    private final Cache<K, V> answers = Caffeine.newBuilder()
            .maximumSize(MOST_ANSWERS)
            .executor(Runnable::run)
            .build();

    V get(K key, Question<V> question) throws SQLException {
        try {
            return answers.get(key, missing -> {
                try {
                    return question.ask();
                } catch (SQLException e) {
                    throw new CompletionException(e);
                }
            });
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e;
        }
    }
}
