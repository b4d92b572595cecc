/** The benchmark of {@code bloomery-spark}. It is apart from the others, so that they need no Spark. */
@NullMarked
package dev.bloomery.bench.spark;

import org.jspecify.annotations.NullMarked;
