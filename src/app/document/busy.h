#pragma once

#include <gtk/gtk.h>

/* The application's busy state, which is the boolean state of the action `app.busy`.
 *
 * The state becomes true when work is registered with the functions below, or when the action is activated.
 * It becomes false once no registered work remains, no idle source is pending, and every visible window has
 * run a frame that had nothing to animate, lay out or paint. Idle sources, tick callbacks and animations
 * (including a blinking cursor) therefore need no registration; threads, timeouts and asynchronous I/O do.
 *
 * Activation also makes a round trip to the display server. A client that sends input, then activates the
 * action over D-Bus and waits for the state false, knows that the result of that input has been painted.
 *
 * All functions must be called on the main thread, and may be called before eg_busy_add_action(). */

/* Adds the action `busy` to `application`. */
void eg_busy_add_action(GtkApplication *application);

/* Keeps the state true until the matching call of eg_busy_release(). */
void eg_busy_hold(void);
void eg_busy_release(void);

/* Keeps the state true until `task` has completed and its callback has returned. Takes no reference. */
void eg_busy_track_task(GTask *task);

/* Like g_timeout_add(), but keeps the state true until the source is removed. Returns the source's id. */
guint eg_busy_add_timeout(guint interval_ms, GSourceFunc function, gpointer data);
