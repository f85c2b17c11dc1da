#include "cli/output.h"

#include "model/view/call-tree-pipeline.h"

static const char *resolve_input_path(const char *path) {
  return g_strcmp0(path, "-") == 0 ? "/dev/stdin" : path;
}

bool eg_write_output(const EgCommandContext *context, const EgExporter *exporter,
                     const EgExportRequest *request, const char *path, GError **error) {
  if (g_str_equal(path, "-"))
    return exporter->write(request, stdout, error);
  const char *const input_paths[] = {resolve_input_path(context->path),
                                     resolve_input_path(context->baseline_path), NULL};
  if (eg_export_to_file(exporter, request, path, input_paths, error))
    return true;
  g_prefix_error(error, "%s: ", path);
  return false;
}

bool eg_write_call_tree(const EgCommandContext *context, const char *exporter_name, const char *path,
                        GError **error) {
  g_auto(EgCallTree) calls = eg_build_call_tree(context->profile, &context->view);
  EgExportRequest request = {.profile = context->profile, .view = &context->view, .calls = &calls};
  return eg_write_output(context, eg_find_exporter_by_name(exporter_name), &request, path, error);
}
