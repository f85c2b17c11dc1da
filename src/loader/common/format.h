#pragma once

#include "base/input.h"
#include "base/progress.h"
#include "loader/common/options.h"
#include "model/profile/builder.h"
#include "model/remarks/remarks.h"
#include "symbols/locate/search-context.h"

/* The arguments of a reader. All are borrowed for the duration of the call. */
typedef struct {
  EgInput *input;        /* decompressed; text is UTF-8 without byte-order marks */
  const char *path;      /* NULL for standard input */
  const char *directory; /* the profile's directory, or NULL */
  const EgLoadOptions *options;
  const EgProgress *progress;
  EgBuilder *builder;
  const EgRemarks *remarks; /* from --remarks, or NULL */
  EgRemarks **own_remarks;  /* if `remarks` is NULL, may receive a reference to the file's own remarks */
} EgReaderContext;

/* Returns the symbol search context for this load. It borrows the pointers of `self`. */
static inline EgSymbolSearchContext eg_reader_context_get_search_context(const EgReaderContext *self) {
  return (EgSymbolSearchContext){.options = &self->options->symbols,
                                 .progress = self->progress,
                                 .profile_directory = self->directory,
                                 .recorded_by = eg_input_get_mtime(self->input),
                                 .describes_calls = self->options->describes_calls,
                                 .finds_tail_callers = self->options->finds_tail_callers};
}

/* A profile format. Each is declared below, and listed in a table in loader/formats.c. */
typedef struct {
  const char *name;
  /* Returns whether the input has this format. `prefix` is as from eg_lines_peek_prefix(). */
  bool (*probe)(const char *prefix, gsize length);
  /* Reads the input into the builder. Returns false and sets `error` on failure. */
  bool (*read)(const EgReaderContext *context, GError **error);
} EgFormat;

extern const EgFormat eg_call_tree_format;
extern const EgFormat eg_collapsed_format;
extern const EgFormat eg_firefox_format;
extern const EgFormat eg_gprof_format;
extern const EgFormat eg_julia_format;
extern const EgFormat eg_perf_format;
extern const EgFormat eg_perf_script_format;
extern const EgFormat eg_pprof_format;
extern const EgFormat eg_speedscope_format;
extern const EgFormat eg_truffle_json_format;
extern const EgFormat eg_truffle_text_format;
extern const EgFormat eg_v8_format;
