#pragma once

#include "base/ranges.h"
#include "symbols/elf/elf-file.h"

/* The function symbols of a binary, by link-time address. Returned pointers are valid as long as the table.
 */
typedef struct EgSymbolTable EgSymbolTable;

typedef struct {
  const char *name; /* mangled */
  bool is_global;
  guint32 source_index; /* identifies the source file of a local symbol; 0 if it is unknown */
} EgSymbol;

/* Reads the `.symtab` of `debug_file`, which may be NULL, or else all symbols of `binary`. Both files must
 * outlive the result. */
EgSymbolTable *eg_symbol_table_new(const EgElfFile *binary, const EgElfFile *debug_file);
void eg_symbol_table_free(EgSymbolTable *self);

/* Returns the symbol that contains `address`, or NULL. Of several aliases, it has the highest
 * eg_get_symbol_priority(): `malloc`, not `__libc_malloc`. */
const EgSymbol *eg_symbol_table_find(const EgSymbolTable *self, guint64 address);

/* Returns the address range of the symbol that contains `address`, or NULL. */
const EgRange *eg_symbol_table_find_range(const EgSymbolTable *self, guint64 address);

/* Returns the symbol whose first instruction in `binary` jumps to `target`, or NULL unless there is exactly
 * one. Takes linear time. */
const EgSymbol *eg_symbol_table_find_jump(const EgSymbolTable *self, const EgElfFile *binary, guint64 target);

/* Returns a number that distinguishes `symbol` from other functions of its name. It is equal for a function
 * and its clones, and 0 for a global function. */
guint32 eg_symbol_table_get_scope(EgSymbolTable *self, const EgSymbol *symbol);

/* Returns the value of the symbol `name`, of any type, in `file`, or 0 if it is absent. Takes linear time. */
guint64 eg_find_symbol_address(const EgElfFile *file, const char *name);

/* Returns the rank of `name` among the aliases of an address. The highest is displayed. */
guint eg_get_symbol_priority(const char *name, bool is_global);
