#pragma once

#include "symbols/dwarf/resolved-address.h"

#include <elfutils/libdw.h>
#include <sys/stat.h>

/* One thread's libdw handle on a module's DWARF, with its caches. It owns the strings that it returns. */
typedef struct {
  Dwarf *dwarf;
  char *directory; /* where libdw first searches for .dwo files */
  GStringChunk *strings;
  GPtrArray *causes;     /* EgCause, for EgResolvedAddress.missing_reason */
  GHashTable *paths;     /* libdw's file name, by pointer -> full path */
  GHashTable *functions; /* DIE address -> EgSourceFunction */
  GHashTable *children;  /* DIE address -> GPtrArray of its children's addresses */
  Dwarf *alt_debug_file;
  Elf *elf_handles[2];
} EgDwarfReader;

/* Opens the file at `path`, which must still match `status`, so that libdw can find .dwo files in its
 * directory; or `image`, if `path` is NULL. `image` and `alt_debug_file`, which may be NULL, come from
 * eg_debug_image_new() and must outlive the result. Returns NULL if the DWARF is unreadable. */
EgDwarfReader *eg_dwarf_reader_new(const char *path, const struct stat *status, GBytes *image,
                                   GBytes *alt_debug_file);
void eg_dwarf_reader_free(EgDwarfReader *self);

/* Returns the normalized path of `name`, an entry of the file table of `unit`, or NULL if it is unknown. */
const char *eg_dwarf_resolve_path(EgDwarfReader *self, Dwarf_Die *unit, const char *name);

/* Returns the path that `attribute`, a DW_AT_decl_file or DW_AT_call_file, refers to, or NULL. */
const char *eg_dwarf_get_file_attribute(EgDwarfReader *self, Dwarf_Attribute *attribute);

/* These return `attribute` of `die`, of its abstract origin or of its specification; 0 or NULL if it is
 * absent.
 */
guint32 eg_dwarf_get_number_attribute(Dwarf_Die *die, guint attribute);
const char *eg_dwarf_get_string_attribute(Dwarf_Die *die, guint attribute);

/* Stores the parent of `die` in `parent`. Returns false if that is a unit or cannot be found. */
bool eg_dwarf_find_parent(EgDwarfReader *self, Dwarf_Die *die, Dwarf_Die *parent);
