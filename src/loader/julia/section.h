#pragma once

#include "loader/julia/frames.h"

/* Converts the rows of one report, or of one of its threads or tasks, to samples. */

/* One row of a section. */
typedef struct {
  guint32 frame;  /* from eg_julia_frames_intern_row() */
  guint32 parent; /* a row index, or EG_INVALID_INDEX */
  guint32 depth;
  guint32 count;          /* inclusive samples */
  guint32 overhead;       /* self samples */
  guint64 children_total; /* the sum of its children's `count` */
} EgJuliaRow;

/* One report, or one thread or task of a grouped report. */
typedef struct {
  guint32 event;
  guint32 stack; /* the stack of its thread and task labels */
  bool is_flat;
  bool has_total;
  guint64 total;
  GArray *rows; /* EgJuliaRow; parents precede their children */
} EgJuliaSection;

/* Adds the samples of `section` to `builder`. The part of its total that no row accounts for goes to a marker
 * frame. eg_julia_frames_resolve_functions() must have been called on `frames`. */
void eg_julia_section_add_samples(const EgJuliaSection *section, EgJuliaFrames *frames, EgBuilder *builder);
