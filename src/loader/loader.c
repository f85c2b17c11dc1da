#include "loader/loader.h"

#include "base/error.h"
#include "base/files.h"
#include "base/heap.h"
#include "base/input-decoder.h"
#include "describe/change-text.h"
#include "loader/formats.h"
#include "loader/remark-sources.h"
#include "model/diff/comparison.h"
#include "model/inlining/call-index.h"

#include <glib/gi18n.h>

static EgProfile *read_input(EgReaderContext *context, GError **error) {
  const EgFormat *format = eg_detect_format(context->input, error);
  if (!format)
    return NULL;
  g_autoptr(EgBuilder) builder = context->builder = eg_builder_new(format->name);
  g_autoptr(GError) read_error = NULL;
  format->read(context, &read_error);
  /* An input error takes precedence, since it causes the reader's errors. */
  if (!eg_input_check_error(context->input, error) || !eg_builder_check_limits(builder, error))
    return NULL;
  if (read_error) {
    g_propagate_error(error, g_steal_pointer(&read_error));
    return NULL;
  }
  if (eg_input_is_truncated(context->input))
    eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_FILE_TRUNCATED,
                                                       .cause.code = EG_CAUSE_ENCODED_DATA_TRUNCATED});
  return eg_builder_finish(builder, error);
}

EgProfile *eg_load_profile(const char *path, const EgLoadOptions *options, const EgProgress *progress,
                           GError **error) {
  bool is_standard_input = g_str_equal(path, "-");
  g_autofree char *absolute_path = is_standard_input ? NULL : g_canonicalize_filename(path, NULL);
  g_autofree char *directory = absolute_path ? g_path_get_dirname(absolute_path) : NULL;

  /* `perf record --threads` writes a directory. */
  g_autofree char *data_path =
      absolute_path && g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, "data", NULL) : NULL;
  if (data_path && !g_file_test(data_path, G_FILE_TEST_IS_REGULAR)) {
    eg_set_error(error, EG_ERROR_UNRECOGNIZED,
                 _("This is a directory that “perf record” did not write. Open a file in it."));
    return NULL;
  }
  g_autoptr(EgRemarks) remarks = options->remarks ? eg_load_remarks(options->remarks, progress, error) : NULL;
  if (options->remarks && !remarks)
    return NULL;
  EgInput *file = eg_input_open(data_path ? data_path : path, progress->cancellable, error);
  if (!file)
    return NULL;

  eg_heap_configure();
  eg_begin_mapped_reads();
  g_autoptr(EgInput) input = eg_input_add_decoders(file);
  g_auto(GStrv) symbol_paths = eg_symbol_options_prepend_path(options->binary, &options->symbols);
  EgLoadOptions effective_options = *options;
  effective_options.symbols.symbol_paths = symbol_paths;
  effective_options.describes_calls |= remarks != NULL;
  EgReaderContext context = {input,
                             is_standard_input ? NULL
                             : data_path       ? data_path
                                               : path,
                             directory,
                             &effective_options,
                             progress,
                             .remarks = remarks,
                             .own_remarks = &remarks};
  EgProfile *profile = read_input(&context, error);
  eg_end_mapped_reads();
  if (profile && (remarks || effective_options.describes_calls))
    eg_index_calls(profile, remarks);
  return profile;
}

EgProfile *eg_compare_profiles(const EgProfile *before, const EgProfile *after, const char *event_name,
                               GError **error) {
  EgDiffPlan plan = eg_plan_diff(before, after, event_name);
  return eg_check_diff_plan(&plan, error) ? eg_build_diff_profile(&plan, error) : NULL;
}
