#include "symbols/elf/symbol-table.h"

#include "base/id-map.h"
#include "symbols/elf/demangle.h"
#include "symbols/elf/instructions.h"

#include <lzma.h>

static constexpr gsize MAX_MINI_DEBUG_INFO_SIZE = 256U << 20;

struct EgSymbolTable {
  GArray *symbols;
  /* Values are priority << 32 | index, so that the best alias sorts last and is found first. */
  EgRanges sized;
  EgRanges unsized; /* assembly labels, which extend to the next symbol */
  EgElfFile *mini_debug_info;
  guint32 n_sources;
  EgIdMap by_name; /* (source, hash of the name) -> the last such symbol; empty until it is needed */
};

typedef struct {
  EgSection section;
  Elf_Data *data;
  int index;
  GElf_Sym symbol;
} SymbolIterator;

static bool read_next_symbol(const EgElfFile *file, SymbolIterator *iterator) {
  while (!iterator->data || !gelf_getsym(iterator->data, iterator->index++, &iterator->symbol)) {
    if (!eg_elf_file_get_next_section(file, &iterator->section))
      return false;
    GElf_Word type = iterator->section.header.sh_type;
    iterator->data =
        type == SHT_SYMTAB || type == SHT_DYNSYM ? elf_getdata(iterator->section.section, NULL) : NULL;
    iterator->index = 0;
  }
  return true;
}

static const char *get_symbol_name(const EgElfFile *file, const SymbolIterator *iterator) {
  return elf_strptr(file->elf, iterator->section.header.sh_link, iterator->symbol.st_name);
}

guint64 eg_find_symbol_address(const EgElfFile *file, const char *name) {
  for (SymbolIterator iterator = {0}; read_next_symbol(file, &iterator);)
    if (g_strcmp0(get_symbol_name(file, &iterator), name) == 0)
      return iterator.symbol.st_value;
  return 0;
}

guint eg_get_symbol_priority(const char *name, bool is_global) {
  /* With the vdso's unprefixed aliases, the C library's functions would appear recursive. */
  if (g_str_has_prefix(name, "__vdso_"))
    return 1U << 17;
  guint underscores = (guint)MIN(strspn(name, "_"), 7);
  bool is_obsolete = strchr(name, '@') && !strstr(name, "@@");
  return (guint)is_global << 16 | (guint)!is_obsolete << 12 | (7 - underscores) << 8 |
         (255 - (guint)strnlen(name, 255));
}

/* Returns the end address of the section of `symbol`, or 0 if that is not executable. */
static guint64 get_code_section_end(const EgElfFile *file, const GElf_Sym *symbol) {
  GElf_Shdr section;
  if (!gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section) || !(section.sh_flags & SHF_EXECINSTR))
    return 0;
  return section.sh_addr + section.sh_size;
}

static void add_symbols(EgSymbolTable *self, const EgElfFile *file) {
  guint64 address_mask = eg_get_symbol_address_mask(file->header.e_machine);
  guint32 source_index = 0;
  for (SymbolIterator iterator = {0}; read_next_symbol(file, &iterator);) {
    const GElf_Sym *symbol = &iterator.symbol;
    int type = GELF_ST_TYPE(symbol->st_info);
    if (type == STT_FILE) { /* GNU ld lists hidden symbols under a file without a name. */
      const char *file_name = get_symbol_name(file, &iterator);
      source_index = file_name && *file_name ? ++self->n_sources : 0;
    }
    if (symbol->st_shndx == SHN_UNDEF || (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE))
      continue;
    bool is_sized = symbol->st_size > 0 && type != STT_NOTYPE;
    /* `.dynsym` omits local symbols, so its next symbol does not bound this one. */
    if (symbol->st_size == 0 && iterator.section.header.sh_type == SHT_DYNSYM)
      continue;
    guint64 start = symbol->st_value & address_mask;
    guint64 end = is_sized ? start + symbol->st_size : get_code_section_end(file, symbol);
    const char *name = end > start ? get_symbol_name(file, &iterator) : NULL;
    if (!name || !*name || *name == '$' || g_str_has_prefix(name, ".L"))
      continue;
    bool is_global = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
    EgSymbol entry = {name, is_global, is_global ? 0 : source_index};
    guint64 value = (guint64)eg_get_symbol_priority(name, entry.is_global) << 32 | self->symbols->len;
    eg_ranges_add(is_sized ? &self->sized : &self->unsized, start, end, value);
    g_array_append_val(self->symbols, entry);
  }
}

/* Fedora and others leave an xz-compressed symbol table in stripped binaries. */
static EgElfFile *open_mini_debug_info(const EgElfFile *binary) {
  EgSection section;
  if (!eg_elf_file_find_section(binary, ".gnu_debugdata", &section))
    return NULL;
  const guint8 *compressed =
      eg_elf_file_get_bytes_at_offset(binary, section.header.sh_offset, section.header.sh_size);
  if (!compressed)
    return NULL;
  /* Only the pages that are written become resident. */
  guint8 *image = g_malloc(MAX_MINI_DEBUG_INFO_SIZE);
  guint64 memory_limit = MAX_MINI_DEBUG_INFO_SIZE;
  size_t n_read = 0;
  size_t size = 0;
  if (lzma_stream_buffer_decode(&memory_limit, 0, NULL, compressed, &n_read, section.header.sh_size, image,
                                &size, MAX_MINI_DEBUG_INFO_SIZE) != LZMA_OK)
    size = 0;
  g_autoptr(GBytes) bytes = g_bytes_new_take(g_realloc(image, size), size);
  return eg_elf_file_new(binary->path, bytes, NULL);
}

EgSymbolTable *eg_symbol_table_new(const EgElfFile *binary, const EgElfFile *debug_file) {
  EgSymbolTable *self = g_new0(EgSymbolTable, 1);
  self->symbols = g_array_new(false, false, sizeof(EgSymbol));
  if (debug_file && eg_elf_file_has_section(debug_file, ".symtab")) {
    add_symbols(self, debug_file);
  } else {
    add_symbols(self, binary);
    if ((self->mini_debug_info = open_mini_debug_info(binary)))
      add_symbols(self, self->mini_debug_info);
  }
  eg_ranges_sort(&self->sized);
  eg_ranges_sort(&self->unsized);
  return self;
}

void eg_symbol_table_free(EgSymbolTable *self) {
  eg_id_map_clear(&self->by_name);
  g_array_unref(self->symbols);
  eg_ranges_clear(&self->sized);
  eg_ranges_clear(&self->unsized);
  g_clear_pointer(&self->mini_debug_info, eg_elf_file_free);
  g_free(self);
}

const EgRange *eg_symbol_table_find_range(const EgSymbolTable *self, guint64 address) {
  const EgRange *range = eg_ranges_find(&self->sized, address, NULL);
  if (!range && (range = eg_ranges_find(&self->unsized, address, NULL))) {
    gsize n_before = EG_UPPER_BOUND(self->sized.items, self->sized.count, start, address);
    if (n_before > 0 && self->sized.items[n_before - 1].end > range->start)
      range = NULL;
  }
  return range;
}

const EgSymbol *eg_symbol_table_find(const EgSymbolTable *self, guint64 address) {
  const EgRange *range = eg_symbol_table_find_range(self, address);
  return range ? &g_array_index(self->symbols, EgSymbol, (guint32)range->value) : NULL;
}

const EgSymbol *eg_symbol_table_find_jump(const EgSymbolTable *self, const EgElfFile *binary,
                                          guint64 target) {
  const EgSymbol *found = NULL;
  for (gsize i = 0; i < self->sized.count; i++) {
    if (eg_get_jump_target(binary, self->sized.items[i].start) != target)
      continue;
    const EgSymbol *symbol = eg_symbol_table_find(self, self->sized.items[i].start);
    if (found && found != symbol) /* The result would be ambiguous. */
      return NULL;
    found = symbol;
  }
  return found;
}

static const EgSymbol *find_by_name(EgSymbolTable *self, const char *name, guint32 source_index) {
  const EgSymbol *symbols = (const EgSymbol *)self->symbols->data;
  if (!self->by_name.slots) {
    eg_id_map_init_sized(&self->by_name, self->symbols->len);
    for (guint32 i = self->symbols->len; i-- > 0;)
      eg_id_map_intern(&self->by_name, symbols[i].source_index,
                       eg_hash_bytes(symbols[i].name, strlen(symbols[i].name)), i);
  }
  guint32 found = eg_id_map_lookup(&self->by_name, source_index, eg_hash_bytes(name, strlen(name)));
  return found != EG_INVALID_INDEX && g_str_equal(symbols[found].name, name) ? &symbols[found] : NULL;
}

guint32 eg_symbol_table_get_scope(EgSymbolTable *self, const EgSymbol *symbol) {
  /* With LTO there are no source files; GCC numbers the static functions that share a name instead. */
  const char *lto_suffix = strstr(symbol->name, ".lto_priv.");
  if (lto_suffix)
    return G_MAXUINT32 - (guint32)g_ascii_strtoull(lto_suffix + strlen(".lto_priv."), NULL, 10);
  if (symbol->is_global)
    return 0;
  /* MiniDebugInfo lists no source files, but two symbols of one name are still two functions. */
  if (!symbol->source_index && find_by_name(self, symbol->name, 0) != symbol)
    return self->n_sources + 1 + (guint32)(symbol - (const EgSymbol *)self->symbols->data);
  /* A clone is local even if its original is not. */
  g_autofree char *original = eg_strip_symbol_suffixes(symbol->name);
  bool is_clone_of_global = !g_str_equal(original, symbol->name) &&
                            !find_by_name(self, original, symbol->source_index) &&
                            find_by_name(self, original, 0);
  return is_clone_of_global ? 0 : symbol->source_index;
}
