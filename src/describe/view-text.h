#pragma once

#include "model/view/view-filters.h"

/* View options as text. The caller frees each `char *` result with g_free(). */

/* Returns a label such as "Focus: draw_numbers" for the filter at index `view_filter`, or NULL if it is
 * inactive.
 */
char *eg_describe_view_filter(const EgProfile *profile, const EgViewOptions *options, guint view_filter);

/* Returns the event name and the labels of all active filters, on one line. */
char *eg_describe_view(const EgProfile *profile, const EgViewOptions *options);

/* Returns the name of the event that the view weighs. The string belongs to `profile`. */
const char *eg_view_get_event_name(const EgProfile *profile, const EgViewOptions *options);
