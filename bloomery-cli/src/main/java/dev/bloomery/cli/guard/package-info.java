/** The {@code guard} commands, for whoever is on call for a shared guard. */
@NullMarked
package dev.bloomery.cli.guard;

import org.jspecify.annotations.NullMarked;
