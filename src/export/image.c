#include "export/image.h"

#include "describe/node-description.h"
#include "describe/view-text.h"

#include <glib/gi18n.h>
#include <pango/pangocairo.h>

constexpr int MARGIN = 10;
static constexpr char FONT[] = "sans-serif 12px";

typedef struct {
  EgShapeFunc draw;
  gpointer data;
  double x;
  double y;
} Translation;

/* Counts the rows up to the last with a bar at least one pixel wide; further rows would look empty. */
static guint32 count_visible_rows(const EgFlameGraph *graph, const EgViewport *viewport) {
  guint32 node_index = graph->n_nodes - 1;
  while (node_index > 0 && eg_layout_get_bar(graph, viewport, node_index).width < 1)
    node_index--;
  return graph->nodes[node_index].depth + 1;
}

static void compute_size(EgImage *self, int max_height) {
  double row_height = eg_painter_get_row_height(self->painter);
  double width = self->options->width - 2 * MARGIN;
  double decoration_height = 2 * row_height + 4 * MARGIN;
  const EgImageOptions *options = self->options;
  double span = (double)self->graph->nodes[0].span;
  self->viewport = (EgViewport){.left = options->left * span,
                                .right = options->right ? options->right * span : span,
                                .width = width,
                                .row_height = row_height,
                                .is_icicle = options->is_icicle};
  guint32 n_visible_rows = count_visible_rows(self->graph, &self->viewport);
  guint32 n_rows = MIN(n_visible_rows, (guint32)((max_height - decoration_height) / row_height));
  self->n_omitted_rows = n_visible_rows - n_rows;
  self->viewport.height = n_rows * row_height;
  self->height = (int)(self->viewport.height + decoration_height);
}

EgImage eg_image_compute_layout(const EgExportRequest *request, int max_height) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *font_options = cairo_font_options_create();
  cairo_font_options_set_antialias(font_options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, font_options);
  cairo_font_options_destroy(font_options);
  EgImage self = {
      .graph = request->graph, .options = &request->image, .font = pango_font_description_from_string(FONT)};
  self.painter = eg_painter_new(self.graph->profile, context, self.font, self.options->theme);
  g_object_unref(context);
  compute_size(&self, max_height);
  return self;
}

void eg_image_clear(EgImage *self) {
  g_clear_pointer(&self->painter, eg_painter_free);
  g_clear_pointer(&self->font, pango_font_description_free);
}

static void draw_translated(const EgShape *shape, gpointer data) {
  const Translation *translation = data;
  EgShape translated = *shape;
  translated.box.x += translation->x;
  translated.text_x += translation->x;
  translated.box.y += translation->y;
  translated.baseline += translation->y;
  translation->draw(&translated, translation->data);
}

static char *describe_matches(const EgFlameGraph *graph, const EgMatches *matches) {
  EgChange change =
      eg_compute_change(&graph->call_tree, &graph->options, matches->weight_before, matches->weight);
  return graph->options.is_diff ? eg_format_change(&graph->call_tree.scale, &change)
                                : eg_format_amount(&graph->call_tree.scale, matches->weight, matches->samples,
                                                   graph->nodes[0].total);
}

void eg_image_emit_shapes(const EgImage *self, EgShapeFunc draw, gpointer data) {
  const EgFlameGraph *graph = self->graph;
  /* The total is never normalized, since it would always read "100% → 100%". */
  EgChange total_change = eg_compute_change(&graph->call_tree, &(EgViewOptions){0},
                                            graph->nodes[0].total_before, graph->nodes[0].total);
  g_autofree char *total = graph->options.is_diff ? eg_format_change(&graph->call_tree.scale, &total_change)
                                                  : eg_node_format_total(graph, 0);
  g_autofree char *view = eg_describe_view(graph->profile, &graph->options);
  g_autoptr(GString) title = g_string_new(NULL);
  g_string_printf(title, "%s · %s · %s", self->options->title, view, total);
  if (self->options->matches) {
    g_autofree char *matches = describe_matches(graph, self->options->matches);
    g_string_append_printf(title, _(" · Matches: %s"), matches);
  }
  if (self->n_omitted_rows > 0)
    g_string_append_printf(title,
                           ngettext(" · %'u more row does not fit; SVG holds all",
                                    " · %'u more rows do not fit; SVG holds all", self->n_omitted_rows),
                           self->n_omitted_rows);
  eg_painter_emit_caption(self->painter, title->str, MARGIN, MARGIN, draw, data);
  Translation translation = {draw, data, MARGIN, self->viewport.row_height + 2 * MARGIN};
  EgScene scene = {graph, self->viewport, self->options->color_mode, self->options->matches, 1};
  eg_painter_emit_graph(self->painter, &scene, draw_translated, &translation);
  eg_painter_emit_legend(self->painter, &scene, MARGIN, translation.y + self->viewport.height + MARGIN, draw,
                         data);
}
