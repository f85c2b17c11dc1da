#include "model/profile/validator.h"

#include "base/text.h"

#define REQUIRE(condition)                                                                                   \
  G_STMT_START {                                                                                             \
    if (!(condition))                                                                                        \
      return #condition;                                                                                     \
  }                                                                                                          \
  G_STMT_END

static bool is_optional_index(guint32 index, guint32 count) {
  return index == EG_INVALID_INDEX || index < count;
}

static bool is_optional_string(const char *text) {
  return !text || eg_text_is_printable(text, strlen(text));
}

static bool is_string(const char *text) {
  return text && is_optional_string(text);
}

static const char *check_metadata(const EgProfile *profile) {
  const EgProfileMetadata *metadata = &profile->metadata;
  REQUIRE(is_string(metadata->format));
  REQUIRE(is_optional_string(metadata->architecture) && is_optional_string(metadata->command));
  REQUIRE(profile->n_events > 0);
  if (!eg_profile_is_diff(profile)) {
    REQUIRE(!metadata->diff.event_name && metadata->diff.n_recorded_before == 0);
    return NULL;
  }
  REQUIRE(profile->n_events == 2);
  REQUIRE(profile->events[EG_EVENT_BEFORE].unit == profile->events[EG_EVENT_AFTER].unit);
  REQUIRE(profile->events[EG_EVENT_BEFORE].decimals == profile->events[EG_EVENT_AFTER].decimals);
  return NULL;
}

static const char *check_diagnostics(const EgProfile *profile) {
  for (guint32 i = 0; i < profile->n_diagnostics; i++) {
    const EgDiagnostic *diagnostic = &profile->diagnostics[i];
    REQUIRE(diagnostic->kind < EG_N_DIAGNOSTIC_KINDS && diagnostic->cause.code < EG_N_CAUSE_CODES);
    REQUIRE(diagnostic->side == EG_SIDE_NONE || eg_profile_is_diff(profile));
    REQUIRE(is_optional_string(diagnostic->subject));
  }
  return NULL;
}

static const char *check_code(const EgProfile *profile) {
  for (guint32 i = 0; i < profile->n_modules; i++)
    REQUIRE(is_string(profile->modules[i].path));
  for (guint32 i = 0; i < profile->n_functions; i++) {
    const EgFunction *function = &profile->functions[i];
    REQUIRE(is_string(function->name) && is_optional_string(function->file));
    REQUIRE(!function->file == !function->line);
  }
  for (guint32 i = 0; i < profile->n_frames; i++) {
    const EgFrame *frame = &profile->frames[i];
    REQUIRE(frame->function < profile->n_functions);
    REQUIRE(is_optional_index(frame->module, profile->n_modules));
    REQUIRE(is_optional_index(frame->diagnostic, profile->n_diagnostics));
    REQUIRE(is_optional_string(frame->file) && is_optional_string(frame->symbol));
    REQUIRE(!frame->file == !frame->line);
    REQUIRE(frame->status < EG_N_STATUSES && frame->inference < EG_N_INFERENCES &&
            frame->category < EG_N_CATEGORIES);
  }
  for (guint32 i = 0; i < profile->n_location_frames; i++)
    REQUIRE(profile->location_frames[i] < profile->n_frames);
  for (guint32 i = 0; i < profile->n_locations; i++) {
    const EgLocation *location = &profile->locations[i];
    REQUIRE(location->n_frames > 0);
    REQUIRE((guint64)location->first + location->n_frames <= profile->n_location_frames);
  }
  return NULL;
}

static const char *check_stacks(const EgProfile *profile) {
  REQUIRE(profile->n_stacks > 0 && profile->stacks[0].parent == EG_INVALID_INDEX);
  for (guint32 i = 1; i < profile->n_stacks; i++) {
    REQUIRE(profile->stacks[i].parent < i);
    REQUIRE(profile->stacks[i].location < profile->n_locations);
  }
  return NULL;
}

static const char *check_events_and_threads(const EgProfile *profile) {
  for (guint32 i = 0; i < profile->n_events; i++) {
    const EgEvent *event = &profile->events[i];
    REQUIRE(is_string(event->name));
    REQUIRE(is_optional_index(event->merged_into, profile->n_events));
    REQUIRE(event->merged_into == EG_INVALID_INDEX || profile->events[event->merged_into].is_merged);
  }
  for (guint32 i = 0; i < profile->n_threads; i++)
    REQUIRE(is_string(profile->threads[i].name));
  return NULL;
}

static const char *check_samples(const EgProfile *profile) {
  const EgSamples *samples = &profile->samples;
  g_autofree EgEvent *sums = g_new0(EgEvent, profile->n_events);
  for (guint32 row = 0; row < samples->count; row++) {
    guint32 event = samples->event[row];
    REQUIRE(samples->stack[row] > 0 && samples->stack[row] < profile->n_stacks);
    REQUIRE(is_optional_index(samples->thread[row], profile->n_threads));
    REQUIRE(event < profile->n_events && !profile->events[event].is_merged);
    for (; event != EG_INVALID_INDEX; event = profile->events[event].merged_into) {
      sums[event].total += samples->weight[row];
      sums[event].n_samples += eg_samples_get_row_sample_count(samples, row);
    }
  }
  for (guint32 i = 0; i < profile->n_events; i++) {
    REQUIRE(profile->events[i].total == sums[i].total);
    REQUIRE(profile->events[i].n_samples == sums[i].n_samples);
  }
  return NULL;
}

static const char *check_side_tables(const EgProfile *profile) {
  const EgSideTables *tables = &profile->side_tables;
  REQUIRE(tables->n_reported_inclusive_counts <= profile->n_frames);
  REQUIRE(tables->n_call_site_info <= profile->n_locations);
  for (guint32 i = 0; i < tables->n_call_counts; i++) {
    const EgCallCount *count = &tables->call_counts[i];
    REQUIRE(count->callee < profile->n_functions && is_optional_index(count->caller, profile->n_functions));
    REQUIRE(i == 0 || tables->call_counts[i - 1].callee <= count->callee);
  }
  return NULL;
}

const char *eg_profile_find_violation(const EgProfile *profile) {
  /* A check may use the indices that those before it have validated. */
  static const char *(*const checks[])(const EgProfile *) = {
      check_metadata,           check_diagnostics, check_code,       check_stacks,
      check_events_and_threads, check_samples,     check_side_tables};
  const char *violation = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(checks) && !violation; i++)
    violation = checks[i](profile);
  return violation;
}
