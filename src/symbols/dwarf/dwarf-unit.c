#include "symbols/dwarf/dwarf-unit.h"

#include "symbols/dwarf/dwarf-names.h"

#include <dwarf.h>

/* A concrete or inlined function that contains some of the addresses. */
typedef struct {
  Dwarf_Die die;
  guint32 parent; /* the scope that it is inlined into, or EG_INVALID_INDEX */
  guint32 depth;
  bool is_described;
  bool is_reinlined_part;
  EgSourceFunction *function;
  EgSourceFrame call_site;
} Scope;

typedef struct {
  EgResolvedAddress *addresses;
  gsize n_addresses;
  guint32 *innermost; /* the scope of each address, or EG_INVALID_INDEX */
  GArray *scopes;
  bool is_exhaustive;
} UnitWalk;

/* Adds a scope for `die`, and returns its index, or EG_INVALID_INDEX if it contains none of the addresses. */
static guint32 add_scope(UnitWalk *walk, Dwarf_Die *die, guint32 parent) {
  guint32 scope = EG_INVALID_INDEX;
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
    if (start <= 1) /* The linker discarded this code. */
      continue;
    for (gsize i = EG_UPPER_BOUND(walk->addresses, walk->n_addresses, address, start - 1);
         i < walk->n_addresses && walk->addresses[i].address < end; i++)
      scope = walk->innermost[i] = walk->scopes->len;
  }
  if (scope != EG_INVALID_INDEX) {
    guint32 depth = parent == EG_INVALID_INDEX ? 0 : g_array_index(walk->scopes, Scope, parent).depth + 1;
    g_array_append_vals(walk->scopes, &(Scope){.die = *die, .parent = parent, .depth = depth}, 1);
  }
  return scope;
}

/* Updates `scope` for the children of `die`, and returns whether they must be visited. */
static bool visit_die(UnitWalk *walk, Dwarf_Die *die, guint32 *scope) {
  switch (dwarf_tag(die)) {
  case DW_TAG_subprogram:
    *scope = add_scope(walk, die, EG_INVALID_INDEX);
    return *scope != EG_INVALID_INDEX || walk->is_exhaustive;
  case DW_TAG_inlined_subroutine:
    if (*scope != EG_INVALID_INDEX)
      *scope = add_scope(walk, die, *scope);
    return *scope != EG_INVALID_INDEX || walk->is_exhaustive;
  case DW_TAG_namespace:
  case DW_TAG_module:
  case DW_TAG_lexical_block:
  case DW_TAG_try_block:
  case DW_TAG_catch_block:
    return true;
  default:
    return walk->is_exhaustive;
  }
}

static void walk_unit(UnitWalk *walk, Dwarf_Die *unit) {
  Dwarf *dwarf = dwarf_cu_getdwarf(unit->cu);
  g_autoptr(GArray) outer_scopes = g_array_new(false, false, sizeof(guint32));
  guint32 scope = EG_INVALID_INDEX;
  Dwarf_Die die;
  if (dwarf_child(unit, &die) != 0)
    return;
  for (;;) {
    Dwarf_Die next;
    guint32 inner = scope;
    if (visit_die(walk, &die, &inner) && dwarf_child(&die, &next) == 0) {
      g_array_append_val(outer_scopes, scope);
      scope = inner;
      die = next;
      continue;
    }
    /* After the last child, libdw points at the null entry that ends the list. Continuing from there avoids
     * requesting the parent's sibling, which would read all the children again. */
    int result = dwarf_siblingof(&die, &next);
    while (result == 1) {
      if (outer_scopes->len == 0 || !next.addr || !dwarf_die_addr_die(dwarf, (char *)next.addr + 1, &next) ||
          next.cu != unit->cu)
        return;
      scope = g_array_index(outer_scopes, guint32, outer_scopes->len - 1);
      g_array_set_size(outer_scopes, outer_scopes->len - 1);
      result = *(const char *)next.addr == 0;
    }
    if (result < 0 || (char *)next.addr <= (char *)die.addr)
      return;
    die = next;
  }
}

/* Most functions are at the top level. Nested functions and lambdas lie inside entries that do not cover
 * their code, so only a walk through every entry finds them. */
static void find_scopes(UnitWalk *walk, Dwarf_Die *unit) {
  walk_unit(walk, unit);
  for (gsize i = 0; i < walk->n_addresses && !walk->is_exhaustive; i++)
    walk->is_exhaustive = walk->innermost[i] == EG_INVALID_INDEX;
  if (walk->is_exhaustive) {
    g_array_set_size(walk->scopes, 0);
    memset(walk->innermost, 0xff, walk->n_addresses * sizeof *walk->innermost);
    walk_unit(walk, unit);
  }
}

static bool is_declared_at(Dwarf_Die *die, const EgSourceFrame *position) {
  return position->line == eg_dwarf_get_number_attribute(die, DW_AT_decl_line) &&
         position->column == eg_dwarf_get_number_attribute(die, DW_AT_decl_column);
}

/* GCC puts the call site of a re-inlined `.part` clone at the function's declaration, where no call can be.
 * In a function that a macro defines, however, everything has that position, including the parameters. */
static bool is_reinlined_part(Scope *scope) {
  Dwarf_Die parameter;
  return scope->call_site.column && is_declared_at(&scope->die, &scope->call_site) &&
         !(dwarf_child(&scope->die, &parameter) == 0 && is_declared_at(&parameter, &scope->call_site));
}

static void describe_scope(EgDwarfReader *reader, Scope *scope) {
  scope->is_described = true;
  scope->function = eg_dwarf_get_function(reader, &scope->die);
  if (scope->parent == EG_INVALID_INDEX)
    return;
  Dwarf_Attribute file;
  scope->call_site = (EgSourceFrame){
      .file = eg_dwarf_get_file_attribute(reader, dwarf_attr(&scope->die, DW_AT_call_file, &file)),
      .line = eg_dwarf_get_number_attribute(&scope->die, DW_AT_call_line),
      .column = eg_dwarf_get_number_attribute(&scope->die, DW_AT_call_column)};
  scope->is_reinlined_part = is_reinlined_part(scope);
}

static EgSourceFrame find_source_position(EgDwarfReader *reader, Dwarf_Die *unit, guint64 address) {
  Dwarf_Line *row = dwarf_getsrc_die(unit, address);
  int line = 0;
  int column = 0;
  if (!row || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0)
    return (EgSourceFrame){0};
  return (EgSourceFrame){NULL, eg_dwarf_resolve_path(reader, unit, dwarf_linesrc(row, NULL, NULL)),
                         (guint32)line, (guint32)column};
}

/* The innermost frame is at the line table's position, and each outer one at its callee's call site. */
static void set_inline_frames(EgDwarfReader *reader, GArray *scopes, guint32 innermost,
                              EgSourceFrame position, EgResolvedAddress *resolved) {
  if (innermost == EG_INVALID_INDEX && !position.line)
    return;
  resolved->n_inline_frames =
      innermost == EG_INVALID_INDEX ? 1 : g_array_index(scopes, Scope, innermost).depth + 1;
  resolved->inline_frames = g_new(EgSourceFrame, resolved->n_inline_frames);
  resolved->inline_frames[0] = position;
  for (guint32 index = innermost; index != EG_INVALID_INDEX;) {
    Scope *scope = &g_array_index(scopes, Scope, index);
    if (!scope->is_described)
      describe_scope(reader, scope);
    position.function = scope->function;
    position.is_reinlined_part = scope->is_reinlined_part;
    resolved->inline_frames[scope->depth] = position;
    position = scope->call_site;
    index = scope->parent;
  }
}

static bool is_special_file(const char *directory, const char *name) {
  g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(directory, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* Stores in `entries` the root of the DIEs of `unit`, which split DWARF keeps in a .dwo file. Returns why
 * they are unavailable, or NULL. */
static const EgCause *find_entries(EgDwarfReader *reader, Dwarf_Die *unit, Dwarf_Die *entries) {
  const char *name = eg_dwarf_get_string_attribute(
      unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
  *entries = *unit;
  if (!name)
    return NULL;
  const char *directory = eg_dwarf_get_string_attribute(unit, DW_AT_comp_dir);
  /* libdw would block when it opens a FIFO. */
  if (!is_special_file(reader->directory, name) && !(directory && is_special_file(directory, name)) &&
      dwarf_cu_info(unit->cu, NULL, NULL, NULL, entries, NULL, NULL, NULL) == 0 && entries->addr)
    return NULL;
  EgCause *cause = g_new(EgCause, 1);
  *cause = (EgCause){EG_CAUSE_SPLIT_DEBUG_FILE_MISSING, {g_string_chunk_insert(reader->strings, name)}};
  g_ptr_array_add(reader->causes, cause);
  return cause;
}

/* rustc's producer string is "clang LLVM (rustc version …)". */
static EgCompiler get_compiler(Dwarf_Die *unit) {
  const char *producer = eg_dwarf_get_string_attribute(unit, DW_AT_producer);
  if (!producer || g_str_has_prefix(producer, "GNU AS"))
    return EG_COMPILER_UNKNOWN;
  if (g_str_has_prefix(producer, "GNU "))
    return EG_COMPILER_GCC;
  return strstr(producer, "rustc")   ? EG_COMPILER_RUSTC
         : strstr(producer, "clang") ? EG_COMPILER_CLANG
                                     : EG_COMPILER_UNKNOWN;
}

void eg_dwarf_resolve_unit(EgDwarfReader *reader, Dwarf_Off offset, EgResolvedAddress *addresses,
                           gsize n_addresses) {
  Dwarf_Die unit;
  Dwarf_Die entries;
  if (!dwarf_offdie(reader->dwarf, offset, &unit))
    return;
  g_autofree guint32 *innermost = g_new(guint32, n_addresses);
  memset(innermost, 0xff, n_addresses * sizeof *innermost);
  g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(Scope));
  const EgCause *missing_reason = find_entries(reader, &unit, &entries);
  if (!missing_reason)
    find_scopes(&(UnitWalk){addresses, n_addresses, innermost, scopes, false}, &entries);
  EgCompiler compiler = get_compiler(missing_reason ? &unit : &entries);
  for (gsize i = 0; i < n_addresses; i++) {
    addresses[i].missing_reason = missing_reason;
    addresses[i].compiler = compiler;
    set_inline_frames(reader, scopes, innermost[i], find_source_position(reader, &unit, addresses[i].address),
                      &addresses[i]);
  }
}
