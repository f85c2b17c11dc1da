#pragma once

#include "model/view/flame-graph.h"

#include <pango/pango.h>

/* Fits a bar's name, file:line and [inlined] tag into its width. Caches shaped text; not thread-safe. */
typedef struct EgLabeler EgLabeler;

constexpr int EG_MAX_LABEL_PARTS = 3;

/* One run of text in a label. */
typedef struct {
  PangoLayout *layout; /* owned by the labeler; valid until the next eg_labeler_fit_label() */
  double x;            /* in pixels from the start of the label */
} EgLabelPart;

/* The text of one bar. */
typedef struct {
  EgLabelPart parts[EG_MAX_LABEL_PARTS]; /* the name comes first */
  guint n_parts;
  bool is_italic;
} EgLabel;

/* Returns a labeler for the graphs of `profile`. References `profile` and `context`, and copies `font`. */
EgLabeler *eg_labeler_new(EgProfile *profile, PangoContext *context, const PangoFontDescription *font);
void eg_labeler_free(EgLabeler *self);

/* Returns the height of a line of text, in pixels. */
double eg_labeler_get_line_height(const EgLabeler *self);

/* Returns the distance from the top of a line to its baseline, in pixels. */
double eg_labeler_get_ascent(const EgLabeler *self);

/* Returns the longest label for node `node_index` of `graph` that fits in `max_width` pixels. It has no parts
 * if not even an ellipsized name fits. */
EgLabel eg_labeler_fit_label(EgLabeler *self, const EgFlameGraph *graph, guint32 node_index,
                             double max_width);

/* Returns a layout of `text` in the upright font, and sets `*width` to its width in pixels. The labeler owns
 * the result, which is valid until the next eg_labeler_fit_label(). */
PangoLayout *eg_labeler_shape_text(EgLabeler *self, const char *text, double *width);
