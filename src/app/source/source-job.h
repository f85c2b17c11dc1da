#pragma once

#include "model/analysis/line-weights.h"
#include "model/inlining/inlining.h"
#include "symbols/locate/source-lookup.h"

#include <gio/gio.h>

/* A job that locates and reads the source file of a node, and computes its line weights. It owns all its
 * members except `frame` and `older_binary`, which point into the profile. The first group is its input. */
typedef struct {
  EgFlameGraph *graph;
  guint32 node_index; /* or EG_INVALID_INDEX, for the hottest line */
  bool includes_all_copies;
  EgSourceSearchPaths search_paths;
  EgInlining *inlining; /* of `graph`; the job computes it if it is NULL */

  const EgFrame *frame; /* the line to show; NULL if there is none */
  char *path;           /* NULL if the file was not found */
  char *text;           /* NULL if it was not read */
  GError *error;        /* why a file that was found was not read */
  EgLineWeights *weights;
  const char *older_binary; /* the binary's path if the source is newer, else NULL */
  bool has_skipped_hotter;
} EgSourceJob;

/* The `run` and `clear` functions of the EgJobClass for `job`, an EgSourceJob. */
void eg_source_job_run(gpointer job, GCancellable *cancellable);
void eg_source_job_clear(gpointer job);
