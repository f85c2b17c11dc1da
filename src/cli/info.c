#include "base/options.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "describe/weight-text.h"

#include <glib/gi18n.h>

constexpr guint32 MAX_LISTED_THREADS = 20;

static gboolean use_json;

static const GOptionEntry options[] = {
    EG_SWITCH_OPTION("json", &use_json, N_("Print JSON")),
    G_OPTION_ENTRY_NULL,
};

/* A sample count. It has a scale because collapsed stacks can have fractional counts. */
typedef struct {
  EgScale scale;
  guint64 value;
  bool is_unknown;
} SampleCount;

static SampleCount count_event_samples(const EgProfile *profile, const EgEvent *event) {
  return profile->metadata.rows_are_totals || event->unit == EG_UNIT_SAMPLES
             ? (SampleCount){eg_event_get_scale(profile, (guint32)(event - profile->events)), event->total}
             : (SampleCount){.value = event->n_samples, .is_unknown = event->is_uncounted};
}

static SampleCount count_profile_samples(const EgProfile *profile) {
  if (!profile->metadata.rows_are_totals)
    return (SampleCount){.value = profile->metadata.n_recorded,
                         .is_unknown = profile->metadata.n_recorded == 0 && profile->samples.count > 0};
  SampleCount sum = {0};
  for (guint32 i = 0; i < profile->n_events; i++) {
    SampleCount event_count = count_event_samples(profile, &profile->events[i]);
    for (; sum.scale.decimals < event_count.scale.decimals; sum.scale.decimals++)
      sum.value *= 10;
    for (; event_count.scale.decimals < sum.scale.decimals; event_count.scale.decimals++)
      event_count.value *= 10;
    sum.value += event_count.value;
  }
  return sum;
}

static SampleCount count_thread_samples(const EgProfile *profile, const EgThread *thread) {
  return (SampleCount){.value = thread->n_samples,
                       .is_unknown = profile->events[eg_profile_get_default_event(profile)].is_uncounted};
}

static char *format_count(SampleCount count) {
  return count.is_unknown ? g_strdup(_("samples not counted")) : eg_format_weight(&count.scale, count.value);
}

static void write_sample_count(EgJsonWriter *json, SampleCount count) {
  if (count.is_unknown)
    eg_json_write_string(json, "samples", NULL);
  else
    eg_json_write_weight(json, "samples", &count.scale, count.value);
}

static void write_events(EgJsonWriter *json, const char *name, const EgProfile *profile, bool are_merged) {
  eg_json_begin_array(json, name);
  for (guint32 i = 0; i < profile->n_events; i++) {
    const EgEvent *event = &profile->events[i];
    if (event->is_merged != are_merged)
      continue;
    EgScale scale = eg_event_get_scale(profile, i);
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "name", event->name);
    write_sample_count(json, count_event_samples(profile, event));
    eg_json_write_weight(json, "weight", &scale, event->total);
    eg_json_write_string(json, "unit", eg_unit_get_id(event->unit));
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
}

static void print_json(const EgProfile *profile) {
  EgJsonWriter *json = eg_json_begin_document();
  eg_json_write_string(json, "format", profile->metadata.format);
  eg_json_write_string(json, "architecture", profile->metadata.architecture);
  eg_json_write_string(json, "command", profile->metadata.command);
  write_sample_count(json, count_profile_samples(profile));
  write_events(json, "events", profile, false);
  write_events(json, "merged_events", profile, true);
  eg_json_begin_array(json, "threads");
  for (guint32 i = 0; i < profile->n_threads; i++) {
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "name", profile->threads[i].name);
    eg_json_write_integer(json, "pid", profile->threads[i].pid);
    eg_json_write_integer(json, "tid", profile->threads[i].tid);
    write_sample_count(json, count_thread_samples(profile, &profile->threads[i]));
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
  eg_json_begin_array(json, "modules");
  for (guint32 i = 0; i < profile->n_modules; i++) {
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "path", profile->modules[i].path);
    eg_json_write_string(json, "build_id", profile->modules[i].build_id);
    eg_json_write_string(json, "binary", profile->modules[i].binary);
    eg_json_write_string(json, "debug_file", profile->modules[i].debug_file);
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
  eg_write_diagnostics_json(json, profile);
  eg_json_end_document(json);
}

static void print_events(const EgProfile *profile) {
  printf("\n%s\n", _("Events"));
  for (guint32 i = 0; i < profile->n_events; i++) {
    const EgEvent *event = &profile->events[i];
    EgScale scale = eg_event_get_scale(profile, i);
    g_autofree char *samples = format_count(count_event_samples(profile, event));
    g_autofree char *weight =
        event->unit != EG_UNIT_SAMPLES && event->total ? eg_format_weight(&scale, event->total) : NULL;
    printf("  %s: %s%s%s%s\n", event->name, samples, weight ? ", " : "", weight ? weight : "",
           event->is_merged ? _(" (all kinds of core together)") : "");
  }
}

static int compare_by_sample_count_descending(gconstpointer a, gconstpointer b, gpointer) {
  return EG_COMPARE(((const EgThread *)b)->n_samples, ((const EgThread *)a)->n_samples);
}

static void print_threads(const EgProfile *profile) {
  g_autofree EgThread *threads = g_memdup2(profile->threads, profile->n_threads * sizeof *threads);
  g_qsort_with_data(threads, (int)profile->n_threads, sizeof *threads, compare_by_sample_count_descending,
                    NULL);
  printf("\n%s\n", _("Threads"));
  for (guint32 i = 0; i < MIN(profile->n_threads, MAX_LISTED_THREADS); i++) {
    g_autofree char *samples = format_count(count_thread_samples(profile, &threads[i]));
    printf("  %s (%d/%d): %s\n", threads[i].name, threads[i].pid, threads[i].tid, samples);
  }
  if (profile->n_threads > MAX_LISTED_THREADS)
    printf(_("  and %u more, which --json lists\n"), profile->n_threads - MAX_LISTED_THREADS);
}

static void print_modules(const EgProfile *profile) {
  printf("\n%s\n", _("Modules"));
  for (guint32 i = 0; i < profile->n_modules; i++) {
    const EgModule *module = &profile->modules[i];
    printf("  %s\n", module->path);
    if (module->binary && module->binary != module->path)
      printf(_("    read from %s\n"), module->binary);
    if (module->debug_file && module->debug_file != module->binary)
      printf(_("    debug information from %s\n"), module->debug_file);
  }
}

static bool run_info(const EgCommandContext *context, GError **) {
  const EgProfile *profile = context->profile;
  if (use_json) {
    print_json(profile);
    return true;
  }
  g_autofree char *samples = format_count(count_profile_samples(profile));
  printf("%s%s%s: %s\n", profile->metadata.format, profile->metadata.architecture ? ", " : "",
         profile->metadata.architecture ? profile->metadata.architecture : "", samples);
  if (profile->metadata.command)
    printf("\n%s\n  %s\n", _("Recorded With"), profile->metadata.command);
  print_events(profile);
  if (profile->n_threads > 0)
    print_threads(profile);
  if (profile->n_modules > 0)
    print_modules(profile);
  eg_print_diagnostics(profile, stdout);
  return true;
}

const EgCommand eg_info_command = {
    .name = "info",
    .summary = N_("Format, events, threads, modules and problems"),
    .options = {options},
    .input = EG_COMMAND_INPUT_PROFILE,
    .run = run_info,
};
