/**
 * Background work and time, for all of Bloomery's modules. Not API.
 *
 * <p>One timer and one pool of threads serve the whole process. Work reaches them through a {@link
 * dev.bloomery.internal.runtime.TaskQueue}, which may use only so many threads at once. Give each server its own queue,
 * and keep work that renews a lease apart from work that can be slow. A silent server then blocks only its own queue.
 */
@NullMarked
package dev.bloomery.internal.runtime;

import org.jspecify.annotations.NullMarked;
