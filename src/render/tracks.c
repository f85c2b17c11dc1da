#include "render/tracks.h"

#include <math.h>

constexpr int COLUMN_WIDTH = 2;
constexpr int TRACK_SPACING = 3;
constexpr int MIN_TICK_DISTANCE = 80;

static void set_color(cairo_t *cairo, EgColor color, double alpha) {
  cairo_set_source_rgba(cairo, color.red, color.green, color.blue, alpha);
}

static double compute_column_level(const EgTrack *track, int x, int width) {
  int first = x * EG_ACTIVITY_BINS / width;
  int end = CLAMP((x + COLUMN_WIDTH) * EG_ACTIVITY_BINS / width, first + 1, EG_ACTIVITY_BINS);
  double sum = 0;
  for (int bin = first; bin < end; bin++)
    sum += track->bins[bin];
  return sum / (end - first);
}

/* Tracks of one kind share a scale, so that they can be compared. */
static void find_peaks(const EgTracksScene *scene, double peaks[3]) {
  for (guint i = 0; i < scene->activity->tracks->len; i++) {
    const EgTrack *track = scene->activity->tracks->pdata[i];
    for (int x = 0; x < scene->width; x += COLUMN_WIDTH)
      peaks[track->kind] = MAX(peaks[track->kind], compute_column_level(track, x, scene->width));
  }
}

static void paint_track(cairo_t *cairo, const EgTracksScene *scene, guint index, double peak) {
  const EgTrack *track = scene->activity->tracks->pdata[index];
  double row_height = (double)scene->height / scene->activity->tracks->len;
  double bottom = round((index + 1) * row_height) - 1;
  double max_height = floor(row_height) - TRACK_SPACING;
  EgColor foreground = eg_theme_get_foreground(scene->theme);
  set_color(cairo, foreground, 0.05);
  cairo_rectangle(cairo, 0, bottom - max_height, scene->width, max_height);
  cairo_fill(cairo);
  for (int x = 0; x < scene->width && peak > 0; x += COLUMN_WIDTH) {
    double height = ceil(compute_column_level(track, x, scene->width) / peak * max_height);
    cairo_rectangle(cairo, x, bottom - height, COLUMN_WIDTH, height);
  }
  if (scene->is_shown[index])
    set_color(cairo, eg_get_bar_colors(scene->theme, eg_make_plain_fill(EG_FRAME_STYLE_CALLED)).fill, 1);
  else
    set_color(cairo, foreground, 0.16);
  cairo_fill(cairo);
}

void eg_paint_tracks(cairo_t *cairo, const EgTracksScene *scene) {
  double peaks[3] = {0};
  find_peaks(scene, peaks);
  for (guint i = 0; i < scene->activity->tracks->len; i++)
    paint_track(cairo, scene, i, peaks[((const EgTrack *)scene->activity->tracks->pdata[i])->kind]);
  if (scene->from <= 0 && scene->until >= 1)
    return;
  double left = round(scene->from * scene->width);
  double right = round(MIN(scene->until, 1) * scene->width);
  set_color(cairo, eg_theme_get_background(scene->theme), 0.7);
  cairo_rectangle(cairo, 0, 0, left, scene->height);
  cairo_rectangle(cairo, right, 0, scene->width - right, scene->height);
  cairo_fill(cairo);
  set_color(cairo, eg_theme_get_foreground(scene->theme), 0.8);
  cairo_rectangle(cairo, left, 0, 1, scene->height);
  cairo_rectangle(cairo, right - 1, 0, 1, scene->height);
  cairo_fill(cairo);
}

/* Returns the smallest of 1, 2 and 5 times a power of ten that is at least `min_step`. */
static double round_step(double min_step) {
  double power = pow(10, floor(log10(min_step)));
  return min_step <= power       ? power
         : min_step <= 2 * power ? 2 * power
         : min_step <= 5 * power ? 5 * power
                                 : 10 * power;
}

void eg_paint_ruler(cairo_t *cairo, PangoLayout *layout, EgTimeSpan span, EgTheme theme, int width,
                    int height) {
  double duration = (double)(span.end - span.start);
  double step = round_step(MAX(duration * MIN_TICK_DISTANCE / MAX(width, 1), 1));
  set_color(cairo, eg_theme_get_foreground(theme), 0.65);
  for (guint tick = 0; tick * step < duration; tick++) {
    double x = round(tick * step / duration * width);
    g_autofree char *text = g_strdup_printf("%.*f s", (int)MAX(9 - floor(log10(step)), 0), tick * step / 1e9);
    int text_width;
    int text_height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &text_width, &text_height);
    cairo_rectangle(cairo, x, height - 8, 1, 8);
    cairo_fill(cairo);
    cairo_move_to(cairo, x + 4, height - text_height - 1);
    if (x + 4 + text_width <= width)
      pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
  }
}
