#pragma once

#include "model/inlining/inlining.h"

/* Call sites and calls as text. The caller frees each `char *` result with g_free(); the other strings are
 * static. `function`, `concrete_function` and `caller` are indices into the profile's functions and frames.
 */

/* Returns "59% of the profile; inlined at 8 sites, called at 1". */
char *eg_describe_call_site_summary(const EgInlining *inlining, guint32 function);

/* Return "inlined", "called" or "unknown": translated, and untranslated for JSON. */
const char *eg_inline_status_get_name(EgInlineStatus status);
const char *eg_inline_status_get_id(EgInlineStatus status);

/* Returns the short name of `concrete_function`, or "[start of the stack]" for EG_INVALID_INDEX or a command.
 */
char *eg_describe_concrete_function(const EgProfile *profile, guint32 concrete_function);

/* Returns "main", or "push_back in main" if the frame `caller` is inlined into `concrete_function`. */
char *eg_describe_caller(const EgProfile *profile, guint32 caller, guint32 concrete_function);

/* Returns the position of `hot`: "words.cpp:36:9 in count, by way of char_traits.h:385:25 in compare". */
char *eg_describe_origin(const EgProfile *profile, const EgHotCall *hot);

/* Returns `call->callee` shortened to EG_NAME_SHORT. */
char *eg_call_get_callee_short_name(const EgCall *call);

/* Returns "util.h:42:7", or NULL if `frame` is NULL or has no line. */
char *eg_format_call_position(const EgFrame *frame);

/* Returns the id for JSON of `flag`, which has exactly one bit set. */
const char *eg_call_flag_get_id(EgCallFlags flag);

/* Returns the flags of `call` as a list such as "indirect, into another library", which may be empty. */
char *eg_describe_call_flags(const EgCall *call);

/* Returns the same for `site`, with a tail call described from the function that it reached. */
char *eg_describe_call_site_flags(const EgCallSite *site);

/* Returns a sentence on why `inlining` has no hot calls. */
const char *eg_explain_no_calls(const EgInlining *inlining);
