#include "symbols/providers/kernel-symbolizer.h"

#include "symbols/providers/frame-writer.h"

typedef struct {
  EgSymbolizer base;
  EgKernel *kernel; /* or NULL */
} KernelSymbolizer;

static const char *find_symbol(const KernelSymbolizer *self, guint64 address) {
  const EgModuleKey *key = &self->base.key;
  if (!self->kernel)
    return key->file.path;
  return key->kind == EG_MODULE_KERNEL
             ? eg_kernel_find(self->kernel, address)
             : eg_kernel_find_in_module(self->kernel, &key->file, key->start, address);
}

static void write_frames(EgSymbolizer *base, EgBuilder *builder, const GArray *addresses) {
  const KernelSymbolizer *self = (KernelSymbolizer *)base;
  EgModule module = {base->key.file.path, base->key.file.build_id};
  if (!self->kernel)
    module.path = g_str_has_prefix(module.path, "bpf_") ? "[bpf]" : EG_KERNEL_NAME;
  EgFrameWriter writer = eg_frame_writer_begin(builder, &module, EG_CODE_KERNEL);
  EgCause missing_reason = self->kernel ? eg_kernel_get_missing_reason(self->kernel) : (EgCause){};
  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *entry = &g_array_index(addresses, EgResolvedAddress, i);
    const char *symbol = entry->recorded_name ? NULL : find_symbol(self, entry->address);
    if (!symbol) {
      eg_frame_writer_write_unresolved(
          &writer, entry,
          eg_frame_writer_add_diagnostic(&writer, EG_DIAGNOSTIC_KERNEL_SYMBOLS, missing_reason));
      continue;
    }
    EgFrame frame =
        eg_frame_writer_make_frame(&writer, eg_frame_writer_intern_symbol(&writer, symbol, module.path, 0));
    frame.symbol = symbol;
    eg_builder_set_frames(builder, entry->location, &frame, 1);
  }
}

static void free_symbolizer(EgSymbolizer *base) {
  g_free(base);
}

EgSymbolizer *eg_kernel_symbolizer_new(const EgModuleKey *key, EgKernel *kernel) {
  static const EgSymbolizerClass class = {.write_frames = write_frames, .free = free_symbolizer};
  KernelSymbolizer *self = g_new(KernelSymbolizer, 1);
  *self = (KernelSymbolizer){{&class, *key}, kernel};
  return &self->base;
}
