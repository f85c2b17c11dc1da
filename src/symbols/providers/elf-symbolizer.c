#include "symbols/providers/elf-symbolizer.h"

#include "symbols/providers/elf-frames.h"

/* The address of a file offset that no segment contains. */
static constexpr guint64 INVALID_ADDRESS = G_MAXUINT64;

typedef struct {
  EgSymbolizer base;
  const EgSymbolSearchContext *search;
  EgBinary *binary; /* or NULL */
  guint64 bias;
  guint64 build_hash; /* see EgModule */
} ElfSymbolizer;

static guint64 get_address(EgSymbolizer *base, guint64 offset) {
  const ElfSymbolizer *self = (ElfSymbolizer *)base;
  if (!self->binary || base->key.kind == EG_MODULE_KERNEL || base->key.addressing != EG_BY_FILE_OFFSET)
    return offset + self->bias;
  guint64 address;
  return eg_elf_file_convert_offset_to_address(eg_binary_get_file(self->binary), offset, &address)
             ? address
             : INVALID_ADDRESS;
}

static EgBinary *get_binary(EgSymbolizer *base) {
  return ((ElfSymbolizer *)base)->binary;
}

static void prefetch_address(EgSymbolizer *base, guint64 address) {
  if (get_binary(base))
    eg_binary_prefetch(get_binary(base), address);
}

static void get_unwind_rule(EgSymbolizer *base, guint64 address, bool use_debug_frame, EgUnwindRule *rule) {
  if (get_binary(base))
    eg_binary_get_unwind_rule(get_binary(base), address, use_debug_frame, rule);
}

static void resolve_addresses(EgSymbolizer *base, GArray *addresses, GCancellable *cancellable) {
  ElfSymbolizer *self = (ElfSymbolizer *)base;
  if (!self->binary)
    return;
  eg_binary_resolve(self->binary, (EgResolvedAddress *)addresses->data, addresses->len, cancellable);
  if (eg_binary_has_changed(self->binary))
    eg_symbolizer_reject_file(base, EG_DIAGNOSTIC_BINARY_UNREADABLE,
                              (EgCause){EG_CAUSE_MODIFIED_DURING_LOAD});
  else if (self->search->finds_tail_callers && !base->key.file.build_id)
    self->build_hash = eg_elf_file_hash_build(eg_binary_get_file(self->binary));
}

/* Returns the diagnostic of an address for which there is no usable binary, or EG_INVALID_INDEX. */
static guint32 add_lookup_diagnostic(const EgSymbolizer *base, const EgFrameWriter *writer,
                                     const EgResolvedAddress *unresolved) {
  EgCause cause = base->lookup_error.cause;
  if (!unresolved->recorded_name)
    return eg_frame_writer_add_diagnostic(writer, base->lookup_error.kind, cause);
  /* The recording supplies the name, so only the lines and the inlined functions are missing. */
  if (base->key.kind == EG_MODULE_VDSO)
    return EG_INVALID_INDEX;
  return eg_frame_writer_add_diagnostic(writer, EG_DIAGNOSTIC_NO_DEBUG_INFO,
                                        cause.code != EG_CAUSE_NONE ? cause
                                                                    : (EgCause){EG_CAUSE_BINARY_NOT_FOUND});
}

static void write_frames(EgSymbolizer *base, EgBuilder *builder, const GArray *addresses) {
  EgBinary *binary = eg_symbolizer_get_binary(base);
  bool is_dwarf_pending = binary && eg_profile_is_partial(eg_builder_peek_profile(builder)) &&
                          eg_binary_get_dwarf_size(binary) > 0;
  EgModule module = {base->key.file.path, base->key.file.build_id,
                     .build_hash = ((ElfSymbolizer *)base)->build_hash};
  if (binary) {
    module.binary = eg_binary_get_file(binary)->path;
    module.debug_file = is_dwarf_pending ? NULL : eg_binary_get_dwarf_path(binary);
    module.binary_stamp = eg_elf_file_get_stamp(eg_binary_get_file(binary));
  }
  EgFrameWriter writer = eg_frame_writer_begin(
      builder, &module, base->key.kind == EG_MODULE_KERNEL ? EG_CODE_KERNEL : EG_CODE_NATIVE);
  if (binary) {
    eg_write_elf_frames(&writer, binary, base->key.kind, is_dwarf_pending, addresses);
    return;
  }
  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *unresolved = &g_array_index(addresses, EgResolvedAddress, i);
    eg_frame_writer_write_unresolved(&writer, unresolved, add_lookup_diagnostic(base, &writer, unresolved));
  }
}

static void free_symbolizer(EgSymbolizer *base) {
  g_clear_pointer(&((ElfSymbolizer *)base)->binary, eg_binary_free);
  g_free(base);
}

EgSymbolizer *eg_elf_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key,
                                    EgBinary *binary, guint64 bias) {
  static const EgSymbolizerClass class = {
      .get_address = get_address,
      .prefetch = prefetch_address,
      .get_unwind_rule = get_unwind_rule,
      .get_binary = get_binary,
      .resolve = resolve_addresses,
      .write_frames = write_frames,
      .free = free_symbolizer,
  };
  ElfSymbolizer *self = g_new(ElfSymbolizer, 1);
  *self = (ElfSymbolizer){{&class, *key}, search, binary, bias};
  return &self->base;
}
