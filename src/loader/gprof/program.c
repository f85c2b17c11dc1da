#include "loader/gprof/program.h"

#include "base/error.h"
#include "base/text.h"
#include "describe/cause-text.h"
#include "symbols/elf/instructions.h"
#include "symbols/elf/symbol-table.h"

#include <glib/gi18n.h>

/* The histogram's end is rounded up by less than this. */
constexpr guint64 END_ROUNDING = 16;

static bool matches_code_end(const EgGmon *gmon, const EgElfFile *file) {
  guint64 end = 0;
  for (EgSection section = {0}; eg_elf_file_get_next_section(file, &section);)
    if (section.header.sh_flags & SHF_EXECINSTR)
      end = MAX(end, section.header.sh_addr + section.header.sh_size);
  return gmon->end - end < END_ROUNDING || gmon->end - eg_find_symbol_address(file, "etext") < END_ROUNDING ||
         gmon->end - eg_find_symbol_address(file, "_etext") < END_ROUNDING;
}

/* Returns the reason that `file` did not write `gmon`, or NULL if it matches. gmon.out has no build id, but
 * it records the exact address of each mcount call and the end of the code, and a code change moves one of
 * them. */
static const char *find_mismatch(const EgGmon *gmon, const EgElfFile *file) {
  if ((file->header.e_ident[EI_CLASS] == ELFCLASS64) != (gmon->word_size == 8))
    return _("its addresses have another size");
  for (guint i = 0; i < gmon->arcs->len; i++) {
    const EgGmonArc *arc = &g_array_index(gmon->arcs, EgGmonArc, i);
    if (eg_gmon_arc_is_in_program(gmon, arc) && !eg_may_follow_call(file, arc->to))
      return _("it counts no calls where the profile has them");
  }
  return matches_code_end(gmon, file) ? NULL : _("its code has another size");
}

static EgElfFile *open_requested_program(const EgGmon *gmon, const char *path, GError **error) {
  EgCause cause = {};
  g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(path, &cause);
  g_autofree char *open_error = eg_cause_describe(&cause);
  const char *mismatch = file ? find_mismatch(gmon, file) : open_error;
  if (!mismatch)
    return g_steal_pointer(&file);
  eg_set_error(error, EG_ERROR_NEEDS_BINARY, _("“%s” is not the build that wrote this profile: %s."),
               eg_path_get_basename(path), mismatch);
  return NULL;
}

static void add_if_matching(const EgGmon *gmon, const char *path, GPtrArray *matches) {
  g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(path, NULL);
  if (!file || find_mismatch(gmon, file))
    return;
  for (guint i = 0; i < matches->len; i++) {
    const EgElfFile *other = matches->pdata[i];
    if (file->build_id ? g_strcmp0(file->build_id, other->build_id) == 0
                       : g_bytes_equal(file->bytes, other->bytes))
      return;
  }
  g_ptr_array_add(matches, g_steal_pointer(&file));
}

static void add_matching_files(const EgGmon *gmon, const char *search_path, const EgProgress *progress,
                               GPtrArray *matches) {
  g_autoptr(GDir) directory = g_dir_open(search_path, 0, NULL);
  if (!directory)
    add_if_matching(gmon, search_path, matches);
  for (const char *name; directory && (name = g_dir_read_name(directory)) &&
                         !g_cancellable_is_cancelled(progress->cancellable);) {
    g_autofree char *path = g_build_filename(search_path, name, NULL);
    add_if_matching(gmon, path, matches);
  }
}

EgElfFile *eg_gmon_find_program(const EgGmon *gmon, const EgReaderContext *context, GError **error) {
  if (context->options->binary)
    return open_requested_program(gmon, context->options->binary, error);
  g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)eg_elf_file_free);
  /* Without arcs, the code size alone cannot identify the executable. */
  for (char **search_path = context->options->symbols.symbol_paths;
       gmon->arcs->len > 0 && search_path && *search_path; search_path++)
    add_matching_files(gmon, *search_path, context->progress, matches);
  if (gmon->arcs->len > 0 && context->directory)
    add_matching_files(gmon, context->directory, context->progress, matches);
  if (matches->len == 1)
    return g_ptr_array_steal_index(matches, 0);
  if (matches->len == 0)
    eg_set_error(
        error, EG_ERROR_NEEDS_BINARY,
        _("gprof’s profile holds only addresses, and the program that wrote it was not found beside it."));
  else
    eg_set_error(error, EG_ERROR_NEEDS_BINARY,
                 _("gprof’s profile holds only addresses, and both “%s” and “%s” could have written it."),
                 eg_path_get_basename(((EgElfFile *)matches->pdata[0])->path),
                 eg_path_get_basename(((EgElfFile *)matches->pdata[1])->path));
  return NULL;
}
