#pragma once

#include "model/view/search.h"
#include "render/labeler.h"
#include "render/layout.h"
#include "render/legend.h"

#include <cairo.h>

/* Converts bars to styled shapes, for any flame graph of one profile. Not thread-safe. */
typedef struct EgPainter EgPainter;

/* A bar, swatch or caption that is ready to draw. The edges of a bar are aligned to device pixels. */
typedef struct {
  guint32 node; /* EG_INVALID_INDEX for a swatch, a caption or a subpixel run */
  cairo_rectangle_t box;
  double radius;
  double outline_width; /* inside the box; 0 for none */
  EgBarColors colors;
  EgLabel label;
  double text_x;
  double baseline;
} EgShape;

/* `shape` and its layouts are valid only during the call. */
typedef void (*EgShapeFunc)(const EgShape *shape, gpointer data);

/* Returns a painter that references `profile` and `context`, and copies `font`. */
EgPainter *eg_painter_new(EgProfile *profile, PangoContext *context, const PangoFontDescription *font,
                          EgTheme theme);
void eg_painter_free(EgPainter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgPainter, eg_painter_free)

/* Returns the height of one row of bars, in viewport pixels. */
double eg_painter_get_row_height(const EgPainter *self);

/* The input of one drawing pass. Pointers are borrowed. */
typedef struct {
  const EgFlameGraph *graph;
  EgViewport viewport;
  EgColorMode color_mode;
  const EgMatches *matches; /* or NULL */
  double scale;             /* device pixels per unit of the viewport */
} EgScene;

/* Calls `draw` with `data` for the shape of each bar in the viewport of `scene`. */
void eg_painter_emit_graph(EgPainter *self, const EgScene *scene, EgShapeFunc draw, gpointer data);

/* Returns the rectangle that `bar` is drawn in, aligned to device pixels at `scale`. */
cairo_rectangle_t eg_bar_get_box(const EgBar *bar, double scale);

/* Calls `draw` with `data` for one row of `text` whose top left corner is (`x`, `y`). Returns its width. */
double eg_painter_emit_caption(EgPainter *self, const char *text, double x, double y, EgShapeFunc draw,
                               gpointer data);

/* Calls `draw` with `data` for each swatch and caption of the legend of `scene`, in one row whose top left
 * corner is (`x`, `y`). */
void eg_painter_emit_legend(EgPainter *self, const EgScene *scene, double x, double y, EgShapeFunc draw,
                            gpointer data);

/* Returns an unlabelled shape that fills `box` with the colours of `fill_spec` in `theme`. */
EgShape eg_make_swatch_shape(EgTheme theme, EgFillSpec fill_spec, cairo_rectangle_t box);

/* Paints `shape` on `cairo`, a cairo_t. It is an EgShapeFunc. */
void eg_paint_shape(const EgShape *shape, gpointer cairo);
