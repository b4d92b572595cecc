package dev.bloomery.spring.internal.beans;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The root of the properties. An entry's setting that is null keeps the library's default.
 *
 * @param singleProcess Declares that only one process of this application ever runs, so that everything may live in its
 *     memory. Otherwise it lives in the Redis of spring.data.redis. Each entry can override this.
 * @param follow Whether guards follow the database's change log, so that they learn of every row and no write needs an
 *     annotation. Each guard can override this.
 * @param changeLog How guards reach the change log. Each guard can override this.
 * @param filters Filters by name. Each is a bean with its name as qualifier.
 * @param guards Guarded SQL tables by name. Each is a GuardedTable bean with its name as qualifier.
 * @param deduplicators Deduplicators by name. Each is a Deduplicator bean with its name as qualifier.
 */
@ConfigurationProperties("bloomery")
public record BloomeryProperties(
        @DefaultValue("false") boolean singleProcess,
        @DefaultValue("false") boolean follow,
        @NestedConfigurationProperty @DefaultValue ChangeLogProperties changeLog,
        @DefaultValue Redis redis,
        @DefaultValue Map<String, FilterProperties> filters,
        @DefaultValue Map<String, GuardProperties> guards,
        @DefaultValue Map<String, DedupProperties> deduplicators) {

    /**
     * What {@code spring.data.redis} does not say.
     *
     * @param timeout How long Redis may take over one command.
     * @param lease How long each transaction with a wrapped write waits, so that guards can reject keys without a call to Redis. Zero,
     *     or from 5ms to 5s. All processes must agree.
     */
    public record Redis(
            @DefaultValue("2s") Duration timeout,
            @DefaultValue("50ms") Duration lease) {}
}
