#include "symbols/providers/pdb.h"

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "symbols/locate/pdb-id.h"
#include "symbols/providers/llvm-symbolizer.h"

#include <unistd.h>

struct EgPdb {
  char *path;
  int fd;
  GStringChunk *strings;
  GHashTable *functions;           /* by name and file */
  GHashTable *functions_with_file; /* by name: the first function that has a file */
};

/* In a symbol store, the path is name/ID/name. If a symbol path is a file, its directory is searched too. */
static GPtrArray *list_candidate_paths(const EgSymbolSearchContext *search, const EgRecordedFile *program,
                                       const char *pdb_path) {
  g_autofree char *path = g_strdelimit(g_strdup(pdb_path), "\\", '/');
  const char *name = eg_path_get_basename(path);
  g_autofree char *id = g_ascii_strup(program->build_id, -1);
  GPtrArray *candidate_paths = eg_search_context_list_candidate_paths(search, path, NULL);
  for (char **root = search->options->symbol_paths; root && *root; root++) {
    g_autofree char *directory = g_path_get_dirname(*root);
    bool is_file = g_file_test(*root, G_FILE_TEST_IS_REGULAR);
    g_ptr_array_add(candidate_paths,
                    is_file ? g_strdup(*root) : g_build_filename(*root, name, id, name, NULL));
    if (is_file)
      g_ptr_array_add(candidate_paths, g_build_filename(directory, name, NULL));
  }
  if (g_path_is_absolute(program->path)) {
    g_autofree char *directory = g_path_get_dirname(program->path);
    g_ptr_array_add(candidate_paths, g_build_filename(directory, name, NULL));
  }
  return candidate_paths;
}

static char *read_pdb_id(int fd) {
  g_autoptr(GMappedFile) file = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, false, NULL);
  return file ? eg_pdb_read_id((const guint8 *)g_mapped_file_get_contents(file),
                               g_mapped_file_get_length(file))
              : NULL;
}

EgPdb *eg_pdb_locate(const EgSymbolSearchContext *search, const EgRecordedFile *program, const char *pdb_path,
                     EgLookupError *lookup_error) {
  eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_PDB_MISSING,
                      (EgCause){program->build_id ? EG_CAUSE_NONE : EG_CAUSE_PDB_ID_MISSING});
  g_autoptr(GPtrArray) candidate_paths =
      program->build_id ? list_candidate_paths(search, program, pdb_path) : NULL;
  for (guint i = 0; candidate_paths && i < candidate_paths->len; i++) {
    const char *candidate_path = candidate_paths->pdata[i];
    struct stat status;
    int fd = eg_open_regular_file(candidate_path, &status, NULL);
    g_autofree char *id = read_pdb_id(fd);
    if (g_strcmp0(id, program->build_id) == 0)
      return g_memdup2(&(EgPdb){g_strdup(candidate_path), fd, g_string_chunk_new(4096),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                g_hash_table_new(NULL, NULL)},
                       sizeof(EgPdb));
    if (fd >= 0 && g_str_has_suffix(pdb_path, eg_path_get_basename(candidate_path)))
      eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_PDB_MISSING,
                          (EgCause){id ? EG_CAUSE_PDB_ID_MISMATCH : EG_CAUSE_PDB_CORRUPT, {candidate_path}});
    if (fd >= 0)
      close(fd);
  }
  return NULL;
}

void eg_pdb_free(EgPdb *self) {
  close(self->fd);
  g_hash_table_unref(self->functions_with_file);
  g_hash_table_unref(self->functions);
  g_string_chunk_free(self->strings);
  g_free(self->path);
  g_free(self);
}

const char *eg_pdb_get_path(const EgPdb *self) {
  return self->path;
}

static const char *read_text(EgPdb *self, EgJson *json) {
  const char *text = eg_json_read_string(json);
  return text && *text ? g_string_chunk_insert_const(self->strings, text) : NULL;
}

static EgSourceFunction *intern_function(EgPdb *self, const char *name, const char *file) {
  g_autofree char *key = g_strjoin("\n", name, file, NULL);
  EgSourceFunction *function = g_hash_table_lookup(self->functions, key);
  if (!function) {
    function = g_memdup2(&(EgSourceFunction){{name}, file, 0, EG_INVALID_INDEX}, sizeof *function);
    g_hash_table_insert(self->functions, g_steal_pointer(&key), function);
    if (file && !g_hash_table_contains(self->functions_with_file, name))
      g_hash_table_insert(self->functions_with_file, (gpointer)name, function);
  }
  return function;
}

static EgSourceFrame read_frame(EgPdb *self, EgJson *json) {
  EgSourceFrame frame = {0};
  const char *name = NULL;
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "FunctionName"))
      name = read_text(self, json);
    else if (eg_json_key_equals(json, "FileName"))
      frame.file = read_text(self, json);
    else if (eg_json_key_equals(json, "Line"))
      frame.line = eg_json_read_index(json, 0);
    else if (eg_json_key_equals(json, "Column"))
      frame.column = eg_json_read_index(json, 0);
  frame.function = name ? intern_function(self, name, frame.file) : NULL;
  return frame;
}

static bool read_inline_frames(EgPdb *self, EgJson *json, EgResolvedAddress *resolved) {
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(EgSourceFrame));
  if (eg_json_enter_object(json))
    while (eg_json_read_next_member(json))
      if (eg_json_key_equals(json, "Symbol") && eg_json_enter_array(json))
        while (eg_json_read_next_item(json))
          if (eg_json_enter_object(json))
            g_array_prepend_vals(frames, (EgSourceFrame[]){read_frame(self, json)}, 1);
  resolved->n_inline_frames = frames->len;
  resolved->inline_frames = g_array_steal(frames, NULL);
  return resolved->n_inline_frames > 0;
}

bool eg_pdb_resolve(EgPdb *self, EgResolvedAddress *addresses, gsize n_addresses, GCancellable *cancellable,
                    EgLookupError *lookup_error) {
  g_autoptr(GString) input = g_string_new(NULL);
  for (gsize i = 0; i < n_addresses; i++)
    g_string_append_printf(input, "0x%x\n", (guint32)MIN(addresses[i].address, G_MAXUINT32));
  g_autoptr(GBytes) output = eg_run_llvm_symbolizer(self->fd, input, cancellable, lookup_error);
  if (!output)
    return false;
  g_autoptr(EgJson) json = eg_json_new_for_text(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
  eg_json_allow_sequence(json);
  for (gsize i = 0; i < n_addresses; i++) {
    if (!read_inline_frames(self, json, &addresses[i])) {
      eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_PDB_MISSING,
                          (EgCause){EG_CAUSE_LLVM_SYMBOLIZER_FAILED});
      return false;
    }
  }
  /* Code at line 0 has no file, but belongs to the function of the same name that has one. */
  for (gsize i = 0; i < n_addresses; i++) {
    for (EgSourceFrame *frame = addresses[i].inline_frames;
         frame < addresses[i].inline_frames + addresses[i].n_inline_frames; frame++) {
      EgSourceFunction *function_with_file =
          frame->function && !frame->file
              ? g_hash_table_lookup(self->functions_with_file, frame->function->function.name)
              : NULL;
      frame->function = function_with_file ? function_with_file : frame->function;
    }
  }
  return true;
}
