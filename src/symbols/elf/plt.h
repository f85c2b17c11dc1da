#pragma once

#include "symbols/elf/elf-file.h"

/* The procedure linkage table (PLT) and the global offset table (GOT). PLT stubs have no symbols, no debug
 * information and, from lld and mold, no CFI. Addresses are link-time addresses. */

/* Returns whether `address` is in a PLT section of `binary`, and stores its entry in `stub`. */
bool eg_plt_find_stub(const EgElfFile *binary, guint64 address, EgPltStub *stub);

/* Returns the address of the GOT entry through which `stub` jumps, or 0 if it is unknown. */
guint64 eg_plt_get_got_entry(const EgElfFile *binary, const EgPltStub *stub);

/* A relocation that the dynamic linker applies. */
typedef struct {
  guint64 address;    /* of the word that it sets */
  const char *symbol; /* valid as long as the file; NULL if it refers to none */
  guint64 target;     /* the address of `symbol`, or 0 if that is undefined; without a symbol, the addend */
  bool is_ifunc;      /* `target` is a resolver, which selects the function at load time */
} EgRelocation;

/* Iterates over the relocations of `.rela.plt`, then of `.rela.dyn`. Initialize it with zeros. */
typedef struct {
  guint next_section_index;
  EgSection section;
  Elf_Data *data;
  int next_index;
  GElf_Rela entry; /* the current relocation */
} EgRelocationIterator;

/* Advances `self` to the next relocation of `binary`. Returns false after the last. */
bool eg_relocation_iterator_read_next(EgRelocationIterator *self, const EgElfFile *binary);

/* Returns the current relocation of `self`, with its symbol looked up in `binary`. */
EgRelocation eg_relocation_iterator_get(const EgRelocationIterator *self, const EgElfFile *binary);
