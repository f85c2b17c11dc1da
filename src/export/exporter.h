#pragma once

#include "model/view/search.h"
#include "render/palette.h"

#include <stdio.h>

/* The table of output formats. Exporters keep no state, so they run on any thread. */

constexpr int EG_MIN_IMAGE_WIDTH = 200;
constexpr int EG_MAX_IMAGE_WIDTH = 16000;

/* How to draw a flame graph. The height follows from the graph's depth. */
typedef struct {
  int width; /* in pixels, from EG_MIN_IMAGE_WIDTH to EG_MAX_IMAGE_WIDTH */
  EgTheme theme;
  const char *title; /* printable UTF-8 */
  EgColorMode color_mode;
  bool is_icicle;
  const EgMatches *matches; /* the search result to highlight, or NULL */
  double left;              /* the range to draw, as fractions of the root's width; */
  double right;             /* up to the right edge if `right` is 0 */
} EgImageOptions;

/* The input of an exporter. All pointers are borrowed for the duration of the call. */
typedef struct {
  const EgProfile *profile;
  const EgViewOptions *view;
  const EgCallTree *calls;     /* the result of eg_build_call_tree() for `profile` and `view` */
  const EgFlameGraph *graph;   /* for `profile` and `view`; may be NULL unless the exporter `is_image` */
  const GArray *function_rows; /* the EgFunctionTotal rows that a table lists; NULL for all functions */
  EgImageOptions image;        /* read only if the exporter `is_image` */
} EgExportRequest;

/* An output format is one file that defines an EgExporter, and one row of EG_EXPORTERS. */
typedef struct {
  const char *name;
  const char *extension; /* in lower case, with its dot */
  const char *mime_type;
  bool is_image; /* it draws the flame graph, so `emberglass-cli render` accepts it */
  /* Writes `request` to `file`. Returns false and sets `error` if the output cannot be generated. An I/O
   * error is not reported: the caller tests ferror(file). */
  bool (*write)(const EgExportRequest *request, FILE *file, GError **error);
} EgExporter;

#define EG_EXPORTERS(ROW)                                                                                    \
  ROW(eg_svg_exporter)                                                                                       \
  ROW(eg_png_exporter)                                                                                       \
  ROW(eg_pdf_exporter)                                                                                       \
  ROW(eg_collapsed_exporter)                                                                                 \
  ROW(eg_csv_exporter)                                                                                       \
  ROW(eg_pprof_exporter)

#define EG_DECLARE_EXPORTER(exporter) extern const EgExporter exporter;
EG_EXPORTERS(EG_DECLARE_EXPORTER)

/* Returns the exporter whose name is `name`, or NULL. */
const EgExporter *eg_find_exporter_by_name(const char *name);

/* Returns the exporter for the extension of `filename`, ignoring case, or NULL. `filename` may be a path, a
 * base name or only an extension with its dot. */
const EgExporter *eg_find_exporter_by_filename(const char *filename);

/* Returns a request for the view that `graph` shows, drawn with `image`. It borrows from `graph` and from the
 * pointers in `image`. */
EgExportRequest eg_make_export_request(const EgFlameGraph *graph, const EgImageOptions *image);

/* Returns the output of `exporter` for `request`, or NULL with `error` set. The caller frees the result with
 * g_bytes_unref(). */
[[nodiscard]] GBytes *eg_export_to_bytes(const EgExporter *exporter, const EgExportRequest *request,
                                         GError **error);

/* Atomically creates or replaces the file at `path` with the output of `exporter` for `request`. A symbolic
 * link is followed, and an existing file keeps its permissions. Fails with EG_ERROR_USAGE if `path` is not a
 * regular file, or is the same file as one of `input_paths`, a NULL-terminated array. */
[[nodiscard]] bool eg_export_to_file(const EgExporter *exporter, const EgExportRequest *request,
                                     const char *path, const char *const *input_paths, GError **error);
