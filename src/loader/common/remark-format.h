#pragma once

#include "base/input.h"
#include "model/remarks/remarks.h"

/* A format of compiler remarks. Each is declared below, and listed in the table in loader/remark-sources.c.
 */
typedef struct {
  /* Returns whether the input has this format. `prefix` is as from eg_lines_peek_prefix(). */
  bool (*probe)(const char *prefix, gsize length);
  /* Adds the remarks of `input`. Returns false and sets `error` on failure; those already added remain. */
  bool (*read)(EgInput *input, EgRemarks *remarks, GError **error);
} EgRemarkFormat;

extern const EgRemarkFormat eg_build_log_format;
extern const EgRemarkFormat eg_gcc_json_format;
extern const EgRemarkFormat eg_llvm_yaml_format;
extern const EgRemarkFormat eg_truffle_log_format;
