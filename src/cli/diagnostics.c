#include "cli/diagnostics.h"

#include "describe/cause-text.h"
#include "describe/diagnostic-text.h"
#include "describe/remark-text.h"
#include "describe/weight-text.h"
#include "model/analysis/diagnostics.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>

constexpr guint MAX_WARNING_ENTRIES = 3;

static void print_group(const EgDiagnosticGroup *group, const char *prefix, guint max_entries, FILE *file) {
  g_autofree char *headline = eg_diagnostic_group_format_headline(group);
  fprintf(file, "%s%s\n", prefix, headline);
  for (guint i = 0; i < MIN(group->entries->len, max_entries); i++) {
    const EgDiagnosticEntry *entry = &g_array_index(group->entries, EgDiagnosticEntry, i);
    g_autofree char *description = eg_diagnostic_entry_describe(entry);
    g_autofree char *fraction =
        group->entries->len > 1 && entry->fraction >= 0 ? eg_format_percentage(entry->fraction) : NULL;
    if (description)
      fprintf(file, fraction ? "    %s (%s)\n" : "    %s\n", description, fraction);
  }
  if (group->entries->len > max_entries)
    fprintf(file, _("    and %u more, which “emberglass-cli info” lists\n"),
            group->entries->len - max_entries);
  fprintf(file, "    %s %s\n", eg_diagnostic_get_effect(group->kind), eg_diagnostic_get_remedy(group->kind));
}

void eg_print_diagnostics(const EgProfile *profile, FILE *file) {
  g_autoptr(GArray) groups = eg_collect_diagnostic_groups(profile);
  fprintf(file, "\n%s\n", groups->len ? _("Problems") : _("No problems"));
  for (guint i = 0; i < groups->len; i++)
    print_group(&g_array_index(groups, EgDiagnosticGroup, i), "  ", G_MAXUINT, file);
}

static void print_remark_warnings(const EgProfile *profile) {
  const EgRemarks *remarks = eg_profile_get_remarks(profile);
  for (guint32 i = 0, n_remarks; remarks && i < remarks->sources->len; i++) {
    if ((eg_count_matching_remarks(profile, i, &n_remarks) || eg_profile_has_only_decisions(profile)) &&
        !g_array_index(remarks->sources, EgRemarkSource, i).parse_error)
      continue;
    g_autofree char *description = eg_describe_remark_source(profile, i);
    fprintf(stderr, "emberglass-cli: %s\n", description);
  }
}

void eg_print_diagnostic_warnings(const EgProfile *profile) {
  g_autoptr(GArray) groups = eg_collect_diagnostic_groups(profile);
  for (guint i = 0; i < groups->len; i++)
    if (eg_diagnostic_group_is_serious(&g_array_index(groups, EgDiagnosticGroup, i)))
      print_group(&g_array_index(groups, EgDiagnosticGroup, i), "emberglass-cli: ", MAX_WARNING_ENTRIES,
                  stderr);
  print_remark_warnings(profile);
}

static void write_count_and_fraction(EgJsonWriter *json, guint64 count, double fraction) {
  if (fraction < 0) {
    eg_json_write_string(json, "count", NULL);
    eg_json_write_string(json, "share", NULL);
  } else {
    eg_json_write_integer(json, "count", (gint64)count);
    eg_json_write_number(json, "share", fraction);
  }
}

void eg_write_diagnostics_json(EgJsonWriter *json, const EgProfile *profile) {
  g_autoptr(GArray) groups = eg_collect_diagnostic_groups(profile);
  eg_json_begin_array(json, "problems");
  for (guint i = 0; i < groups->len; i++) {
    const EgDiagnosticGroup *group = &g_array_index(groups, EgDiagnosticGroup, i);
    g_autofree char *headline = eg_diagnostic_group_format_headline(group);
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "kind", eg_diagnostic_get_id(group->kind));
    eg_json_write_string(json, "message", headline);
    write_count_and_fraction(json, group->count, group->fraction);
    eg_json_write_boolean(json, "serious", eg_diagnostic_group_is_serious(group));
    eg_json_write_string(json, "effect", eg_diagnostic_get_effect(group->kind));
    eg_json_write_string(json, "cure", eg_diagnostic_get_remedy(group->kind));
    eg_json_begin_array(json, "causes");
    for (guint j = 0; j < group->entries->len; j++) {
      const EgDiagnosticEntry *entry = &g_array_index(group->entries, EgDiagnosticEntry, j);
      eg_json_begin_object(json, NULL);
      eg_json_write_string(json, "subject", entry->diagnostic->subject);
      g_autofree char *detail = eg_cause_describe(&entry->diagnostic->cause);
      eg_json_write_string(json, "detail", detail);
      write_count_and_fraction(json, entry->count, entry->fraction);
      eg_json_end_object(json);
    }
    eg_json_end_array(json);
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
}
