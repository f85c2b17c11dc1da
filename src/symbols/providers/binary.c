#include "symbols/providers/binary.h"

#include "base/tasks.h"
#include "symbols/dwarf/cfi.h"
#include "symbols/dwarf/debug-info.h"
#include "symbols/elf/instructions.h"
#include "symbols/elf/plt.h"
#include "symbols/locate/locator.h"

/* Each task has its own file handles, and owns the members after `task` until it is joined. */
typedef struct {
  bool is_requested;
  EgTask *task;
  EgElfFile *file;
  EgElfFile *debug_file; /* or NULL */
  EgSymbolTable *table;
} SymbolLoader;

typedef struct {
  bool is_requested;
  gsize file_size;
  EgTask *task;
  EgElfFile *file;           /* or NULL */
  EgElfFile *alt_debug_file; /* or NULL */
  EgDebugInfo *debug_info;   /* or NULL */
  EgCause error;
} DwarfLoader;

struct EgBinary {
  const EgSymbolSearchContext *search;
  const char *recorded_path;
  EgElfFile *file;
  Dwarf_CFI *eh_frame; /* or NULL */

  bool is_debug_file_requested;
  EgElfFile *debug_file;      /* or NULL */
  EgLookupError lookup_error; /* for the debug file or the alternate debug file */

  bool is_debug_frame_requested;
  EgDebugFrame *debug_frame; /* or NULL */

  SymbolLoader symbols;
  DwarfLoader dwarf;
};

EgBinary *eg_binary_new(const EgSymbolSearchContext *search, EgElfFile *file, const char *recorded_path) {
  EgElfFile *copy = eg_elf_file_copy(file);
  if (!copy) {
    eg_elf_file_free(file);
    return NULL;
  }
  EgBinary *self = g_new(EgBinary, 1);
  *self = (EgBinary){search, recorded_path, file, eg_open_eh_frame(file), .symbols.file = copy};
  return self;
}

static void join_task(EgTask **task) {
  g_clear_pointer(task, eg_task_join);
}

void eg_binary_free(EgBinary *self) {
  join_task(&self->dwarf.task);
  g_clear_pointer(&self->dwarf.debug_info, eg_debug_info_free);
  g_clear_pointer(&self->dwarf.alt_debug_file, eg_elf_file_free);
  g_clear_pointer(&self->dwarf.file, eg_elf_file_free);
  join_task(&self->symbols.task);
  g_clear_pointer(&self->symbols.table, eg_symbol_table_free);
  g_clear_pointer(&self->symbols.debug_file, eg_elf_file_free);
  eg_elf_file_free(self->symbols.file);
  g_clear_pointer(&self->debug_frame, eg_debug_frame_free);
  g_clear_pointer(&self->debug_file, eg_elf_file_free);
  g_clear_pointer(&self->eh_frame, dwarf_cfi_end);
  eg_elf_file_free(self->file);
  eg_lookup_error_clear(&self->lookup_error);
  g_free(self);
}

const EgElfFile *eg_binary_get_file(const EgBinary *self) {
  return self->file;
}

/* Returns the separate debug file, which the first call searches for, or else the binary itself. */
static const EgElfFile *get_debug_file(EgBinary *self) {
  if (!self->is_debug_file_requested && !eg_elf_file_has_section(self->file, ".debug_info"))
    self->debug_file =
        eg_locate_debug_file(self->search, self->file, self->recorded_path, &self->lookup_error);
  self->is_debug_file_requested = true;
  return self->debug_file ? self->debug_file : self->file;
}

static void load_symbols(gpointer data) {
  SymbolLoader *loader = data;
  loader->table = eg_symbol_table_new(loader->file, loader->debug_file);
}

static void request_symbols(EgBinary *self) {
  if (self->symbols.is_requested)
    return;
  self->symbols.is_requested = true;
  if (get_debug_file(self) != self->file)
    self->symbols.debug_file = eg_elf_file_copy(self->debug_file);
  self->symbols.task = eg_task_start(load_symbols, &self->symbols);
}

static void load_dwarf(gpointer data) {
  DwarfLoader *loader = data;
  loader->debug_info = eg_debug_info_new(loader->file, loader->alt_debug_file, &loader->error);
}

static void request_dwarf(EgBinary *self) {
  DwarfLoader *loader = &self->dwarf;
  loader->is_requested = true;
  const EgElfFile *file = get_debug_file(self);
  if (!eg_elf_file_has_section(file, ".debug_info"))
    return;
  if (eg_elf_file_has_section(file, ".gnu_debugaltlink") &&
      !(loader->alt_debug_file = eg_locate_alt_debug_file(self->search, file, &self->lookup_error)))
    return;
  if (!(loader->file = eg_elf_file_copy(file)))
    return;
  loader->file_size = g_bytes_get_size(file->bytes);
  loader->task = eg_task_start(load_dwarf, loader);
}

/* The linker generates PLT stubs, so no compiler's debug information or `.debug_frame` covers them. */
static bool is_in_plt(const EgBinary *self, guint64 address) {
  return eg_plt_find_stub(self->file, address, &(EgPltStub){});
}

void eg_binary_prefetch(EgBinary *self, guint64 address) {
  if (self->dwarf.is_requested || is_in_plt(self, address))
    return;
  request_dwarf(self);
  request_symbols(self);
}

EgSymbolTable *eg_binary_get_symbols(EgBinary *self) {
  request_symbols(self);
  join_task(&self->symbols.task);
  return self->symbols.table;
}

const char *eg_binary_find_got_entry_target(EgBinary *self, guint64 got_entry) {
  for (EgRelocationIterator iterator = {}; eg_relocation_iterator_read_next(&iterator, self->file);) {
    if (iterator.entry.r_offset != got_entry)
      continue;
    EgRelocation relocation = eg_relocation_iterator_get(&iterator, self->file);
    const EgSymbol *symbol =
        relocation.symbol ? NULL : eg_symbol_table_find(eg_binary_get_symbols(self), relocation.target);
    return symbol ? symbol->name : relocation.symbol;
  }
  return NULL;
}

guint64 eg_binary_find_function_start(const EgBinary *self, guint64 address) {
  return eg_find_eh_frame_function_start(self->file, self->eh_frame, address);
}

static Dwarf_CFI *get_debug_frame_cfi(EgBinary *self) {
  if (!self->is_debug_frame_requested)
    self->debug_frame = eg_debug_frame_new(get_debug_file(self));
  self->is_debug_frame_requested = true;
  return self->debug_frame ? eg_debug_frame_get_cfi(self->debug_frame) : NULL;
}

static void find_unwind_rule(EgBinary *self, guint64 address, bool use_debug_frame, EgUnwindRule *rule) {
  const EgArchitecture *architecture = self->file->architecture;
  if (eg_unwind_rule_init_from_cfi(rule, architecture, self->eh_frame, address))
    return;
  if (use_debug_frame && !is_in_plt(self, address) &&
      eg_unwind_rule_init_from_cfi(rule, architecture, get_debug_frame_cfi(self), address))
    return;
  eg_unwind_rule_init_from_code(rule, self->file, address);
}

void eg_binary_get_unwind_rule(EgBinary *self, guint64 address, bool use_debug_frame, EgUnwindRule *rule) {
  const EgArchitecture *architecture = self->file->architecture;
  *rule = (EgUnwindRule){.kind = EG_RULE_NO_BINARY};
  if (!architecture)
    return;
  find_unwind_rule(self, address, use_debug_frame, rule);
  if (architecture->precedes_frame_link && architecture->precedes_frame_link(&self->file->code, address))
    rule->lacks_frame_record = true;
  rule->is_invalid_return_address = !rule->is_signal_frame && !eg_may_follow_call(self->file, address + 1);
}

/* Returns the DWARF if it has been requested and can be loaded, or NULL. */
static EgDebugInfo *wait_for_dwarf(EgBinary *self) {
  join_task(&self->dwarf.task);
  return self->dwarf.debug_info;
}

void eg_binary_resolve(EgBinary *self, EgResolvedAddress *addresses, gsize n_addresses,
                       GCancellable *cancellable) {
  for (gsize i = 0; i < n_addresses && !self->dwarf.is_requested; i++)
    eg_binary_prefetch(self, addresses[i].address);
  if (wait_for_dwarf(self))
    eg_debug_info_resolve(self->dwarf.debug_info, addresses, n_addresses, cancellable);
}

gsize eg_binary_get_dwarf_size(const EgBinary *self) {
  return self->dwarf.file_size;
}

const char *eg_binary_get_dwarf_path(EgBinary *self) {
  return wait_for_dwarf(self) ? self->dwarf.file->path : NULL;
}

EgCause eg_binary_get_dwarf_missing_reason(EgBinary *self) {
  if (wait_for_dwarf(self))
    return (EgCause){};
  return self->dwarf.file ? self->dwarf.error : self->lookup_error.cause;
}

bool eg_binary_has_changed(const EgBinary *self) {
  return eg_elf_file_has_changed(self->file) ||
         (self->debug_file && eg_elf_file_has_changed(self->debug_file));
}
