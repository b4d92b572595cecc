/** Builds and applies filter files on Apache Spark 3.5 and 4. Start at {@link dev.bloomery.spark.SparkFilters}. */
@NullMarked
package dev.bloomery.spark;

import org.jspecify.annotations.NullMarked;
