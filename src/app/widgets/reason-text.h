#pragma once

#include "model/inlining/inlining.h"

/* Pango markup for a paragraph break. */
#define EG_PARAGRAPH_SEPARATOR "\n<span size='30%'>\n</span>"

/* Returns Pango markup that explains `reason` for `call`: the compiler's message, its meaning and the usual
 * remedy, joined by `separator`. If `profile` has no remarks, the text names the compiler flag that produces
 * them. Returns NULL if there is no explanation. The caller frees the result with g_free(). */
char *eg_format_reason_markup(const EgProfile *profile, const EgCall *call, const EgReason *reason,
                              const char *separator);

/* Like eg_format_reason_markup(), for the call site `site` of `inlining`. */
char *eg_format_call_site_reason_markup(const EgInlining *inlining, const EgCallSite *site,
                                        const char *separator);

/* Returns plain text with the flags of `call` and the compiler's message from `reason`. The result may be
 * empty, and the caller frees it with g_free(). */
char *eg_format_reason_summary(const EgCall *call, const EgReason *reason);
