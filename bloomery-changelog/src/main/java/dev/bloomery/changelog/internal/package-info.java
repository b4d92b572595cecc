/** What the readers of all databases share. Nothing here is API. */
@NullMarked
package dev.bloomery.changelog.internal;

import org.jspecify.annotations.NullMarked;
