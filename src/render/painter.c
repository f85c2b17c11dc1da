#include "render/painter.h"

#include "describe/node-description.h"

#include <math.h>
#include <pango/pangocairo.h>

constexpr int TEXT_INSET = 5;
constexpr int ROW_PADDING = 5;
constexpr int CORNER_RADIUS = 3;
constexpr int MIN_WIDTH_FOR_SPACING = 3;
constexpr int MIN_WIDTH_FOR_OUTLINE = 5;
constexpr int MIN_WIDTH_FOR_CORNERS = 24;
constexpr int SWATCH_WIDTH = 22;

struct EgPainter {
  EgProfile *profile;
  EgTheme theme;
  guint style_mask;
  EgLabeler *labeler;
  float *color_positions; /* for each function; 0 until first use */
};

typedef struct {
  EgPainter *painter;
  const EgScene *scene;
  EgShapeFunc draw;
  gpointer data;
} DrawPass;

EgPainter *eg_painter_new(EgProfile *profile, PangoContext *context, const PangoFontDescription *font,
                          EgTheme theme) {
  EgPainter *self = g_new(EgPainter, 1);
  *self = (EgPainter){eg_profile_ref(profile), theme, eg_get_frame_style_mask(profile),
                      eg_labeler_new(profile, context, font), g_new0(float, profile->n_functions + 1)};
  return self;
}

void eg_painter_free(EgPainter *self) {
  eg_labeler_free(self->labeler);
  eg_profile_unref(self->profile);
  g_free(self->color_positions);
  g_free(self);
}

double eg_painter_get_row_height(const EgPainter *self) {
  return ceil(eg_labeler_get_line_height(self->labeler)) + ROW_PADDING;
}

static double snap_to_pixel(double value, double scale) {
  return round(value * scale) / scale;
}

static double get_hairline_width(double scale) {
  return MAX(floor(scale), 1) / scale;
}

cairo_rectangle_t eg_bar_get_box(const EgBar *bar, double scale) {
  double x = snap_to_pixel(bar->x, scale);
  double y = snap_to_pixel(bar->y, scale) + get_hairline_width(scale);
  double width = snap_to_pixel(bar->x + bar->width, scale) - x;
  if (!bar->is_subpixel_run && width >= MIN_WIDTH_FOR_SPACING)
    width -= get_hairline_width(scale);
  return (cairo_rectangle_t){x, y, MAX(width, 1 / scale), snap_to_pixel(bar->y + bar->height, scale) - y};
}

static EgFillSpec get_fill_spec(EgPainter *self, const EgScene *scene, guint32 node_index) {
  const EgFrame *frame = eg_flame_graph_get_frame(scene->graph, node_index);
  EgFillSpec fill_spec = eg_make_plain_fill(eg_get_frame_style(self->profile, self->style_mask, frame));
  if (scene->graph->options.is_diff) {
    EgChange change = eg_node_get_change(scene->graph, node_index);
    return (EgFillSpec){fill_spec.style, EG_COLOR_BY_CHANGE, eg_change_get_strength(&change)};
  }
  if (!frame || scene->color_mode == EG_COLOR_BY_STATUS)
    return fill_spec;
  if (scene->color_mode == EG_COLOR_BY_MODULE && self->profile->n_modules > 0)
    return frame->module == EG_INVALID_INDEX ? fill_spec
                                             : (EgFillSpec){fill_spec.style, EG_COLOR_BY_MODULE,
                                                            eg_get_module_color_position(frame->module)};
  float *color_position = &self->color_positions[frame->function];
  if (*color_position == 0)
    *color_position = (float)eg_get_name_color_position(eg_frame_get_function(self->profile, frame)->name);
  return (EgFillSpec){fill_spec.style, EG_COLOR_BY_FUNCTION, *color_position};
}

static double compute_baseline(const EgPainter *self, double y, double height) {
  return y + (height - eg_labeler_get_line_height(self->labeler)) / 2 + eg_labeler_get_ascent(self->labeler);
}

static bool bar_has_match(const EgMatches *matches, const EgBar *bar) {
  return memchr(matches->is_match + bar->node, true, bar->n_nodes) != NULL;
}

static void emit_bar(const EgBar *bar, gpointer data) {
  const DrawPass *pass = data;
  EgPainter *self = pass->painter;
  const EgScene *scene = pass->scene;
  EgShape shape = {.node = bar->is_subpixel_run ? EG_INVALID_INDEX : bar->node,
                   .box = eg_bar_get_box(bar, scene->scale),
                   .colors = eg_get_bar_colors(self->theme, get_fill_spec(self, scene, bar->node))};
  bool is_match = scene->matches && bar_has_match(scene->matches, bar);
  if (scene->matches)
    shape.colors = eg_get_search_colors(self->theme, shape.colors, is_match);
  bool is_narrow = bar->is_subpixel_run || shape.box.width < MIN_WIDTH_FOR_OUTLINE;
  /* A subpixel run is drawn wider than its weight, so its colour is faded to compensate. */
  if (bar->is_subpixel_run && !shape.colors.has_outline && !is_match)
    shape.colors.fill = eg_color_blend(shape.colors.fill, eg_theme_get_background(self->theme), 0.4);
  else if (is_narrow && shape.colors.has_outline)
    shape.colors.fill =
        eg_color_blend(shape.colors.fill, shape.colors.outline, bar->is_subpixel_run ? 0.25 : 0.6);

  if (!is_narrow) {
    shape.outline_width = shape.colors.has_outline ? get_hairline_width(scene->scale) : 0;
    shape.radius = shape.box.width >= MIN_WIDTH_FOR_CORNERS ? CORNER_RADIUS : 0;
    shape.text_x = MAX(shape.box.x, 0) + TEXT_INSET;
    shape.baseline = snap_to_pixel(compute_baseline(self, shape.box.y, shape.box.height), scene->scale);
    double text_end = MIN(shape.box.x + shape.box.width, scene->viewport.width) - TEXT_INSET / 2.0;
    shape.label = eg_labeler_fit_label(self->labeler, scene->graph, bar->node, text_end - shape.text_x);
  }
  pass->draw(&shape, pass->data);
}

void eg_painter_emit_graph(EgPainter *self, const EgScene *scene, EgShapeFunc draw, gpointer data) {
  eg_layout_visit_bars(scene->graph, &scene->viewport, emit_bar, &(DrawPass){self, scene, draw, data});
}

double eg_painter_emit_caption(EgPainter *self, const char *text, double x, double y, EgShapeFunc draw,
                               gpointer data) {
  double width;
  EgShape shape = {
      .node = EG_INVALID_INDEX,
      .colors.text = eg_theme_get_foreground(self->theme),
      .text_x = x,
      .baseline = round(compute_baseline(self, y, eg_painter_get_row_height(self))),
      .label = {.parts = {{eg_labeler_shape_text(self->labeler, text, &width), 0}}, .n_parts = 1}};
  draw(&shape, data);
  return ceil(width);
}

EgShape eg_make_swatch_shape(EgTheme theme, EgFillSpec fill_spec, cairo_rectangle_t box) {
  EgBarColors colors = eg_get_bar_colors(theme, fill_spec);
  return (EgShape){.node = EG_INVALID_INDEX,
                   .box = box,
                   .radius = CORNER_RADIUS,
                   .outline_width = colors.has_outline,
                   .colors = colors};
}

void eg_painter_emit_legend(EgPainter *self, const EgScene *scene, double x, double y, EgShapeFunc draw,
                            gpointer data) {
  g_autoptr(GArray) entries = eg_build_legend(scene->graph, scene->color_mode);
  g_autoptr(GArray) category_entries = eg_build_category_legend(scene->graph);
  if (scene->color_mode != EG_COLOR_BY_MODULE)
    g_array_append_vals(entries, category_entries->data, category_entries->len);
  for (guint i = 0; i < entries->len; i++) {
    const EgLegendEntry *entry = &g_array_index(entries, EgLegendEntry, i);
    cairo_rectangle_t box = {x, y + ROW_PADDING - 1, SWATCH_WIDTH,
                             eg_painter_get_row_height(self) - 2 * (ROW_PADDING - 1)};
    EgShape swatch = eg_make_swatch_shape(self->theme, entry->fill_spec, box);
    draw(&swatch, data);
    x += SWATCH_WIDTH + TEXT_INSET;
    x += eg_painter_emit_caption(self, entry->name, x, y, draw, data) + SWATCH_WIDTH;
  }
}

static void set_color(cairo_t *cairo, EgColor color) {
  cairo_set_source_rgb(cairo, color.red, color.green, color.blue);
}

static void fill_box(cairo_t *cairo, const EgShape *shape, double inset, EgColor color) {
  double left = shape->box.x + inset;
  double top = shape->box.y + inset;
  double right = shape->box.x + shape->box.width - inset;
  double bottom = shape->box.y + shape->box.height - inset;
  double radius = shape->radius - inset;
  if (radius > 0) {
    cairo_arc(cairo, right - radius, top + radius, radius, -G_PI_2, 0);
    cairo_arc(cairo, right - radius, bottom - radius, radius, 0, G_PI_2);
    cairo_arc(cairo, left + radius, bottom - radius, radius, G_PI_2, G_PI);
    cairo_arc(cairo, left + radius, top + radius, radius, G_PI, 3 * G_PI_2);
  } else {
    cairo_rectangle(cairo, left, top, right - left, bottom - top);
  }
  set_color(cairo, color);
  cairo_fill(cairo);
}

void eg_paint_shape(const EgShape *shape, gpointer cairo) {
  if (shape->outline_width > 0)
    fill_box(cairo, shape, 0, shape->colors.outline);
  if (shape->box.width > 0)
    fill_box(cairo, shape, shape->outline_width, shape->colors.fill);
  for (guint i = 0; i < shape->label.n_parts; i++) {
    set_color(cairo, i == 0 ? shape->colors.text : shape->colors.detail);
    cairo_move_to(cairo, shape->text_x + round(shape->label.parts[i].x), shape->baseline);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(shape->label.parts[i].layout, 0));
    cairo_new_path(cairo);
  }
}
