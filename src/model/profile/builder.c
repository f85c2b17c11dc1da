/* The builder's life cycle and the profile's metadata. */

#include "model/profile/builder-private.h"

#include "base/limits.h"
#include "model/profile/frame-ranks.h"
#include "model/profile/validator.h"

EgBuilder *eg_builder_new(const char *format) {
  EgBuilder *self = g_new0(EgBuilder, 1);
  self->profile = g_atomic_rc_box_new0(EgProfile);
  self->profile->strings = eg_interner_new();
  eg_builder_set_format(self, format);
  self->no_stack_location = EG_INVALID_INDEX;
  eg_child_index_init(&self->stack_ids);
  self->frame_ids = eg_interner_new();
  self->function_ids = eg_interner_new();
  self->module_ids = eg_interner_new();
  self->diagnostic_ids = eg_interner_new();
  EG_APPEND(self, self->profile, stacks, ((EgStack){EG_INVALID_INDEX, EG_INVALID_INDEX}));
  return self;
}

void eg_builder_free(EgBuilder *self) {
  eg_profile_unref(self->profile);
  eg_child_index_clear(&self->stack_ids);
  eg_interner_free(self->frame_ids);
  eg_interner_free(self->function_ids);
  eg_interner_free(self->module_ids);
  eg_interner_free(self->diagnostic_ids);
  g_free(self->previous_stack);
  g_clear_error(&self->error);
  g_free(self);
}

const EgProfile *eg_builder_peek_profile(const EgBuilder *self) {
  return self->profile;
}

const char *eg_builder_intern_string(EgBuilder *self, const char *text) {
  return eg_interner_add_text(self->profile->strings, text);
}

void eg_builder_set_format(EgBuilder *self, const char *format) {
  self->profile->metadata.format = eg_builder_intern_string(self, format);
}

void eg_builder_set_architecture(EgBuilder *self, const char *architecture) {
  self->profile->metadata.architecture = eg_builder_intern_string(self, architecture);
}

void eg_builder_set_command(EgBuilder *self, const char *command) {
  self->profile->metadata.command = eg_builder_intern_string(self, command);
}

void eg_builder_set_compiler(EgBuilder *self, EgCompiler compiler) {
  self->profile->metadata.compiler = compiler;
}

void eg_builder_set_rows_are_totals(EgBuilder *self, bool rows_are_totals) {
  self->profile->metadata.rows_are_totals = rows_are_totals;
}

void eg_builder_add_recorded_count(EgBuilder *self, guint64 count) {
  self->profile->metadata.n_recorded += count;
}

void eg_builder_set_diff(EgBuilder *self, EgDiffInfo diff) {
  diff.event_name = eg_builder_intern_string(self, diff.event_name);
  self->profile->metadata.kind = EG_PROFILE_DIFF;
  self->profile->metadata.diff = diff;
}

bool eg_builder_check_limits(const EgBuilder *self, GError **error) {
  if (self->error)
    g_propagate_error(error, g_error_copy(self->error));
  return !self->error && eg_check_stack_node_limit(self->profile->n_stacks - 1, error);
}

static EgTimeSpan find_time_span(const EgSamples *samples) {
  EgTimeSpan span = {G_MAXUINT64, 0};
  for (guint32 i = 0; i < samples->count; i++)
    if (eg_is_valid_timestamp(samples->time[i]))
      span = (EgTimeSpan){MIN(span.start, samples->time[i]), MAX(span.end, samples->time[i] + 1)};
  return span.end > 0 && span.end > span.start + 1 ? span : (EgTimeSpan){0, 0};
}

static bool has_categories(const EgProfile *profile) {
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (profile->frames[i].category != EG_CATEGORY_NONE)
      return true;
  return false;
}

EgProfile *eg_builder_finish(EgBuilder *self, GError **error) {
  EgProfile *profile = self->profile;
  eg_builder_sum_merged_events(self);
  if (!eg_builder_check_limits(self, error))
    return NULL;
  const char *violation = g_getenv("EMBERGLASS_VALIDATE") ? eg_profile_find_violation(profile) : NULL;
  if (violation)
    g_error("Invalid %s profile: this condition is false: %s", profile->metadata.format, violation);
  profile->time_span = find_time_span(&profile->samples);
  profile->frame_ranks = eg_rank_frames(profile);
  profile->has_categories = !eg_profile_is_diff(profile) && has_categories(profile);
  return eg_profile_ref(profile);
}
