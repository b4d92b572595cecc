/** Whether the filters may say no: the kill switch, the shared record, their leases, and alarms. */
@NullMarked
package dev.bloomery.guard.internal.trust;

import org.jspecify.annotations.NullMarked;
