#pragma once

#include "model/profile/cause.h"
#include "symbols/arch/architecture.h"

#include <gelf.h>
#include <sys/stat.h>

typedef struct {
  guint64 start; /* a link-time address */
  guint64 size;
  bool may_have_header;
} EgPltSection;

/* An ELF file in memory. One thread may use it at a time, because libelf's handles are not thread-safe. */
typedef struct {
  char *path;
  GBytes *bytes;
  struct stat status; /* zeros if it is not a file on disk */
  Elf *elf;
  GElf_Ehdr header;
  char *build_id;                     /* hexadecimal, or NULL */
  const EgArchitecture *architecture; /* NULL if it is unsupported */
  EgCodeImage code;                   /* the loadable segments, by link-time address */
  GArray *plt_sections; /* EgPltSection; listed once, since every address without DWARF is tested */
} EgElfFile;

/* Maps the regular file at `path`. On failure, returns NULL and sets `cause`, unless that is NULL; the
 * strings of `cause` are never freed. The caller frees the result of each constructor with
 * eg_elf_file_free(). */
EgElfFile *eg_elf_file_new_from_path(const char *path, EgCause *cause);

/* Parses `bytes`, to which it keeps a reference. `path` is only a name. Fails as eg_elf_file_new_from_path().
 */
EgElfFile *eg_elf_file_new(const char *path, GBytes *bytes, EgCause *cause);

/* Returns a copy of the vdso of this process, or NULL if it has no 64-bit vdso. */
EgElfFile *eg_open_running_vdso(void);

/* Returns another handle on the bytes of `self`, for another thread, or NULL if they have become invalid. */
EgElfFile *eg_elf_file_copy(const EgElfFile *self);

void eg_elf_file_free(EgElfFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgElfFile, eg_elf_file_free)

/* A section, valid as long as its file. */
typedef struct {
  Elf_Scn *section;
  GElf_Shdr header;
  const char *name;
} EgSection;

/* Advances `section`, which starts as zeros, to the next one with a valid header. Returns false after the
 * last. */
bool eg_elf_file_get_next_section(const EgElfFile *self, EgSection *section);

/* Returns whether a section called `name` has contents, and stores it in `section`. `.debug_x` also matches
 * `.zdebug_x`. */
bool eg_elf_file_find_section(const EgElfFile *self, const char *name, EgSection *section);

/* Returns whether eg_elf_file_find_section() finds `name`. */
bool eg_elf_file_has_section(const EgElfFile *self, const char *name);

/* Returns the `length` bytes at the file offset `offset`, valid as long as `self`, or NULL if the file is too
 * short. */
const guint8 *eg_elf_file_get_bytes_at_offset(const EgElfFile *self, guint64 offset, guint64 length);

/* Returns the `length` bytes at the link-time `address`, valid as long as `self`, or NULL if no loadable
 * segment contains `address` or the file is too short. */
const guint8 *eg_elf_file_get_bytes_at_address(const EgElfFile *self, guint64 address, guint64 length);

/* Converts the file offset `offset` to a link-time `address`. Returns false if no loadable segment has it. */
[[nodiscard]] bool eg_elf_file_convert_offset_to_address(const EgElfFile *self, guint64 offset,
                                                         guint64 *address);

/* Returns the link-time address of the first loadable segment, or 0 if there is none. */
guint64 eg_elf_file_get_base_address(const EgElfFile *self);

/* Returns whether the inode of `self` was modified since it was opened. */
bool eg_elf_file_has_changed(const EgElfFile *self);

/* Returns a hash of the file's device, inode, size and modification time. Never 0. */
guint64 eg_elf_file_get_stamp(const EgElfFile *self);

/* Returns a hash of the machine code and the line table, which identifies a build that has no build id. Never
 * 0. */
guint64 eg_elf_file_hash_build(const EgElfFile *self);
