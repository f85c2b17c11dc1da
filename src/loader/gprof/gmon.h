#pragma once

#include "base/input.h"

/* The contents of a gmon.out file. Addresses are link-time addresses. */

/* A bin of the histogram of program counters. */
typedef struct {
  guint64 start, end;             /* of the code that it covers */
  guint64 gprof_start, gprof_end; /* that range as gprof rounds it, up to two bytes lower */
  guint64 n_samples;
  guint64 nanoseconds;
} EgGmonBin;

/* The number of calls from one address range to one function. */
typedef struct {
  guint64 from; /* the return address, rounded down to a multiple of `granularity` */
  guint64 to;   /* the return address of the callee's call to mcount */
  guint64 count;
} EgGmonArc;

/* A parsed file. `word_size` and `granularity` are in bytes. */
typedef struct {
  guint word_size;
  guint granularity;
  guint64 start, end; /* of the program's code */
  GArray *bins;       /* EgGmonBin; only those with samples */
  GArray *arcs;       /* EgGmonArc */
} EgGmon;

/* Returns whether the `length` bytes at `prefix` start a gmon.out file of either byte order. */
bool eg_gmon_probe(const char *prefix, gsize length);

/* Initializes `self` and reads all of `input` into it. Fails if the file is corrupt or truncated, or a limit
 * is exceeded. The caller clears `self`, also on failure. */
[[nodiscard]] bool eg_gmon_read(EgGmon *self, EgInput *input, GError **error);
void eg_gmon_clear(EgGmon *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgGmon, eg_gmon_clear)
