#include "loader/common/import.h"

#include "base/error.h"
#include "base/limits.h"
#include "model/profile/names.h"
#include "symbols/elf/demangle.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr int MAX_DECIMALS = 6;

void eg_import_init(EgImport *self, const EgReaderContext *context) {
  *self = (EgImport){.builder = context->builder, .binary = context->options->binary};
  self->search = eg_reader_context_get_search_context(context);
  self->code = eg_module_table_new(self->builder, &self->search);
}

void eg_import_clear(EgImport *self) {
  g_clear_pointer(&self->code, eg_module_table_free);
}

char *eg_import_parse_build_id(const char *text) {
  return text && *text && !text[strspn(text, "0123456789abcdefABCDEF")] ? g_ascii_strdown(text, -1) : NULL;
}

char *eg_import_convert_url_to_path(const char *url) {
  char *path = url ? g_filename_from_uri(url, NULL, NULL) : NULL;
  return path || !url || !*url ? path : g_strdup(url);
}

EgModuleKey eg_import_make_module_key(const char *path, const char *build_id, EgAddressing addressing) {
  EgModuleKey key = {EG_MODULE_FILE, {path, build_id}, .addressing = addressing};
  if (path && (g_str_has_prefix(path, "[kernel") || g_str_has_suffix(path, ".ko") || strstr(path, ".ko.")))
    key.kind = EG_MODULE_KERNEL;
  else if (g_strcmp0(path, "[vdso]") == 0)
    key.kind = EG_MODULE_VDSO;
  return key;
}

/* Kernel addresses cannot be symbolized without the KASLR offset, which these formats lack. */
guint32 eg_import_intern_address(EgImport *self, const EgModuleKey *module, guint64 offset,
                                 const char *name) {
  if (module->file.path && module->kind != EG_MODULE_KERNEL) {
    EgDso *dso = eg_module_table_intern_dso(self->code, module);
    return eg_module_table_intern_named_location(self->code, dso, offset,
                                                 eg_builder_intern_string(self->builder, name));
  }
  EgFrame frame = eg_import_make_named_frame(self, module, &(EgFunction){name});
  if (!name)
    frame.diagnostic = eg_builder_add_diagnostic(
        self->builder,
        &(EgDiagnostic){module->file.path ? EG_DIAGNOSTIC_KERNEL_SYMBOLS : EG_DIAGNOSTIC_UNMAPPED_CODE,
                        .subject = module->file.path});
  return eg_import_add_frame(self, frame);
}

EgFrame eg_import_make_named_frame(EgImport *self, const EgModuleKey *module, const EgFunction *function) {
  const char *path = module->file.path;
  EgFunction named_function = *function;
  named_function.kind = module->kind == EG_MODULE_KERNEL ? EG_CODE_KERNEL : EG_CODE_NATIVE;
  g_autofree char *name = !named_function.name ? eg_format_unknown_function_name(path, named_function.kind, 0)
                          : eg_is_mangled(named_function.name) ? eg_demangle(named_function.name)
                                                               : NULL;
  named_function.name = name ? name : named_function.name;
  const char *scope = named_function.file                           ? named_function.file
                      : eg_is_entry_point_name(named_function.name) ? NULL
                                                                    : path;
  return (EgFrame){
      .function = eg_builder_intern_function(self->builder, &named_function, scope, named_function.line),
      .file = named_function.file,
      .module = path ? eg_builder_intern_module(self->builder, &(EgModule){path, module->file.build_id})
                     : EG_INVALID_INDEX,
      .diagnostic = EG_INVALID_INDEX};
}

guint32 eg_import_add_frame(EgImport *self, EgFrame frame) {
  guint32 location = eg_builder_add_location(self->builder);
  eg_builder_set_frames(self->builder, location, &frame, 1);
  return location;
}

guint32 eg_import_intern_event(EgImport *self, const char *name, EgUnit unit) {
  guint32 event = eg_profile_find_event(eg_builder_peek_profile(self->builder), name);
  return event != EG_INVALID_INDEX ? event : eg_builder_add_event(self->builder, name, unit);
}

guint32 eg_import_add_thread(EgImport *self, const char *name, gint32 pid, gint32 tid) {
  return eg_builder_add_thread(self->builder, pid, tid, name && *name ? name : "thread");
}

void eg_import_add_sample(EgImport *self, EgSample sample) {
  if (sample.stack == 0)
    sample.stack = eg_builder_extend_stack(self->builder, 0, eg_builder_get_no_stack_location(self->builder));
  eg_builder_add_sample(self->builder, &sample);
}

/* Only sample counts get decimals: nanoseconds and bytes are precise enough. */
static double convert_to_fixed_point(EgImport *self, guint32 index, double weight) {
  const EgEvent *event = &eg_builder_peek_profile(self->builder)->events[index];
  weight *= event->decimals ? pow(10, event->decimals) : 1;
  while (event->unit == EG_UNIT_SAMPLES && event->decimals < MAX_DECIMALS &&
         fabs(weight - round(weight)) > 1e-9 * weight && event->total < G_MAXUINT64 / 100) {
    eg_builder_set_decimals(self->builder, index, event->decimals + 1);
    weight *= 10;
  }
  return round(weight);
}

bool eg_import_add_weighted_sample(EgImport *self, EgSample sample, double weight, GError **error) {
  if (weight < 0)
    return eg_set_negative_weight_error(error);
  double fixed = convert_to_fixed_point(self, sample.event, weight);
  if (!(fixed < 0x1p64))
    return eg_set_weight_overflow_error(error);
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  const EgEvent *event = &profile->events[sample.event];
  sample.weight = (guint64)fixed;
  if (sample.weight == 0 && (event->unit == EG_UNIT_SAMPLES || event->is_uncounted))
    return true;
  if (event->unit == EG_UNIT_SAMPLES) {
    if (event->decimals > 0)
      eg_builder_mark_event_uncounted(self->builder, sample.event);
    sample.repeats = event->is_uncounted ? 0 : (guint32)MIN(sample.weight - 1, G_MAXINT32);
  }
  eg_import_add_sample(self, sample);
  return eg_builder_check_limits(self->builder, error);
}

guint64 eg_import_convert_timestamp(double nanoseconds) {
  return nanoseconds >= 0 && nanoseconds < 0x1p63 ? (guint64)nanoseconds + 1 : 0;
}

bool eg_set_negative_weight_error(GError **error) {
  return eg_set_error(error, EG_ERROR_UNRECOGNIZED,
                      _("This profile has negative weights, as the difference of two has. Open the two, and "
                        "compare them here."));
}

bool eg_set_missing_frame_error(GError **error) {
  return eg_set_error(error, EG_ERROR_CORRUPT, _("The file is damaged: it refers to a frame that it lacks."));
}

bool eg_set_depth_limit_error(GError **error) {
  return eg_set_error(error, EG_ERROR_LIMIT, _("A stack is deeper than the limit of %u frames."),
                      EG_MAX_DEPTH);
}

static guint64 count_recorded_samples(const EgProfile *profile) {
  guint64 count = 0;
  for (guint32 i = 0; i < profile->n_events; i++)
    count += profile->events[i].is_uncounted ? 0 : profile->events[i].n_samples;
  return count;
}

bool eg_import_finish(EgImport *self, GError **error) {
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  if (profile->samples.count == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("The file holds no samples."));
  if (profile->metadata.n_recorded == 0)
    eg_builder_add_recorded_count(self->builder, count_recorded_samples(profile));
  return eg_module_table_symbolize(self->code, error);
}
