#include "symbols/resolve/call-site-info.h"

#include "base/cursor.h"
#include "base/id-map.h"
#include "model/inlining/call-index.h"
#include "symbols/elf/demangle.h"
#include "symbols/elf/plt.h"

/* The function that a call or a GOT entry refers to. */
typedef struct {
  const char *symbol; /* that the dynamic linker looks up; or NULL */
  guint64 address;    /* in this binary, or 0 */
  bool is_ifunc;      /* a resolver selects it at load time */
} CallTarget;

typedef struct {
  EgBuilder *builder;
  const EgElfFile *file;
  const EgSymbolTable *symbols;
  GElf_Shdr got_sections[2];
  EgIdMap got_entry_ids;
  GArray *got_targets;
  EgIdMap name_ids;
  GPtrArray *names;
} CallSiteAnalyzer;

static bool is_in_got(const CallSiteAnalyzer *self, guint64 got_entry) {
  return got_entry - self->got_sections[0].sh_addr < self->got_sections[0].sh_size ||
         got_entry - self->got_sections[1].sh_addr < self->got_sections[1].sh_size;
}

static void index_got_entries(CallSiteAnalyzer *self) {
  for (EgRelocationIterator iterator = {}; eg_relocation_iterator_read_next(&iterator, self->file);) {
    if (!is_in_got(self, iterator.entry.r_offset))
      continue;
    EgRelocation relocation = eg_relocation_iterator_get(&iterator, self->file);
    CallTarget target = {relocation.symbol, relocation.target, relocation.is_ifunc};
    eg_id_map_intern(&self->got_entry_ids, 0, relocation.address, self->got_targets->len);
    g_array_append_val(self->got_targets, target);
  }
}

/* Returns the builder's copy of `symbol`, demangled or only without suffixes. Results are cached. */
static const char *intern_name(CallSiteAnalyzer *self, const char *symbol, bool demangles) {
  guint32 id = eg_id_map_intern(&self->name_ids, (guint32)demangles, (gsize)symbol, self->names->len);
  if (id == self->names->len) {
    g_autofree char *name = demangles ? eg_demangle(symbol) : eg_strip_symbol_suffixes(symbol);
    g_ptr_array_add(self->names, (char *)eg_builder_intern_string(self->builder, name));
  }
  return self->names->pdata[id];
}

static guint32 get_range_size(const EgRange *range) {
  return range ? (guint32)MIN(range->end - range->start, G_MAXUINT32) : 0;
}

static void set_call_target(CallSiteAnalyzer *self, EgCallSiteInfo *info, CallTarget target) {
  const EgSymbol *local_symbol = target.address ? eg_symbol_table_find(self->symbols, target.address) : NULL;
  const char *symbol = local_symbol ? local_symbol->name : target.symbol;
  /* Retpolines make an indirect call by way of a direct one. */
  if (symbol &&
      (g_str_has_prefix(symbol, "__x86_indirect_thunk") || g_str_has_prefix(symbol, "__llvm_retpoline"))) {
    info->call_kind = EG_CALL_INDIRECT;
    return;
  }
  info->call_kind = target.symbol || target.is_ifunc ? EG_CALL_VIA_PLT : EG_CALL_DIRECT;
  info->target = symbol ? intern_name(self, symbol, false) : NULL;
  info->callee = symbol ? intern_name(self, symbol, true) : NULL;
  info->target_size =
      local_symbol ? get_range_size(eg_symbol_table_find_range(self->symbols, target.address)) : 0;
}

/* A GOT entry without a relocation already contains its target. */
static CallTarget read_got_entry(const CallSiteAnalyzer *self, guint64 got_entry) {
  guint32 id = eg_id_map_lookup(&self->got_entry_ids, 0, got_entry);
  if (id != EG_INVALID_INDEX)
    return g_array_index(self->got_targets, CallTarget, id);
  const guint8 *bytes = eg_elf_file_get_bytes_at_address(self->file, got_entry, 8);
  return (CallTarget){.address = bytes ? eg_load_u64(bytes, G_BYTE_ORDER != G_LITTLE_ENDIAN) : 0};
}

static bool resolve_call(CallSiteAnalyzer *self, const EgCallInstruction *call, EgCallSiteInfo *info) {
  EgPltStub stub;
  bool is_stub = call->target && !eg_symbol_table_find(self->symbols, call->target) &&
                 eg_plt_find_stub(self->file, call->target, &stub);
  guint64 got_entry = is_stub ? eg_plt_get_got_entry(self->file, &stub) : call->pointer_address;
  if (got_entry && is_in_got(self, got_entry))
    set_call_target(self, info, read_got_entry(self, got_entry));
  else if (call->target && eg_elf_file_get_bytes_at_address(self->file, call->target, 1))
    set_call_target(self, info, (CallTarget){.address = call->target, .is_ifunc = is_stub});
  return info->call_kind != EG_CALL_NONE;
}

/* A caller's address is the last byte of its call, and a sampled one is the first. */
static void describe_call(CallSiteAnalyzer *self, guint64 address, const EgRange *function,
                          EgCallSiteInfo *info) {
  const EgArchitecture *architecture = self->file->architecture;
  EgCallInstruction ending_call;
  EgCallInstruction starting_call;
  info->call_kind = EG_CALL_NONE;
  bool ends_call = architecture->decode_call_ending_at(&self->file->code, address + 1, &ending_call);
  if ((ends_call && resolve_call(self, &ending_call, info)) ||
      (architecture->decode_call_starting_at(&self->file->code, address, &starting_call) &&
       resolve_call(self, &starting_call, info)) ||
      !ends_call)
    return;
  /* rustc calls most functions through the GOT, and in a loop keeps the entry's value in a register. */
  if (info->compiler == EG_COMPILER_RUSTC && function && ending_call.target_register &&
      architecture->guess_pointer_address)
    ending_call.pointer_address = architecture->guess_pointer_address(&self->file->code, function->start,
                                                                      address, ending_call.target_register);
  info->is_target_guessed = resolve_call(self, &ending_call, info);
  if (!info->is_target_guessed)
    info->call_kind = EG_CALL_INDIRECT;
}

void eg_add_call_site_info(EgBuilder *builder, EgBinary *binary, const GArray *addresses) {
  g_autoptr(GArray) got_targets = g_array_new(false, false, sizeof(CallTarget));
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  CallSiteAnalyzer self = {builder, eg_binary_get_file(binary), eg_binary_get_symbols(binary),
                           .got_targets = got_targets, .names = names};
  eg_id_map_init(&self.got_entry_ids);
  eg_id_map_init(&self.name_ids);
  EgSection section;
  for (guint i = 0; i < G_N_ELEMENTS(self.got_sections); i++)
    if (eg_elf_file_find_section(self.file, i ? ".got.plt" : ".got", &section))
      self.got_sections[i] = section.header;
  index_got_entries(&self);

  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *resolved = &g_array_index(addresses, EgResolvedAddress, i);
    const EgSymbol *symbol = eg_symbol_table_find(self.symbols, resolved->address);
    const EgRange *function = eg_symbol_table_find_range(self.symbols, resolved->address);
    EgCallSiteInfo info = {symbol ? intern_name(&self, symbol->name, false) : NULL, get_range_size(function),
                           resolved->compiler};
    if (self.file->architecture)
      describe_call(&self, resolved->address, function, &info);
    eg_builder_set_call_site_info(builder, resolved->location, &info);
  }
  eg_id_map_clear(&self.name_ids);
  eg_id_map_clear(&self.got_entry_ids);
}
