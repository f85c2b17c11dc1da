#include "symbols/providers/elf-frames.h"

#include "model/profile/names.h"
#include "symbols/elf/demangle.h"
#include "symbols/elf/plt.h"

typedef struct {
  const EgFrameWriter *writer;
  EgBinary *binary;
  EgModuleKind kind;
  bool is_dwarf_pending;
  GHashTable *symbol_functions; /* EgSymbol -> its function's index + 1 */
  GHashTable *stub_names;       /* a PLT stub's address -> its name */
} Context;

/* Internal linkage is an L before the unqualified name: _ZL4step, _ZN5outerL4stepE. The number before a name
 * is its length. */
static bool is_external_cxx_symbol(const char *symbol) {
  if (!g_str_has_prefix(symbol, "_Z") || strstr(symbol, "_GLOBAL__N") || strstr(symbol, "$_"))
    return false;
  const char *position = symbol + 2 + strspn(symbol + 2, "ZNK");
  while (g_ascii_isdigit(*position)) {
    char *name;
    guint64 length = g_ascii_strtoull(position, &name, 10);
    position = name + strnlen(name, length);
  }
  return *position != 'L';
}

static guint32 intern_symbol(const Context *self, const EgSymbol *symbol) {
  guint32 function = GPOINTER_TO_UINT(g_hash_table_lookup(self->symbol_functions, symbol));
  if (function)
    return function - 1;
  /* An external C++ name has no scope, so that it equals the function that DWARF names in another module. */
  if (is_external_cxx_symbol(symbol->name) || eg_is_entry_point_name(symbol->name))
    function = eg_frame_writer_intern_symbol(self->writer, symbol->name, NULL, 0);
  else if (eg_is_pascal_symbol(symbol->name)) /* Only the symbol distinguishes overloads. */
    function = eg_frame_writer_intern_symbol(self->writer, symbol->name, symbol->name, 0);
  else
    function =
        eg_frame_writer_intern_symbol(self->writer, symbol->name, self->writer->path,
                                      eg_symbol_table_get_scope(eg_binary_get_symbols(self->binary), symbol));
  g_hash_table_insert(self->symbol_functions, (gpointer)symbol, GUINT_TO_POINTER(function + 1));
  return function;
}

static EgFrame make_stub_frame(const Context *self, const EgPltStub *stub) {
  char *name = g_hash_table_lookup(self->stub_names, &stub->start);
  if (!name) {
    guint64 got_entry = stub->is_header ? 0 : eg_plt_get_got_entry(eg_binary_get_file(self->binary), stub);
    const char *target = got_entry ? eg_binary_find_got_entry_target(self->binary, got_entry) : NULL;
    g_autofree char *demangled = target ? eg_demangle(target) : NULL;
    name = demangled ? g_strconcat(demangled, "@plt", NULL) : g_strdup("[plt]");
    g_hash_table_insert(self->stub_names, g_memdup2(&stub->start, sizeof stub->start), name);
  }
  EgFrame frame = eg_frame_writer_make_frame(
      self->writer, eg_frame_writer_intern_name(self->writer, name, self->writer->path, 0));
  frame.status = EG_STATUS_CALLED;
  return frame;
}

/* Renames `function` if `symbol` is its public alias: glibc defines `malloc` as `__libc_malloc`. */
static void prefer_public_name(const Context *self, guint32 function, const EgSymbol *symbol) {
  const char *dwarf_name = eg_builder_peek_profile(self->writer->builder)->functions[function].name;
  if (!symbol->is_global || dwarf_name[0] != '_' || eg_is_mangled(symbol->name))
    return;
  g_autofree char *name = eg_demangle(symbol->name);
  if (g_str_has_suffix(dwarf_name, name))
    eg_builder_set_function_name(self->writer->builder, function, name);
}

/* The vdso has only its exported symbols, and in many kernels those only jump to the implementation. */
static const EgSymbol *find_symbol(const Context *self, guint64 address) {
  const EgSymbolTable *symbols = eg_binary_get_symbols(self->binary);
  const EgSymbol *symbol = eg_symbol_table_find(symbols, address);
  guint64 start =
      !symbol && self->kind == EG_MODULE_VDSO ? eg_binary_find_function_start(self->binary, address) : 0;
  return start ? eg_symbol_table_find_jump(symbols, eg_binary_get_file(self->binary), start) : symbol;
}

/* `symbol` may be NULL, here and below. */
static guint32 intern_concrete_function(const Context *self, const EgResolvedAddress *resolved,
                                        const EgSymbol *symbol) {
  EgSourceFunction *source = resolved->n_inline_frames > 0 ? resolved->inline_frames[0].function : NULL;
  /* Free Pascal's DWARF has neither a function's position nor its enclosing function. */
  if (source && !(symbol && eg_is_pascal_symbol(symbol->name))) {
    guint32 function = eg_frame_writer_intern_source_function(self->writer, source);
    if (symbol)
      prefer_public_name(self, function, symbol);
    return function;
  }
  if (symbol)
    return intern_symbol(self, symbol);
  if (resolved->recorded_name)
    return eg_frame_writer_intern_recorded_name(self->writer, resolved->recorded_name, self->writer->path);
  /* Even without names, the unwind tables distinguish functions. */
  return eg_frame_writer_intern_unknown(self->writer,
                                        eg_binary_find_function_start(self->binary, resolved->address));
}

static bool is_startup_code(const EgSymbol *symbol) {
  static const char *const names[] = {"_start", "_init", "_fini", "frame_dummy", "__do_global_dtors_aux",
                                      NULL};
  return symbol && g_strv_contains(names, symbol->name);
}

/* Returns the outermost frame of `resolved`, without its position. */
static EgFrame make_concrete_frame(const Context *self, const EgResolvedAddress *resolved) {
  EgPltStub stub;
  if (resolved->n_inline_frames == 0 &&
      eg_plt_find_stub(eg_binary_get_file(self->binary), resolved->address, &stub))
    return make_stub_frame(self, &stub);

  const EgSymbol *symbol = find_symbol(self, resolved->address);
  EgFrame frame = eg_frame_writer_make_frame(self->writer, intern_concrete_function(self, resolved, symbol));
  frame.symbol = symbol ? symbol->name : NULL;
  /* Debug information is not expected for the kernel, the vdso or the C runtime's startup code. */
  if (resolved->n_inline_frames > 0 && !resolved->missing_reason)
    frame.status = EG_STATUS_CALLED;
  else if (self->is_dwarf_pending)
    frame.diagnostic =
        eg_frame_writer_add_diagnostic(self->writer, EG_DIAGNOSTIC_DEBUG_INFO_UNREAD, (EgCause){});
  else if (self->kind == EG_MODULE_FILE && !is_startup_code(symbol))
    frame.diagnostic = eg_frame_writer_add_diagnostic(self->writer, EG_DIAGNOSTIC_NO_DEBUG_INFO,
                                                      resolved->missing_reason
                                                          ? *resolved->missing_reason
                                                          : eg_binary_get_dwarf_missing_reason(self->binary));
  return frame;
}

void eg_write_elf_frames(const EgFrameWriter *writer, EgBinary *binary, EgModuleKind kind,
                         bool is_dwarf_pending, const GArray *addresses) {
  g_autoptr(GHashTable) symbol_functions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) stub_names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  Context self = {writer, binary, kind, is_dwarf_pending, symbol_functions, stub_names};
  for (guint i = 0; i < addresses->len; i++) {
    const EgResolvedAddress *resolved = &g_array_index(addresses, EgResolvedAddress, i);
    eg_frame_writer_write_resolved(writer, resolved, make_concrete_frame(&self, resolved));
  }
}
