#pragma once

#include <glib.h>
#include <stdint.h>

/* Why a diagnostic arose. The comments name the arguments that a code has; describe/cause-text.h gives the
 * text. */
typedef enum : uint8_t {
  EG_CAUSE_NONE,
  EG_CAUSE_EXTERNAL_MESSAGE, /* strings[0]: the message of a library or of another program, verbatim */

  EG_CAUSE_ENCODED_DATA_TRUNCATED,
  EG_CAUSE_LAST_LINE_TRUNCATED,
  EG_CAUSE_TABLE_TRUNCATED,
  EG_CAUSE_REPORT_TOTAL_MISSING,
  EG_CAUSE_LINE_NUMBERS, /* strings[0]: the first line numbers, comma-separated; number: the line count */

  EG_CAUSE_RECORDING_UNFINISHED,
  EG_CAUSE_FEATURE_SECTIONS_MISSING,
  EG_CAUSE_ALL_DATA_FILES_MISSING,
  EG_CAUSE_DATA_FILE_MISSING,            /* number: N of `data.N` */
  EG_CAUSE_COMPRESSED_RECORDS_TRUNCATED, /* number: a file offset, for this code and the next five */
  EG_CAUSE_COMPRESSED_RECORDS_CORRUPT,
  EG_CAUSE_RECORD_TRUNCATED,
  EG_CAUSE_RECORD_CORRUPT,
  EG_CAUSE_DATA_SECTION_TRUNCATED,
  EG_CAUSE_RECORD_OVERRUNS_SECTION,

  EG_CAUSE_GUEST_CODE,
  EG_CAUSE_STACK_NOT_COPIED,
  EG_CAUSE_NO_UNWIND_INFO,
  EG_CAUSE_UNSUPPORTED_ARCHITECTURE,
  EG_CAUSE_DEFERRED_CALLCHAIN_MISSING,

  EG_CAUSE_SYSTEM_ERROR, /* number: an errno value */
  EG_CAUSE_NOT_REGULAR_FILE,
  EG_CAUSE_NOT_ELF,
  EG_CAUSE_ELF_TRUNCATED,
  EG_CAUSE_ELF_HAS_NO_CODE,

  EG_CAUSE_BINARY_NOT_FOUND,
  EG_CAUSE_RECORDED_BUILD_NOT_FOUND,
  EG_CAUSE_BUILD_ID_MISMATCH, /* strings: the file's build id or NULL, and the recorded one */
  EG_CAUSE_INODE_MISMATCH,
  EG_CAUSE_MODIFIED_AFTER_RECORDING,
  EG_CAUSE_REPLACED_DURING_RECORDING,
  EG_CAUSE_MODIFIED_DURING_LOAD,
  EG_CAUSE_MODIFIED_AFTER_LOAD,

  EG_CAUSE_DWARF_CORRUPT,
  EG_CAUSE_DEBUG_SECTION_CORRUPT, /* strings[0]: the section name */
  EG_CAUSE_DEBUG_SECTIONS_TOO_LARGE,
  EG_CAUSE_ALT_DEBUG_FILE_MISSING,   /* strings[0]: the name in .gnu_debugaltlink */
  EG_CAUSE_SPLIT_DEBUG_FILE_MISSING, /* strings[0]: the name of the .dwo file */

  EG_CAUSE_DEBUGINFOD_NO_SERVERS,
  EG_CAUSE_DEBUGINFOD_NOT_INSTALLED,
  EG_CAUSE_DEBUGINFOD_NOT_FOUND,
  EG_CAUSE_DEBUGINFOD_FAILED, /* number: an errno value */
  EG_CAUSE_DEBUGINFOD_BUILD_ID_MISMATCH,

  EG_CAUSE_KERNEL_ADDRESS_HIDDEN,
  EG_CAUSE_KALLSYMS_RESTRICTED,
  EG_CAUSE_KERNEL_NOT_RUNNING,
  EG_CAUSE_JIT_FILE_NOT_FOUND,
  EG_CAUSE_JIT_ADDRESS_NOT_LISTED,

  EG_CAUSE_PDB_ID_MISSING,
  EG_CAUSE_PDB_ID_MISMATCH, /* strings[0]: the path of the PDB */
  EG_CAUSE_PDB_CORRUPT,     /* strings[0]: the path of the PDB */
  EG_CAUSE_PDB_HAS_NO_LINES,
  EG_CAUSE_LLVM_SYMBOLIZER_NOT_INSTALLED,
  EG_CAUSE_LLVM_SYMBOLIZER_TOO_OLD,
  EG_CAUSE_LLVM_SYMBOLIZER_FAILED,

  EG_N_CAUSE_CODES,
} EgCauseCode;

/* A code and its arguments. It does not own `strings`; those that the code does not use are NULL. */
typedef struct {
  EgCauseCode code;
  const char *strings[2];
  guint64 number;
} EgCause;

/* Stores `value` in `cause`, unless that is NULL, as g_set_error() does for a GError. */
static inline void eg_set_cause(EgCause *cause, EgCause value) {
  if (cause)
    *cause = value;
}
