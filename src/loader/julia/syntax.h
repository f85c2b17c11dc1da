#pragma once

#include "base/span.h"

#include <stdint.h>

/* Parses the lines of a report from Julia's `Profile.print`, which other text may surround. */

/* The syntactic class of a line. */
typedef enum : uint8_t {
  EG_JULIA_OTHER,
  EG_JULIA_TREE_HEADING,
  EG_JULIA_FLAT_HEADING,
  EG_JULIA_TREE_ROW,
  EG_JULIA_FLAT_ROW, /* valid only after a flat heading */
  EG_JULIA_MALFORMED_ROW,
  EG_JULIA_UNINDENTED_ROW, /* its runs of spaces were collapsed, so its depth is lost */
  EG_JULIA_TITLE,          /* of a thread or task, or the closing total, or both */
} EgJuliaLineKind;

/* A parsed line. `kind` determines which members are meaningful. */
typedef struct {
  EgJuliaLineKind kind;

  guint64 count;    /* also a title's total */
  guint64 overhead; /* self samples */
  guint64 depth;
  EgSpan file; /* empty if the row has no location */
  guint32 line;
  EgSpan function;

  EgSpan labels[2]; /* such as `Thread 2 (default)`; either can be empty */
  bool has_total;
} EgJuliaLine;

/* Parses `text`, one line without its terminator. `buffer` is scratch space. The spans of the result point
 * into `text` or `buffer`, and are valid until either changes. */
EgJuliaLine eg_julia_parse_line(EgSpan text, GString *buffer);

/* Returns whether the `length` bytes at `prefix` contain a heading or a tree row of a Julia report. */
bool eg_julia_probe(const char *prefix, gsize length);
