/** What every kind of filter has: a descriptor, settings, and a table of hashes with a read and a write side. Not API. */
@NullMarked
package dev.bloomery.internal.table;

import org.jspecify.annotations.NullMarked;
