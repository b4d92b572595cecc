/** Reads keys from users' files and pipes: one a line, from the columns of a table, or from JSON Lines. */
@NullMarked
package dev.bloomery.cli.input;

import org.jspecify.annotations.NullMarked;
