#pragma once

#include "model/analysis/activity.h"
#include "render/palette.h"

#include <pango/pangocairo.h>

/* Paints the timeline. */

/* The input of eg_paint_tracks(). Pointers are borrowed, and sizes are in pixels. */
typedef struct {
  const EgActivity *activity;
  const bool *is_shown; /* for each track, whether the view has its samples */
  EgTheme theme;
  int width;
  int height;
  double from; /* the selected time range, as fractions of `width` */
  double until;
} EgTracksScene;

/* Paints one activity histogram for each track of `scene` on `cairo`, and dims the time outside the selected
 * range. */
void eg_paint_tracks(cairo_t *cairo, const EgTracksScene *scene);

/* Paints a time axis for `span` on `cairo`, `width` by `height` pixels, labelled in seconds since
 * `span.start`. Uses the font of `layout`, and overwrites its text. */
void eg_paint_ruler(cairo_t *cairo, PangoLayout *layout, EgTimeSpan span, EgTheme theme, int width,
                    int height);
