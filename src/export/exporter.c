#include "export/exporter.h"

#include "base/error.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define EXPORTER_ADDRESS(exporter) &(exporter),
static const EgExporter *const exporters[] = {EG_EXPORTERS(EXPORTER_ADDRESS)};

const EgExporter *eg_find_exporter_by_name(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(exporters); i++)
    if (g_str_equal(name, exporters[i]->name))
      return exporters[i];
  return NULL;
}

const EgExporter *eg_find_exporter_by_filename(const char *filename) {
  const char *extension = strrchr(filename, '.');
  for (gsize i = 0; extension && i < G_N_ELEMENTS(exporters); i++)
    if (g_ascii_strcasecmp(extension, exporters[i]->extension) == 0)
      return exporters[i];
  return NULL;
}

EgExportRequest eg_make_export_request(const EgFlameGraph *graph, const EgImageOptions *image) {
  return (EgExportRequest){.profile = graph->profile,
                           .view = &graph->options,
                           .calls = graph->calls,
                           .graph = graph,
                           .image = *image};
}

static ssize_t append_to_buffer(void *buffer, const char *data, size_t size) {
  g_string_append_len(buffer, data, (gssize)size);
  return (ssize_t)size;
}

/* The stream appends to a GString, so a write cannot fail and truncate the output. */
GBytes *eg_export_to_bytes(const EgExporter *exporter, const EgExportRequest *request, GError **error) {
  g_autoptr(GString) buffer = g_string_new(NULL);
  FILE *file = fopencookie(buffer, "w", (cookie_io_functions_t){.write = append_to_buffer});
  if (!file) {
    eg_set_error(error, EG_ERROR_LIMIT, _("The output cannot be written: %s."), g_strerror(errno));
    return NULL;
  }
  bool is_generated = exporter->write(request, file, error);
  fclose(file);
  return is_generated ? g_string_free_to_bytes(g_steal_pointer(&buffer)) : NULL;
}

static bool is_input_file(const struct stat *target, const char *const *input_paths) {
  struct stat input;
  for (; *input_paths; input_paths++)
    if (stat(*input_paths, &input) == 0 && target->st_dev == input.st_dev && target->st_ino == input.st_ino)
      return true;
  return false;
}

bool eg_export_to_file(const EgExporter *exporter, const EgExportRequest *request, const char *path,
                       const char *const *input_paths, GError **error) {
  g_autoptr(GBytes) contents = eg_export_to_bytes(exporter, request, error);
  if (!contents)
    return false;
  struct stat target;
  bool exists = stat(path, &target) == 0;
  if (exists && is_input_file(&target, input_paths))
    return eg_set_error(error, EG_ERROR_USAGE, _("That is the profile itself. Choose another name."));
  if (exists && !S_ISREG(target.st_mode))
    return eg_set_error(error, EG_ERROR_USAGE, _("That is not a regular file. Choose another name."));
  g_autofree char *resolved_path = exists ? realpath(path, NULL) : NULL;
  gsize size;
  const char *data = g_bytes_get_data(contents, &size);
  return g_file_set_contents_full(resolved_path ? resolved_path : path, data, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                  exists ? (int)(target.st_mode & 0777) : 0666, error);
}
