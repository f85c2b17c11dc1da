#include "describe/inlining-text.h"

#include "base/text.h"
#include "describe/remark-text.h"
#include "describe/weight-text.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

typedef struct {
  const char *id;
  const char *word;
} Term;

static const Term statuses[] = {
    [EG_STATUS_UNKNOWN] = {"unknown", N_("unknown")},
    [EG_STATUS_CALLED] = {"called", N_("called")},
    [EG_STATUS_INLINED] = {"inlined", N_("inlined")},
};

/* In the order of EgCallFlags. */
static const Term flag_terms[] = {
    {"recursive", N_("recursive")},
    {"indirect", N_("indirect")},
    {"external", N_("into another library")},
    {"tail-call", N_("ends in a tail call")},
    {"split", N_("split in two")},
    {"jump", NULL},
};

static void append_item(GString *list, const char *item) {
  g_string_append_printf(list, list->len ? ", %s" : "%s", item);
}

char *eg_describe_call_site_summary(const EgInlining *inlining, guint32 function) {
  const EgCallSiteSummary *summary = &inlining->summaries[function];
  guint n_inlined = summary->n_by_status[EG_STATUS_INLINED];
  guint n_called = summary->n_by_status[EG_STATUS_CALLED];
  guint n_unknown = summary->n_by_status[EG_STATUS_UNKNOWN];
  g_autofree char *fraction =
      eg_format_percentage(eg_compute_fraction(summary->total, inlining->call_tree.items[0].total));
  GString *text = g_string_new(NULL);
  g_string_printf(text, inlining->is_filtered ? _("%s of the view") : _("%s of the profile"), fraction);
  if (n_inlined)
    g_string_append_printf(text, ngettext("; inlined at %'u site", "; inlined at %'u sites", n_inlined),
                           n_inlined);
  if (n_called && n_inlined)
    g_string_append_printf(text, _(", called at %'u"), n_called);
  else if (n_called)
    g_string_append_printf(text, ngettext("; called at %'u site", "; called at %'u sites", n_called),
                           n_called);
  if (n_unknown)
    g_string_append_printf(
        text,
        ngettext("; inline status unknown at %'u site", "; inline status unknown at %'u sites", n_unknown),
        n_unknown);
  else if (n_inlined && !n_called)
    g_string_append(text, _(", never seen called"));
  else if (n_called && !n_inlined)
    g_string_append(text, _(", never seen inlined"));
  if (summary->is_inferred)
    g_string_append(text, _(" (inferred)"));
  return g_string_free(text, false);
}

const char *eg_inline_status_get_name(EgInlineStatus status) {
  return _(statuses[status].word);
}

const char *eg_inline_status_get_id(EgInlineStatus status) {
  return statuses[status].id;
}

char *eg_describe_concrete_function(const EgProfile *profile, guint32 concrete_function) {
  return concrete_function == EG_INVALID_INDEX ||
                 profile->functions[concrete_function].kind == EG_CODE_COMMAND
             ? g_strdup(_("[start of the stack]"))
             : eg_function_get_short_name(&profile->functions[concrete_function], EG_NAME_SHORT);
}

char *eg_describe_caller(const EgProfile *profile, guint32 caller, guint32 concrete_function) {
  g_autofree char *concrete_name = eg_describe_concrete_function(profile, concrete_function);
  if (caller == EG_INVALID_INDEX || profile->frames[caller].function == concrete_function)
    return g_steal_pointer(&concrete_name);
  g_autofree char *name =
      eg_function_get_short_name(eg_frame_get_function(profile, &profile->frames[caller]), EG_NAME_SHORT);
  /* Translators: an inlined function, and the real one that holds it. */
  return g_strdup_printf(_("%s in %s"), name, concrete_name);
}

static char *format_name_with_position(const EgProfile *profile, guint32 frame) {
  g_autofree char *name =
      eg_function_get_short_name(eg_frame_get_function(profile, &profile->frames[frame]), EG_NAME_SHORT);
  g_autofree char *position = eg_format_call_position(&profile->frames[frame]);
  return position ? g_strdup_printf(_("%s in %s"), position, name) : g_steal_pointer(&name);
}

char *eg_describe_origin(const EgProfile *profile, const EgHotCall *hot) {
  g_autofree char *origin = format_name_with_position(profile, hot->origin);
  if (hot->origin == hot->caller)
    return g_steal_pointer(&origin);
  g_autofree char *caller = format_name_with_position(profile, hot->caller);
  return g_strdup_printf(_("%s, by way of %s"), origin, caller);
}

char *eg_call_get_callee_short_name(const EgCall *call) {
  return eg_function_get_short_name(&(EgFunction){.name = call->callee}, EG_NAME_SHORT);
}

char *eg_format_call_position(const EgFrame *frame) {
  if (!frame || !frame->line)
    return NULL;
  return g_strdup_printf(frame->column ? "%s:%u:%u" : "%s:%u", eg_path_get_display_name(frame->file),
                         frame->line, frame->column);
}

static const char *get_flag_name(EgCallFlags flag) {
  return _(flag_terms[g_bit_nth_lsf(flag, -1)].word);
}

const char *eg_call_flag_get_id(EgCallFlags flag) {
  return flag_terms[g_bit_nth_lsf(flag, -1)].id;
}

char *eg_describe_call_flags(const EgCall *call) {
  GString *list = g_string_new(NULL);
  for (EgCallFlags flag = 1; flag < EG_CALL_FLAG_JUMP; flag <<= 1)
    if (call->flags & flag)
      append_item(list, get_flag_name(flag));
  if (call->through) {
    g_autofree char *tail_caller = eg_call_get_callee_short_name(&(EgCall){.callee = call->through});
    g_autofree char *tail = g_strdup_printf(_("by a tail call, through %s"), tail_caller);
    append_item(list, tail);
  }
  return g_string_free(list, false);
}

char *eg_describe_call_site_flags(const EgCallSite *site) {
  return eg_describe_call_flags(
      &(EgCall){.flags = site->call.flags & ~EG_CALL_FLAG_TAIL,
                .through = site->call.flags & EG_CALL_FLAG_TAIL ? site->call.callee : NULL});
}

const char *eg_explain_no_calls(const EgInlining *inlining) {
  if (eg_profile_is_partial(inlining->profile))
    return _("The debug information is not read yet.");
  if (inlining->call_tree.items[0].total == 0)
    return _("There are no samples in view.");
  if (!inlining->has_known_status && eg_inlining_get_compiler(inlining) == EG_COMPILER_TRUFFLE)
    return eg_compiler_get_flag_advice(EG_COMPILER_TRUFFLE);
  return inlining->has_known_status
             ? _("No sample shows a real call between two functions.")
             : _("The profile does not say which functions were inlined, so real calls "
                 "cannot be told apart.");
}
