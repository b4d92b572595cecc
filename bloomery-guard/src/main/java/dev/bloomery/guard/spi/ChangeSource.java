package dev.bloomery.guard.spi;

import dev.bloomery.guard.spi.log.LoggedDatabase;

/** A database's change log. Get one from {@code dev.bloomery.changelog.ChangeLog}. Equal sources share one stream. */
public interface ChangeSource {
    /** For the guard alone. It opens no connection. */
    LoggedDatabase database();
}
