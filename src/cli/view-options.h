#pragma once

#include "model/view/search.h"

/* The options that select a view, common to all commands. Their values are process-wide state. */
extern const GOptionEntry eg_view_option_entries[];

/* Sets `*index` to the index of `value` in `choices`, a NULL-terminated array. If it is absent, leaves
 * `*index` unchanged and fails with an EG_ERROR_USAGE message that names `option`. */
[[nodiscard]] bool eg_parse_option_choice(const char *option, const char *value, const char *const *choices,
                                          guint *index, GError **error);

/* Returns the value of --event, or NULL if it was not given. The result is never freed. */
const char *eg_get_event_option(void);

/* Returns the query of --search, --regex and --search-in, or NULL without --search. The result is never
 * freed. */
const EgQuery *eg_get_query_option(void);

/* Sets `*view` to the view of `profile` that the options select; `is_diff` selects both sides of a
 * comparison. Fails with EG_ERROR_USAGE if an option is invalid for `profile`. The caller clears `*view` with
 * eg_view_options_clear(), also on failure. */
[[nodiscard]] bool eg_build_view_options(const EgProfile *profile, bool is_diff, EgViewOptions *view,
                                         GError **error);
