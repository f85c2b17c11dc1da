#pragma once

#include "base/span.h"
#include "model/profile/builder.h"

/* The address with which perf ends a chain that it could not unwind. */
constexpr guint64 EG_UNWINDING_FAILED = G_MAXUINT64;

/* A parsed line of a call chain. The builder owns the strings. */
typedef struct {
  const char *symbol; /* or NULL */
  const char *module; /* or NULL */
  guint64 address;
  guint64 offset;
  bool has_offset;
  bool is_unmapped;     /* its module is `[unknown]` */
  bool has_inline_mark; /* `(inlined)`, which replaces the module */
} EgFrameText;

/* The parsed line that follows a frame with `-F +srcline`. */
typedef struct {
  const char *file; /* or NULL */
  guint32 line;
  bool has_inline_mark;
} EgSourceLineText;

/* Parses `ADDRESS SYMBOL+OFFSET (MODULE)` in `text`, and interns the strings in `builder`. */
EgFrameText eg_script_parse_frame(EgBuilder *builder, EgSpan text);

/* Parses `FILE:LINE` in `text`, and interns the file name in `builder`. */
EgSourceLineText eg_script_parse_source_line(EgBuilder *builder, EgSpan text);

/* Returns whether `frame` is native, kernel or JIT code, according to its module and address. */
EgCodeKind eg_script_get_code_kind(const EgFrameText *frame);
