#pragma once

#include "export/exporter.h"
#include "render/painter.h"

/* What the image exporters share: the layout of a flame graph with its title and legend. */

typedef struct {
  const EgFlameGraph *graph;
  const EgImageOptions *options;
  PangoFontDescription *font;
  EgPainter *painter;
  EgViewport viewport;
  guint32 n_omitted_rows; /* rows beyond the maximum height */
  int height;             /* in pixels; the width is `options->width` */
} EgImage;

/* Returns the layout of `request->graph`, at most `max_height` pixels tall. The result borrows from
 * `request`, and the caller clears it with eg_image_clear(). */
EgImage eg_image_compute_layout(const EgExportRequest *request, int max_height);
void eg_image_clear(EgImage *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgImage, eg_image_clear)

/* Calls `draw` with `data` for each shape of the title, the graph and the legend, in image coordinates. */
void eg_image_emit_shapes(const EgImage *self, EgShapeFunc draw, gpointer data);
