/** The tests that the listeners of every broker must pass. A module runs them by implementing a subscription. */
@NullMarked
package dev.bloomery.contract;

import org.jspecify.annotations.NullMarked;
