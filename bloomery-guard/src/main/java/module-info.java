/** Keeps lookups for absent keys away from a database. */
module dev.bloomery.guard {
    requires transitive dev.bloomery;
    requires transitive java.sql;
    requires com.github.benmanes.caffeine;
    requires static org.jspecify;

    exports dev.bloomery.guard;
    exports dev.bloomery.guard.spi;
    exports dev.bloomery.guard.spi.log;
}
