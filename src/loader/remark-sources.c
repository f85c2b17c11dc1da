#include "loader/remark-sources.h"

#include "base/error.h"
#include "base/files.h"
#include "base/input-decoder.h"
#include "base/limits.h"
#include "loader/common/lines.h"
#include "loader/common/remark-format.h"
#include "loader/formats.h"

#include <fts.h>
#include <glib/gi18n.h>

/* The first successful probe selects the reader. */
static const EgRemarkFormat *const formats[] = {
    &eg_gcc_json_format,    /* by its metadata */
    &eg_llvm_yaml_format,   /* by its first tag */
    &eg_truffle_log_format, /* by its lines */
    &eg_build_log_format,   /* any other text */
};

static EgInput *open_text_input(const char *path, GCancellable *cancellable, GError **error) {
  EgInput *file = eg_input_open(path, cancellable, error);
  if (!file)
    return NULL;
  EgInput *input = eg_input_add_decoders(file);
  eg_input_remove_byte_order_marks(input);
  return input;
}

static bool read_input(EgInput *input, EgRemarks *remarks, GError **error) {
  gsize length;
  const char *prefix = eg_lines_peek_prefix(input, &length, error);
  for (gsize i = 0; prefix && i < G_N_ELEMENTS(formats); i++) {
    if (!formats[i]->probe(prefix, length))
      continue;
    g_autoptr(GError) read_error = NULL;
    formats[i]->read(input, remarks, &read_error);
    if (!eg_input_check_error(input, error))
      return false;
    if (eg_input_is_truncated(input))
      return eg_set_error(error, EG_ERROR_CORRUPT, _("The file is truncated."));
    if (!read_error)
      return true;
    g_propagate_error(error, g_steal_pointer(&read_error));
    return false;
  }
  return prefix != NULL;
}

/* An interrupted build leaves truncated files, and a build directory contains unrelated ones. Such a failure
 * is recorded as the source's parse error, and the readable remarks are kept. */
static bool read_file(const char *path, bool is_in_directory, EgRemarks *remarks, const EgProgress *progress,
                      GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(EgInput) input = open_text_input(path, progress->cancellable, &failure);
  if (input && read_input(input, remarks, &failure))
    return true;
  if (is_in_directory)
    g_prefix_error(&failure, "%s: ", path);
  if (g_error_matches(failure, EG_ERROR, EG_ERROR_CORRUPT) ||
      (is_in_directory && remarks->items->len < EG_MAX_REMARKS)) {
    eg_remarks_set_parse_error(remarks, failure->message);
    return !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
  }
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_directory(const char *path, EgRemarks *remarks, const EgProgress *progress, GError **error) {
  FTS *traversal =
      fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
  bool is_ok = true;
  for (FTSENT *entry; traversal && is_ok && (entry = fts_read(traversal));) {
    if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
      fts_set(traversal, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR || g_file_test(entry->fts_path, G_FILE_TEST_IS_REGULAR))
      is_ok = read_file(entry->fts_path, true, remarks, progress, error);
  }
  if (traversal)
    fts_close(traversal);
  return is_ok;
}

static bool read_source(const char *path, EgRemarks *remarks, const EgProgress *progress, GError **error) {
  guint previous_count = remarks->items->len;
  eg_remarks_begin_source(remarks, path);
  if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? read_directory(path, remarks, progress, error)
                                              : read_file(path, false, remarks, progress, error)))
    return false;
  if (remarks->items->len > previous_count)
    return true;
  const char *parse_error =
      g_array_index(remarks->sources, EgRemarkSource, remarks->sources->len - 1).parse_error;
  if (parse_error)
    return eg_set_error(error, EG_ERROR_CORRUPT, "%s", parse_error);
  return eg_set_error(
      error, EG_ERROR_UNRECOGNIZED,
      _("It holds no remarks about inlining. Build everything again with optimisation and "
        "-fopt-info-inline-optimized-missed (GCC), -fsave-optimization-record (GCC, clang) or "
        "-Cremark=inline (rustc), and keep the compiler’s standard error."));
}

EgRemarks *eg_load_remarks(char *const *paths, const EgProgress *progress, GError **error) {
  eg_progress_report(progress, _("Reading remarks…"), -1);
  g_autoptr(EgRemarks) remarks = eg_remarks_new();
  bool is_read = true;
  eg_begin_mapped_reads();
  for (; *paths && is_read; paths++)
    if (!(is_read = read_source(*paths, remarks, progress, error)))
      g_prefix_error(error, _("The remarks in %s cannot be used. "), *paths);
  eg_end_mapped_reads();
  return is_read ? g_steal_pointer(&remarks) : NULL;
}

static bool has_remarks(EgInput *input) {
  gsize length;
  const char *prefix = eg_lines_peek_prefix(input, &length, NULL);
  for (gsize i = 0; prefix && formats[i] != &eg_build_log_format; i++)
    if (formats[i]->probe(prefix, length))
      return true;
  if (!prefix || eg_detect_format(input, NULL))
    return false;
  g_autoptr(EgRemarks) remarks = eg_remarks_new();
  eg_remarks_begin_source(remarks, "");
  read_input(input, remarks, NULL);
  return remarks->items->len > 0;
}

bool eg_is_remarks_source(const char *path) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) { /* `perf record --threads` writes a directory too. */
    g_autofree char *data_path = g_build_filename(path, "data", NULL);
    return !g_file_test(data_path, G_FILE_TEST_IS_REGULAR);
  }
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return false;
  eg_begin_mapped_reads();
  g_autoptr(EgInput) input = open_text_input(path, NULL, NULL);
  bool is_remarks = input && has_remarks(input);
  eg_end_mapped_reads();
  return is_remarks;
}
