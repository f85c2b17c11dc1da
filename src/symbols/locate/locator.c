#include "symbols/locate/locator.h"

#include "base/cursor.h"
#include "base/text.h"
#include "symbols/locate/debuginfod.h"
#include "symbols/locate/identity.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <libdeflate.h>

/* Keeps the first reason, which concerns the most likely path. `lookup_error` may be NULL. */
static void report_rejection(EgLookupError *lookup_error, EgDiagnosticKind kind, EgCause cause) {
  if (lookup_error && lookup_error->kind == EG_DIAGNOSTIC_BINARY_MISSING)
    eg_lookup_error_set(lookup_error, kind, cause);
}

/* A separate debug file has the binary's build id, but no code. */
static bool has_code(const EgElfFile *file) {
  for (EgSection section = {}; eg_elf_file_get_next_section(file, &section);)
    if ((section.header.sh_flags & SHF_EXECINSTR) && section.header.sh_type != SHT_NOBITS)
      return true;
  return file->header.e_shoff == 0;
}

/* Returns the file at `path` if it has code and does not contradict the build id of `recorded`, or NULL. */
static EgElfFile *open_candidate(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                                 const char *path, EgLookupError *lookup_error) {
  EgCause cause = {};
  g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(path, &cause);
  if (!file) {
    if (cause.code != EG_CAUSE_SYSTEM_ERROR || (cause.number != ENOENT && cause.number != ENOTDIR))
      report_rejection(lookup_error, EG_DIAGNOSTIC_BINARY_UNREADABLE, cause);
    return NULL;
  }
  cause = eg_check_binary_identity(search, recorded, file, true);
  if (cause.code != EG_CAUSE_NONE)
    report_rejection(lookup_error, EG_DIAGNOSTIC_BINARY_REBUILT, cause);
  else if (!has_code(file))
    report_rejection(lookup_error, EG_DIAGNOSTIC_BINARY_UNREADABLE, (EgCause){EG_CAUSE_ELF_HAS_NO_CODE});
  else
    return g_steal_pointer(&file);
  return NULL;
}

/* The first binary that exists decides: if it was rebuilt, a later candidate may be of any older build. */
static EgElfFile *locate_without_build_id(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                                          EgLookupError *lookup_error) {
  guint trusted_count;
  g_autoptr(GPtrArray) candidate_paths =
      eg_search_context_list_candidate_paths(search, recorded->path, &trusted_count);
  for (guint i = 0; i < candidate_paths->len; i++) {
    g_autoptr(EgElfFile) file = open_candidate(search, recorded, candidate_paths->pdata[i], lookup_error);
    if (!file)
      continue;
    EgCause cause = eg_check_binary_identity(search, recorded, file, i < trusted_count);
    if (cause.code == EG_CAUSE_NONE)
      return g_steal_pointer(&file);
    eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_BINARY_REBUILT, cause);
    break;
  }
  return NULL;
}

static EgElfFile *download_file(const EgSymbolSearchContext *search, EgDownloadKind kind,
                                const char *build_id, const char *path, EgLookupError *lookup_error) {
  if (!search->options->use_debuginfod || !build_id)
    return NULL;
  EgCause cause = {};
  g_autofree char *cached_path =
      eg_debuginfod_fetch(kind, build_id, eg_path_get_basename(path), search->progress, &cause);
  g_autoptr(EgElfFile) file = cached_path ? eg_elf_file_new_from_path(cached_path, &cause) : NULL;
  if (file && eg_is_same_build(build_id, file->build_id))
    return g_steal_pointer(&file);
  if (lookup_error->cause.code == EG_CAUSE_NONE)
    eg_lookup_error_set(lookup_error, lookup_error->kind,
                        file ? (EgCause){EG_CAUSE_DEBUGINFOD_BUILD_ID_MISMATCH} : cause);
  return NULL;
}

EgElfFile *eg_locate_binary(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                            const char *cache_entry, EgLookupError *lookup_error) {
  eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_BINARY_MISSING, (EgCause){});
  if (!recorded->build_id)
    return locate_without_build_id(search, recorded, lookup_error);

  g_autoptr(GPtrArray) candidate_paths = eg_search_context_list_candidate_paths(search, recorded->path, NULL);
  guint n_by_name = candidate_paths->len;
  eg_search_context_add_build_id_paths(search, recorded->build_id, cache_entry, candidate_paths);
  for (guint i = 0; i < candidate_paths->len; i++) {
    EgElfFile *file =
        open_candidate(search, recorded, candidate_paths->pdata[i], i < n_by_name ? lookup_error : NULL);
    if (file)
      return file;
  }
  return download_file(search, EG_DOWNLOAD_BINARY, recorded->build_id, recorded->path, lookup_error);
}

EgElfFile *eg_reopen_binary(const EgModule *module, EgCause *cause) {
  if (!module->binary_stamp) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_RECORDED_BUILD_NOT_FOUND});
    return NULL;
  }
  bool is_vdso = g_str_equal(module->binary, "[vdso]");
  g_autoptr(EgElfFile) file =
      is_vdso ? eg_open_running_vdso() : eg_elf_file_new_from_path(module->binary, cause);
  if (file ? eg_elf_file_get_stamp(file) != module->binary_stamp : is_vdso) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_MODIFIED_AFTER_LOAD});
    return NULL;
  }
  return g_steal_pointer(&file);
}

EgElfFile *eg_locate_in_candidates(GPtrArray *candidate_paths, const char *build_id, const char *section) {
  for (guint i = 0; i < candidate_paths->len; i++) {
    g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(candidate_paths->pdata[i], NULL);
    if (file && eg_is_same_build(build_id, file->build_id) && eg_elf_file_has_section(file, section))
      return g_steal_pointer(&file);
  }
  return NULL;
}

static void add_candidate_paths(const EgSymbolSearchContext *search, const char *path,
                                GPtrArray *candidate_paths) {
  g_ptr_array_extend_and_steal(candidate_paths, eg_search_context_list_candidate_paths(search, path, NULL));
}

static void add_debug_link_paths(const EgSymbolSearchContext *search, const char *binary_path,
                                 const char *link, GPtrArray *candidate_paths) {
  g_autofree char *directory = g_path_get_dirname(binary_path);
  g_autofree char *sibling_path = g_build_filename(directory, link, NULL);
  g_autofree char *subdirectory_path = g_build_filename(directory, ".debug", link, NULL);
  g_autofree char *global_path = g_build_filename("/usr/lib/debug", directory, link, NULL);
  add_candidate_paths(search, sibling_path, candidate_paths);
  add_candidate_paths(search, subdirectory_path, candidate_paths);
  add_candidate_paths(search, global_path, candidate_paths);
}

static EgElfFile *locate_by_checksum(GPtrArray *candidate_paths, guint32 checksum) {
  for (guint i = 0; i < candidate_paths->len; i++) {
    g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(candidate_paths->pdata[i], NULL);
    if (file && eg_elf_file_has_section(file, ".debug_info") &&
        libdeflate_crc32(0, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes)) == checksum)
      return g_steal_pointer(&file);
  }
  return NULL;
}

EgElfFile *eg_locate_debug_file(const EgSymbolSearchContext *search, const EgElfFile *binary,
                                const char *recorded_path, EgLookupError *lookup_error) {
  g_autoptr(GPtrArray) candidate_paths = g_ptr_array_new_with_free_func(g_free);
  eg_search_context_add_build_id_paths(search, binary->build_id, "debug", candidate_paths);
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
  g_autofree char *default_name = g_strconcat(eg_path_get_basename(recorded_path), ".debug", NULL);
  g_autofree char *absolute_path = g_canonicalize_filename(binary->path, NULL);
  add_debug_link_paths(search, absolute_path, link ? link : default_name, candidate_paths);
  if (!g_str_equal(absolute_path, recorded_path))
    add_debug_link_paths(search, recorded_path, link ? link : default_name, candidate_paths);
  if (!binary->build_id) {
    /* A symbol path may itself be the debug file, under any name; the checksum identifies it. */
    for (char **path = search->options->symbol_paths; path && *path; path++)
      g_ptr_array_add(candidate_paths, g_strdup(*path));
    return link ? locate_by_checksum(candidate_paths, checksum) : NULL;
  }

  /* The binary may have been stripped, while an unstripped copy exists elsewhere. */
  add_candidate_paths(search, recorded_path, candidate_paths);
  eg_search_context_add_build_id_paths(search, binary->build_id, "elf", candidate_paths);
  EgElfFile *file = eg_locate_in_candidates(candidate_paths, binary->build_id, ".debug_info");
  if (!file)
    file = download_file(search, EG_DOWNLOAD_DEBUG_FILE, binary->build_id, recorded_path, lookup_error);
  if (!file &&
      !eg_elf_file_has_section(binary, ".symtab")) /* A file without DWARF can still supply symbols. */
    file = eg_locate_in_candidates(candidate_paths, binary->build_id, ".symtab");
  return file;
}

EgElfFile *eg_locate_alt_debug_file(const EgSymbolSearchContext *search, const EgElfFile *debug_file,
                                    EgLookupError *lookup_error) {
  EgSection link;
  if (!eg_elf_file_find_section(debug_file, ".gnu_debugaltlink", &link))
    return NULL;
  const guint8 *bytes =
      eg_elf_file_get_bytes_at_offset(debug_file, link.header.sh_offset, link.header.sh_size);
  EgCursor cursor = bytes ? eg_make_cursor(bytes, link.header.sh_size, false) : eg_make_cursor("", 0, false);
  g_autofree char *name = eg_cursor_dup_string(&cursor);
  g_autofree char *build_id = eg_format_hex(cursor.at, MIN(eg_cursor_get_remaining(&cursor), 64));

  /* A relative `name` is relative to the real path of `debug_file`, not to a symbolic link. */
  g_autofree char *real_path = realpath(debug_file->path, NULL);
  g_autofree char *directory = g_path_get_dirname(real_path ? real_path : "/");
  g_autofree char *path = g_canonicalize_filename(name, directory);
  g_autoptr(GPtrArray) candidate_paths = eg_search_context_list_candidate_paths(search, path, NULL);
  eg_search_context_add_build_id_paths(search, build_id, "debug", candidate_paths);
  EgElfFile *file = eg_locate_in_candidates(candidate_paths, build_id, ".debug_str");
  if (!file)
    file = download_file(search, EG_DOWNLOAD_DEBUG_FILE, build_id, name, lookup_error);
  if (!file)
    eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_NO_DEBUG_INFO,
                        (EgCause){EG_CAUSE_ALT_DEBUG_FILE_MISSING, {name}});
  return file;
}
