#include "symbols/providers/pdb-symbolizer.h"

#include "symbols/providers/frame-writer.h"
#include "symbols/providers/pdb.h"

typedef struct {
  EgSymbolizer base;
  EgPdb *pdb; /* or NULL */
  bool is_resolved;
} PdbSymbolizer;

static void resolve_addresses(EgSymbolizer *base, GArray *addresses, GCancellable *cancellable) {
  PdbSymbolizer *self = (PdbSymbolizer *)base;
  self->is_resolved = self->pdb && eg_pdb_resolve(self->pdb, (EgResolvedAddress *)addresses->data,
                                                  addresses->len, cancellable, &base->lookup_error);
}

static EgFrame make_concrete_frame(const EgFrameWriter *writer, const EgResolvedAddress *resolved) {
  EgSourceFunction *source = resolved->inline_frames[0].function;
  guint32 function = source ? eg_frame_writer_intern_source_function(writer, source)
                     : resolved->recorded_name
                         ? eg_frame_writer_intern_recorded_name(writer, resolved->recorded_name, writer->path)
                         : eg_frame_writer_intern_unknown(writer, 0);
  EgFrame frame = eg_frame_writer_make_frame(writer, function);
  /* A PDB of public symbols names functions, but has no lines. */
  if (resolved->n_inline_frames > 1 || (source && source->scope))
    frame.status = EG_STATUS_CALLED;
  else
    frame.diagnostic = eg_frame_writer_add_diagnostic(writer, EG_DIAGNOSTIC_NO_DEBUG_INFO,
                                                      (EgCause){EG_CAUSE_PDB_HAS_NO_LINES});
  return frame;
}

static void write_frames(EgSymbolizer *base, EgBuilder *builder, const GArray *addresses) {
  const PdbSymbolizer *self = (PdbSymbolizer *)base;
  EgModule module = {base->key.file.path, base->key.file.build_id,
                     .debug_file = self->is_resolved ? eg_pdb_get_path(self->pdb) : NULL};
  EgFrameWriter writer = eg_frame_writer_begin(builder, &module, EG_CODE_NATIVE);
  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *entry = &g_array_index(addresses, EgResolvedAddress, i);
    if (self->is_resolved)
      eg_frame_writer_write_resolved(&writer, entry, make_concrete_frame(&writer, entry));
    else
      eg_frame_writer_write_unresolved(
          &writer, entry,
          eg_frame_writer_add_diagnostic(&writer, base->lookup_error.kind, base->lookup_error.cause));
  }
}

static void free_symbolizer(EgSymbolizer *base) {
  g_clear_pointer(&((PdbSymbolizer *)base)->pdb, eg_pdb_free);
  g_free(base);
}

EgSymbolizer *eg_pdb_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key) {
  static const EgSymbolizerClass class = {
      .resolve = resolve_addresses, .write_frames = write_frames, .free = free_symbolizer};
  PdbSymbolizer *self = g_new(PdbSymbolizer, 1);
  *self = (PdbSymbolizer){{&class, *key}};
  self->pdb = eg_pdb_locate(search, &key->file, key->pdb_path, &self->base.lookup_error);
  return &self->base;
}
