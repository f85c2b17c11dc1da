#include "app/document/profile-source.h"

#include "app/document/paste.h"
#include "base/text.h"

EgProfileSource eg_profile_source_copy(const EgProfileSource *self) {
  return (EgProfileSource){.file = g_object_ref(self->file),
                           .baseline = self->baseline ? g_object_ref(self->baseline) : NULL,
                           .compared_event = g_strdup(self->compared_event),
                           .binary = g_strdup(self->binary),
                           .symbol_paths = g_strdupv(self->symbol_paths),
                           .remark_paths = g_strdupv(self->remark_paths)};
}

void eg_profile_source_clear(EgProfileSource *self) {
  g_clear_object(&self->file);
  g_clear_object(&self->baseline);
  g_clear_pointer(&self->compared_event, g_free);
  g_clear_pointer(&self->binary, g_free);
  g_clear_pointer(&self->symbol_paths, g_strfreev);
  g_clear_pointer(&self->remark_paths, g_strfreev);
}

void eg_profile_source_add_remark_path(EgProfileSource *self, const char *path) {
  if (self->remark_paths && g_strv_contains((const char *const *)self->remark_paths, path))
    return;
  guint path_count = self->remark_paths ? g_strv_length(self->remark_paths) : 0;
  self->remark_paths = g_renew(char *, self->remark_paths, path_count + 2);
  self->remark_paths[path_count] = g_strdup(path);
  self->remark_paths[path_count + 1] = NULL;
}

char *eg_profile_source_format_name(const EgProfileSource *self) {
  g_autofree char *name = eg_format_distinct_name(self->file, self->baseline);
  if (!self->baseline)
    return g_steal_pointer(&name);
  g_autofree char *baseline_name = eg_format_distinct_name(self->baseline, self->file);
  return g_strconcat(baseline_name, " → ", name, NULL);
}

char *eg_format_distinct_name(GFile *file, GFile *other) {
  if (eg_paste_get_name(file))
    return g_strdup(eg_paste_get_name(file));
  g_autofree char *name = g_file_get_basename(file);
  g_autofree char *other_name = other ? g_file_get_basename(other) : NULL;
  g_autoptr(GFile) directory = g_strcmp0(name, other_name) == 0 ? g_file_get_parent(file) : NULL;
  g_autofree char *directory_name = directory ? g_file_get_basename(directory) : NULL;
  g_autofree char *path = g_build_filename(directory_name ? directory_name : "", name, NULL);
  return name ? eg_text_make_printable(path, strlen(path)) : g_file_get_uri(file);
}
