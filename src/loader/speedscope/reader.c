/* speedscope's own format: a list of frames, and a profile of samples or events for each thread. */

#include "base/error.h"
#include "base/id-map.h"
#include "base/json.h"
#include "base/limits.h"
#include "loader/common/import.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *name;
  const char *event;
  EgUnit unit;
  double factor;
} Unit;

static const Unit units[] = {
    {"none", "samples", EG_UNIT_SAMPLES, 1},
    {"bytes", "bytes", EG_UNIT_BYTES, 1},
    {"nanoseconds", "time", EG_UNIT_NANOSECONDS, 1},
    {"microseconds", "time", EG_UNIT_NANOSECONDS, 1e3},
    {"milliseconds", "time", EG_UNIT_NANOSECONDS, 1e6},
    {"seconds", "time", EG_UNIT_NANOSECONDS, 1e9},
};

/* An element of `profiles`. JSON members come in any order, so its rows are buffered until its end. */
typedef struct {
  const char *name;
  const Unit *unit;
  bool is_evented;
  double start, end;
  GArray *stacks;
  GArray *values; /* sample weights, or event timestamps */
} ThreadProfile;

typedef struct {
  EgImport import;
  EgJson *json;
  EgIdMap locations; /* by frame index */
  guint32 n_profiles;
  GError *error;
} Reader;

static void thread_profile_clear(ThreadProfile *thread) {
  g_array_unref(thread->stacks);
  g_array_unref(thread->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThreadProfile, thread_profile_clear)

static guint32 intern_location(Reader *self, gint64 frame) {
  guint32 next = eg_builder_peek_profile(self->import.builder)->n_locations;
  guint32 location = eg_id_map_intern(&self->locations, 0, (guint64)frame, next);
  return location == next ? eg_builder_add_location(self->import.builder) : location;
}

static bool push_frame(Reader *self, guint32 *stack, guint32 *depth, gint64 frame) {
  if (++*depth > EG_MAX_DEPTH)
    return eg_set_depth_limit_error(&self->error);
  *stack = eg_builder_extend_stack(self->import.builder, *stack, intern_location(self, frame));
  return eg_builder_check_limits(self->import.builder, &self->error);
}

static bool can_append_row(Reader *self, const GArray *rows) {
  return !self->error && eg_check_sample_limit(rows->len + 1, &self->error);
}

static void read_samples(Reader *self, ThreadProfile *thread) {
  while (can_append_row(self, thread->stacks) && eg_json_read_next_item(self->json)) {
    guint32 stack = 0;
    guint32 depth = 0;
    if (eg_json_enter_array(self->json))
      while (!self->error && eg_json_read_next_item(self->json))
        push_frame(self, &stack, &depth, eg_json_read_integer(self->json, -1));
    g_array_append_val(thread->stacks, stack);
  }
}

static void read_weights(Reader *self, ThreadProfile *thread) {
  while (can_append_row(self, thread->values) && eg_json_read_next_item(self->json))
    g_array_append_vals(thread->values, &(double){eg_json_read_number(self->json, NAN)}, 1);
}

static void read_events(Reader *self, ThreadProfile *thread) {
  guint32 stack = 0;
  guint32 depth = 0;
  thread->is_evented = true;
  while (can_append_row(self, thread->stacks) && eg_json_read_next_item(self->json)) {
    bool is_open_event = false;
    gint64 frame = -1;
    double timestamp = NAN;
    for (bool is_object = eg_json_enter_object(self->json);
         is_object && eg_json_read_next_member(self->json);)
      if (eg_json_key_equals(self->json, "type"))
        is_open_event = g_strcmp0(eg_json_read_string(self->json), "O") == 0;
      else if (eg_json_key_equals(self->json, "frame"))
        frame = eg_json_read_integer(self->json, -1);
      else if (eg_json_key_equals(self->json, "at"))
        timestamp = eg_json_read_number(self->json, NAN);

    EgStack top = eg_builder_peek_profile(self->import.builder)->stacks[stack];
    if (is_open_event) {
      push_frame(self, &stack, &depth, frame);
    } else if (top.location == intern_location(self, frame)) {
      stack = top.parent;
      depth--;
    } else {
      eg_set_error(&self->error, EG_ERROR_CORRUPT,
                   _("Event %u of profile %u closes a frame that is not the innermost open one."),
                   thread->stacks->len + 1, self->n_profiles);
    }
    g_array_append_val(thread->stacks, stack);
    g_array_append_val(thread->values, timestamp);
  }
}

static void read_unit(Reader *self, ThreadProfile *thread) {
  const char *name = eg_json_read_string(self->json);
  for (thread->unit = units; thread->unit < units + G_N_ELEMENTS(units); thread->unit++)
    if (!name || g_str_equal(name, thread->unit->name))
      return;
  eg_set_error(&self->error, EG_ERROR_CORRUPT, _("Profile %u has a unit that speedscope does not define."),
               self->n_profiles);
}

/* Returns the weight of `row`, and advances `*end_value` to its end. In an evented profile, an empty stack
 * has no weight. */
static double compute_row_weight(const ThreadProfile *thread, guint row, double *end_value) {
  const double *values = (const double *)thread->values->data;
  if (!thread->is_evented) {
    *end_value += values[row];
    return values[row];
  }
  *end_value = row + 1 < thread->values->len ? values[row + 1] : fmax(thread->end, values[row]);
  return g_array_index(thread->stacks, guint32, row) ? *end_value - values[row] : 0;
}

static bool add_thread_profile(Reader *self, const ThreadProfile *thread) {
  if (thread->stacks->len != thread->values->len)
    return eg_set_error(&self->error, EG_ERROR_CORRUPT, _("Profile %u has %u samples, but %u weights."),
                        self->n_profiles, thread->stacks->len, thread->values->len);
  if (thread->stacks->len == 0)
    return true;
  EgSample sample = {.event = eg_import_intern_event(&self->import, thread->unit->event, thread->unit->unit),
                     .thread =
                         eg_import_add_thread(&self->import, thread->name, 0, (gint32)self->n_profiles)};
  if (thread->is_evented && thread->unit->unit != EG_UNIT_SAMPLES)
    eg_builder_mark_event_uncounted(self->import.builder, sample.event);
  double end_value = thread->start;
  for (guint i = 0; i < thread->stacks->len; i++) {
    double weight = compute_row_weight(thread, i, &end_value) * thread->unit->factor;
    if (isnan(weight) || (thread->is_evented && weight < 0))
      return eg_set_error(&self->error, EG_ERROR_CORRUPT,
                          thread->is_evented
                              ? _("The time after event %u of profile %u is missing or runs backwards.")
                              : _("Sample %u of profile %u has no weight."),
                          i + 1, self->n_profiles);
    sample.stack = g_array_index(thread->stacks, guint32, i);
    sample.time = thread->unit->unit == EG_UNIT_NANOSECONDS
                      ? eg_import_convert_timestamp(end_value * thread->unit->factor)
                      : 0;
    if (!eg_import_add_weighted_sample(&self->import, sample, weight, &self->error))
      return false;
  }
  return true;
}

static void read_thread_profile(Reader *self) {
  EgJson *json = self->json;
  g_auto(ThreadProfile) thread = {.unit = units,
                                  .stacks = g_array_new(false, false, sizeof(guint32)),
                                  .values = g_array_new(false, false, sizeof(double))};
  self->n_profiles++;
  while (!self->error && eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "name"))
      thread.name = eg_builder_intern_string(self->import.builder, eg_json_read_string(json));
    else if (eg_json_key_equals(json, "unit"))
      read_unit(self, &thread);
    else if (eg_json_key_equals(json, "startValue"))
      thread.start = eg_json_read_number(json, 0);
    else if (eg_json_key_equals(json, "endValue"))
      thread.end = eg_json_read_number(json, 0);
    else if (eg_json_key_equals(json, "samples") && eg_json_enter_array(json))
      read_samples(self, &thread);
    else if (eg_json_key_equals(json, "weights") && eg_json_enter_array(json))
      read_weights(self, &thread);
    else if (eg_json_key_equals(json, "events") && eg_json_enter_array(json))
      read_events(self, &thread);
  if (!self->error)
    add_thread_profile(self, &thread);
}

/* Sampling profilers write one frame for each executed line, so the line identifies only anonymous functions.
 */
static void read_frame(Reader *self, guint32 location) {
  EgJson *json = self->json;
  EgBuilder *builder = self->import.builder;
  EgFunction function = {0};
  EgFrame frame = {.module = EG_INVALID_INDEX, .diagnostic = EG_INVALID_INDEX};
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "name"))
      function.name = eg_builder_intern_string(builder, eg_json_read_string(json));
    else if (eg_json_key_equals(json, "file"))
      frame.file = eg_builder_intern_string(builder, eg_json_read_string(json));
    else if (eg_json_key_equals(json, "line"))
      frame.line = eg_json_read_index(json, 0);
    else if (eg_json_key_equals(json, "col"))
      frame.column = eg_json_read_index(json, 0);
  if (!function.name || !*function.name)
    function.name = EG_ANONYMOUS_NAME;
  if (frame.file && !*frame.file)
    frame.file = NULL;
  frame.function = eg_builder_intern_function(builder, &function, frame.file,
                                              g_str_equal(function.name, EG_ANONYMOUS_NAME) ? frame.line : 0);
  eg_builder_set_frames(builder, location, &frame, 1);
}

static void read_shared(Reader *self) {
  while (eg_json_read_next_member(self->json))
    if (eg_json_key_equals(self->json, "frames") && eg_json_enter_array(self->json))
      for (gint64 frame = 0; eg_json_read_next_item(self->json); frame++)
        if (eg_json_enter_object(self->json))
          read_frame(self, intern_location(self, frame));
}

static bool check_frames(const EgProfile *profile, GError **error) {
  for (guint32 i = 0; i < profile->n_locations; i++)
    if (profile->locations[i].n_frames == 0)
      return eg_set_missing_frame_error(error);
  return true;
}

static bool read_speedscope(const EgReaderContext *context, GError **error) {
  g_autoptr(EgJson) json = eg_json_new(context->input, context->progress);
  Reader self = {.json = json};
  eg_import_init(&self.import, context);
  eg_id_map_init(&self.locations);
  eg_json_enter_object(json);
  while (!self.error && eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "shared") && eg_json_enter_object(json))
      read_shared(&self);
    else if (eg_json_key_equals(json, "profiles") && eg_json_enter_array(json))
      while (!self.error && eg_json_read_next_item(json))
        if (eg_json_enter_object(json))
          read_thread_profile(&self);
  bool is_read = eg_json_finish_with_error(json, self.error, error) &&
                 check_frames(eg_builder_peek_profile(context->builder), error) &&
                 eg_import_finish(&self.import, error);
  eg_id_map_clear(&self.locations);
  eg_import_clear(&self.import);
  return is_read;
}

static bool probe(const char *prefix, gsize length) {
  return eg_json_prefix_has_member(prefix, length,
                                   (const char *const[]){"profiles", "activeProfileIndex", NULL}) ||
         eg_json_prefix_has_nested_member(prefix, length, "shared", (const char *const[]){"frames", NULL});
}

const EgFormat eg_speedscope_format = {"speedscope", probe, read_speedscope};
