/** Lets a guard follow a database's change log. Start at {@link dev.bloomery.changelog.ChangeLog}. */
@NullMarked
package dev.bloomery.changelog;

import org.jspecify.annotations.NullMarked;
