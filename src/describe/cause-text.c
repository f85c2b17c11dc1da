#include "describe/cause-text.h"

#include <glib/gi18n.h>

/* The text of each cause that has no arguments. */
static const char *const texts[EG_N_CAUSE_CODES] = {
    [EG_CAUSE_ENCODED_DATA_TRUNCATED] = N_("its compressed or encoded data breaks off"),
    [EG_CAUSE_LAST_LINE_TRUNCATED] = N_("its last line breaks off"),
    [EG_CAUSE_TABLE_TRUNCATED] = N_("its table breaks off"),
    [EG_CAUSE_REPORT_TOTAL_MISSING] = N_("the report’s last line, its total, is missing"),
    [EG_CAUSE_RECORDING_UNFINISHED] = N_("perf was killed, or is still recording"),
    [EG_CAUSE_FEATURE_SECTIONS_MISSING] = N_("the list of build ids and event names at its end is missing"),
    [EG_CAUSE_ALL_DATA_FILES_MISSING] = N_("it belongs in a folder with the files data.0, data.1 and so on"),
    [EG_CAUSE_GUEST_CODE] = N_("a virtual machine or hypervisor was running"),
    [EG_CAUSE_STACK_NOT_COPIED] = N_("the kernel could not copy the stack, as during exec or a page fault"),
    [EG_CAUSE_NO_UNWIND_INFO] = N_("no unwind information or frame pointer leads further"),
    [EG_CAUSE_UNSUPPORTED_ARCHITECTURE] = N_("only x86-64 and AArch64 code is unwound"),
    [EG_CAUSE_DEFERRED_CALLCHAIN_MISSING] = N_("a deferred call chain was never recorded"),
    [EG_CAUSE_NOT_REGULAR_FILE] = N_("it is a folder, pipe or device, not a regular file"),
    [EG_CAUSE_NOT_ELF] = N_("it is not an ELF file, or its header is damaged"),
    [EG_CAUSE_ELF_TRUNCATED] = N_("it is cut short or damaged"),
    [EG_CAUSE_ELF_HAS_NO_CODE] = N_("it holds no code"),
    [EG_CAUSE_BINARY_NOT_FOUND] = N_("the binary was not found"),
    [EG_CAUSE_RECORDED_BUILD_NOT_FOUND] = N_("the recorded build of it was not found"),
    [EG_CAUSE_INODE_MISMATCH] =
        N_("the recording has no build id for it, and this is not the file that was mapped"),
    [EG_CAUSE_MODIFIED_AFTER_RECORDING] =
        N_("the recording has no build id for it, and the file was changed afterwards"),
    [EG_CAUSE_REPLACED_DURING_RECORDING] = N_("it was replaced during the recording"),
    [EG_CAUSE_MODIFIED_DURING_LOAD] = N_("it changed while it was being read"),
    [EG_CAUSE_MODIFIED_AFTER_LOAD] = N_("it has changed since the profile was opened"),
    [EG_CAUSE_DWARF_CORRUPT] = N_("its DWARF is damaged"),
    [EG_CAUSE_DEBUG_SECTIONS_TOO_LARGE] = N_("its debug sections do not fit in memory"),
    [EG_CAUSE_DEBUGINFOD_NO_SERVERS] = N_("DEBUGINFOD_URLS names no server to download from"),
    [EG_CAUSE_DEBUGINFOD_NOT_INSTALLED] = N_("downloading needs libdebuginfod, which is not installed"),
    [EG_CAUSE_DEBUGINFOD_NOT_FOUND] = N_("no debuginfod server has it"),
    [EG_CAUSE_DEBUGINFOD_BUILD_ID_MISMATCH] = N_("a debuginfod server sent another build"),
    [EG_CAUSE_KERNEL_ADDRESS_HIDDEN] = N_("the kernel’s address was hidden from perf"),
    [EG_CAUSE_KALLSYMS_RESTRICTED] = N_("/proc/kallsyms hides its addresses from this user"),
    [EG_CAUSE_KERNEL_NOT_RUNNING] = N_("the recorded kernel is not the one that runs here"),
    [EG_CAUSE_JIT_FILE_NOT_FOUND] = N_("not found"),
    [EG_CAUSE_JIT_ADDRESS_NOT_LISTED] = N_("it does not list this address"),
    [EG_CAUSE_PDB_ID_MISSING] = N_("the profile gives no id for it"),
    [EG_CAUSE_PDB_HAS_NO_LINES] = N_("its PDB has no lines for this code"),
    [EG_CAUSE_LLVM_SYMBOLIZER_NOT_INSTALLED] = N_("it is not installed"),
    [EG_CAUSE_LLVM_SYMBOLIZER_TOO_OLD] = N_("the one that is installed is too old"),
    [EG_CAUSE_LLVM_SYMBOLIZER_FAILED] = N_("llvm-symbolizer failed on it"),
};

char *eg_cause_describe(const EgCause *cause) {
  gulong number = cause->number;
  switch (cause->code) {
  case EG_CAUSE_NONE:
    return NULL;
  case EG_CAUSE_EXTERNAL_MESSAGE:
    return g_strdup(cause->strings[0]);
  case EG_CAUSE_LINE_NUMBERS:
    return g_strdup_printf(ngettext("line %s", "lines %s", number), cause->strings[0]);
  case EG_CAUSE_DATA_FILE_MISSING:
    return g_strdup_printf(_("its file data.%lu is missing"), number);
  case EG_CAUSE_COMPRESSED_RECORDS_TRUNCATED:
    return g_strdup_printf(_("its compressed records break off at byte %lu"), number);
  case EG_CAUSE_COMPRESSED_RECORDS_CORRUPT:
    return g_strdup_printf(_("its compressed records are damaged before byte %lu"), number);
  case EG_CAUSE_RECORD_TRUNCATED:
    return g_strdup_printf(_("it ends inside a record, at byte %lu"), number);
  case EG_CAUSE_RECORD_CORRUPT:
    return g_strdup_printf(_("it is damaged from byte %lu on"), number);
  case EG_CAUSE_DATA_SECTION_TRUNCATED:
    return g_strdup_printf(_("it breaks off after byte %lu"), number);
  case EG_CAUSE_RECORD_OVERRUNS_SECTION:
    return g_strdup_printf(_("its last record is damaged, and runs on to byte %lu"), number);
  case EG_CAUSE_SYSTEM_ERROR:
    return g_strdup(g_strerror((int)number));
  case EG_CAUSE_BUILD_ID_MISMATCH:
    return g_strdup_printf(_("the build id is %.12s, but %.12s was recorded"),
                           cause->strings[0] ? cause->strings[0] : _("missing"), cause->strings[1]);
  case EG_CAUSE_DEBUG_SECTION_CORRUPT:
    return g_strdup_printf(_("its %s section is damaged"), cause->strings[0]);
  case EG_CAUSE_ALT_DEBUG_FILE_MISSING:
    return g_strdup_printf(_("its shared debug file %s is missing"), cause->strings[0]);
  case EG_CAUSE_SPLIT_DEBUG_FILE_MISSING:
    return g_strdup_printf(_("its split debug file %s is missing or of another build"), cause->strings[0]);
  case EG_CAUSE_DEBUGINFOD_FAILED:
    return g_strdup_printf(_("the download failed: %s"), g_strerror((int)number));
  case EG_CAUSE_PDB_ID_MISMATCH:
    return g_strdup_printf(_("%s is of another build"), cause->strings[0]);
  case EG_CAUSE_PDB_CORRUPT:
    return g_strdup_printf(_("%s is damaged, or no native PDB"), cause->strings[0]);
  default:
    return g_strdup(_(texts[cause->code]));
  }
}
