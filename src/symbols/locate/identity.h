#pragma once

#include "symbols/elf/elf-file.h"
#include "symbols/locate/search-context.h"

/* Decides whether a file is the one that a recording refers to. */

/* Returns whether the hexadecimal build id `actual`, which may be NULL, matches `expected`, which a recorder
 * may have truncated or padded. */
bool eg_is_same_build(const char *expected, const char *actual);

/* Returns why `file` is not the `recorded` binary, or EG_CAUSE_NONE if it is accepted. Without a recorded
 * build id, a file that `is_trusted`, because the user specified its path, is always accepted. The strings of
 * the result belong to `file` and `recorded`. */
EgCause eg_check_binary_identity(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                                 const EgElfFile *file, bool is_trusted);

/* Returns whether `recorded` was replaced during the recording by `latest`, the last file that was mapped
 * from its path. perf reads build ids from the disk when it exits, so the recorded id is then that of
 * `latest`. */
bool eg_was_replaced_during_recording(const EgRecordedFile *recorded, const EgRecordedFile *latest);
