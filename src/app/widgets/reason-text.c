#include "app/widgets/reason-text.h"

#include "app/widgets/widgets.h"
#include "describe/inlining-text.h"
#include "describe/remark-text.h"

#include <glib/gi18n.h>

constexpr int MAX_QUOTE_CHARACTERS = 400;

static void add_advice(GPtrArray *parts, const char *text) {
  if (text)
    g_ptr_array_add(parts, eg_format_code_markup(text));
}

char *eg_format_reason_markup(const EgProfile *profile, const EgCall *call, const EgReason *reason,
                              const char *separator) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(4, g_free, true);
  g_autofree char *quote = eg_quote_reason(reason);
  if (quote) {
    g_autofree char *short_text = eg_ellipsize_text(quote, MAX_QUOTE_CHARACTERS);
    g_ptr_array_add(parts, g_markup_printf_escaped("<b>%s</b>", short_text));
  }
  EgExplanation explanation = eg_explain_call(call, reason);
  add_advice(parts, explanation.meaning);
  add_advice(parts, explanation.advice);
  if (parts->len == 0 && call->is_real && !reason->remark) {
    if (eg_profile_get_remarks(profile))
      add_advice(parts, _("The remarks say nothing about this call."));
    else if (call->compiler)
      add_advice(parts, eg_compiler_get_flag_advice(call->compiler));
  }
  return parts->len ? g_strjoinv(separator, (char **)parts->pdata) : NULL;
}

char *eg_format_call_site_reason_markup(const EgInlining *inlining, const EgCallSite *site,
                                        const char *separator) {
  if (site->status != EG_STATUS_INLINED && !site->call.is_real)
    return NULL;
  EgCall call = site->call.is_real ? eg_call_site_get_call(inlining, site) : (EgCall){};
  EgReason reason = eg_call_site_find_reason(inlining, site);
  return eg_format_reason_markup(inlining->profile, &call, &reason, separator);
}

char *eg_format_reason_summary(const EgCall *call, const EgReason *reason) {
  g_autofree char *flags = eg_describe_call_flags(call);
  g_autofree char *reason_text =
      eg_ellipsize_text(reason->remark ? reason->remark->reason : "", MAX_QUOTE_CHARACTERS);
  return *reason_text ? g_strdup_printf(*flags ? _("%s; “%s”") : _("%s“%s”"), flags, reason_text)
                      : g_steal_pointer(&flags);
}
