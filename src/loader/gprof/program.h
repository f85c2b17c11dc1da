#pragma once

#include "loader/common/format.h"
#include "loader/gprof/gmon.h"
#include "symbols/elf/elf-file.h"

/* Opens the executable that wrote `gmon`: the --binary of `context`, or else the only matching file in its
 * symbol paths and the profile's directory. Returns NULL with EG_ERROR_NEEDS_BINARY if none matches or
 * several do. The caller frees the result with eg_elf_file_free(). */
[[nodiscard]] EgElfFile *eg_gmon_find_program(const EgGmon *gmon, const EgReaderContext *context,
                                              GError **error);

/* Returns whether the callee of `arc` is in the executable. Calls into libraries built with -pg are also
 * recorded, but cannot be symbolized. */
static inline bool eg_gmon_arc_is_in_program(const EgGmon *gmon, const EgGmonArc *arc) {
  return arc->to > gmon->start && arc->to <= gmon->end;
}
