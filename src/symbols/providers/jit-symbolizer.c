#include "symbols/providers/jit-symbolizer.h"

#include "base/files.h"
#include "symbols/providers/frame-writer.h"
#include "symbols/providers/jit.h"

typedef struct {
  EgSymbolizer base;
  EgJitSymbols *symbols;
  char *map_path;    /* where the process would have written a perf map */
  char *loaded_path; /* of the file that was read, or NULL */
} JitSymbolizer;

static guint64 get_address_key(EgSymbolizer *base, guint64 address, guint64 time) {
  return eg_jit_symbols_find(((JitSymbolizer *)base)->symbols, address, time);
}

static void write_frames(EgSymbolizer *base, EgBuilder *builder, const GArray *addresses) {
  const JitSymbolizer *self = (JitSymbolizer *)base;
  const EgRecordedFile *dump = &base->key.file;
  EgModule module = {*dump->path ? dump->path : self->map_path, dump->build_id, self->loaded_path};
  EgFrameWriter writer = eg_frame_writer_begin(builder, &module, EG_CODE_JIT);
  EgCause missing_reason = {self->loaded_path ? EG_CAUSE_JIT_ADDRESS_NOT_LISTED
                                              : EG_CAUSE_JIT_FILE_NOT_FOUND};
  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *entry = &g_array_index(addresses, EgResolvedAddress, i);
    EgJitFrame source;
    if (!eg_jit_symbols_get_frame(self->symbols, entry->address, &source)) {
      eg_frame_writer_write_unresolved(
          &writer, entry, eg_frame_writer_add_diagnostic(&writer, EG_DIAGNOSTIC_JIT_SYMBOLS, missing_reason));
      continue;
    }
    EgFrame frame =
        eg_frame_writer_make_frame(&writer, eg_frame_writer_intern_recorded_name(&writer, source.name, NULL));
    frame.file = source.file;
    frame.line = source.line;
    eg_builder_set_frames(builder, entry->location, &frame, 1);
  }
}

static void free_symbolizer(EgSymbolizer *base) {
  JitSymbolizer *self = (JitSymbolizer *)base;
  eg_jit_symbols_free(self->symbols);
  g_free(self->map_path);
  g_free(self->loaded_path);
  g_free(self);
}

static bool load_file(EgJitSymbols *symbols, const char *path, bool is_dump) {
  if (!is_dump) {
    g_autofree char *text = eg_read_regular_file(path, NULL);
    return text && eg_jit_symbols_add_map(symbols, text);
  }
  struct stat status;
  g_autoptr(GBytes) dump = eg_map_regular_file(path, &status, NULL);
  return dump && eg_jit_symbols_add_dump(symbols, g_bytes_get_data(dump, NULL), g_bytes_get_size(dump));
}

/* Reads the first usable candidate for the recorded `path`. Returns a copy of its path, or NULL. */
static char *load_first_candidate(EgJitSymbols *symbols, const EgSymbolSearchContext *search,
                                  const char *path, bool is_dump) {
  g_autoptr(GPtrArray) candidate_paths = eg_search_context_list_candidate_paths(search, path, NULL);
  for (guint i = 0; i < candidate_paths->len; i++) {
    /* These files have no build id, and on another host the same pid is another process. */
    bool is_other_process = eg_search_context_is_other_host(search) &&
                            g_str_equal(candidate_paths->pdata[i], path) && i + 1 < candidate_paths->len &&
                            !g_str_equal(candidate_paths->pdata[i + 1], path);
    if (!is_other_process && load_file(symbols, candidate_paths->pdata[i], is_dump))
      return g_strdup(candidate_paths->pdata[i]);
  }
  return NULL;
}

EgSymbolizer *eg_jit_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key) {
  static const EgSymbolizerClass class = {
      .get_address_key = get_address_key, .write_frames = write_frames, .free = free_symbolizer};
  JitSymbolizer *self = g_new(JitSymbolizer, 1);
  *self =
      (JitSymbolizer){{&class, *key}, eg_jit_symbols_new(), g_strdup_printf("/tmp/perf-%d.map", key->pid)};
  if (*key->file.path)
    self->loaded_path = load_first_candidate(self->symbols, search, key->file.path, true);
  if (!self->loaded_path)
    self->loaded_path = load_first_candidate(self->symbols, search, self->map_path, false);
  return &self->base;
}
