#include "app/source/source-gutter.h"

#include "app/widgets/widgets.h"
#include "describe/weight-text.h"

#include <math.h>

constexpr int PADDING = 6;
constexpr float OTHER_FUNCTION_ALPHA = 0.55F;

struct _EgSourceGutter {
  GtkSourceGutterRenderer parent_instance;
  const EgLineWeights *weights;
};

G_DEFINE_FINAL_TYPE(EgSourceGutter, eg_source_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

void eg_source_gutter_set_weights(EgSourceGutter *self, const EgLineWeights *weights) {
  self->weights = weights;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_cell(EgSourceGutter *self, GtkSnapshot *snapshot, const graphene_rect_t *cell,
                      guint64 weight, bool is_own) {
  if (weight == 0)
    return;
  float intensity = (float)eg_compute_fraction(weight, self->weights->max_own_weight);
  if (is_own)
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){1, 0.42F, 0.1F, 0.08F + 0.5F * intensity}, cell);

  g_autofree char *fraction =
      eg_format_percentage(eg_compute_fraction(weight, self->weights->graph->nodes[0].total));
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), fraction);
  int width;
  int height;
  pango_layout_get_pixel_size(layout, &width, &height);
  EgTheme theme = eg_get_current_theme();
  EgColor text_color = eg_theme_get_foreground(theme);
  float alpha = is_own || theme.is_high_contrast ? 1 : OTHER_FUNCTION_ALPHA;
  float x = cell->origin.x + cell->size.width - PADDING - width;
  float y = cell->origin.y + ceilf((cell->size.height - height) / 2);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(snapshot, layout,
                             &(GdkRGBA){text_color.red, text_color.green, text_color.blue, alpha});
  gtk_snapshot_restore(snapshot);
}

static void snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                          GtkSourceGutterLines *lines, guint index) {
  EgSourceGutter *self = EG_SOURCE_GUTTER(renderer);
  const EgSourceLine *line = self->weights ? eg_line_weights_find(self->weights, index + 1) : NULL;
  /* The weights of a nested function are over all its copies, and would be mistaken for the node's. */
  if (!line || (self->weights->is_for_node && !line->is_own))
    return;
#if GTK_SOURCE_CHECK_VERSION(5, 18, 0)
  double y;
  double height;
  gtk_source_gutter_lines_get_line_extent(lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                          &height);
#else
  int y;
  int height;
  gtk_source_gutter_lines_get_line_yrange(lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                          &height);
#endif
  int width = gtk_widget_get_width(GTK_WIDGET(self)) / 2;
  draw_cell(self, snapshot, &GRAPHENE_RECT_INIT(0, y, width, height), line->self, line->is_own);
  draw_cell(self, snapshot, &GRAPHENE_RECT_INIT(width, y, width, height), line->total, line->is_own);
}

static void eg_source_gutter_class_init(EgSourceGutterClass *class) {
  GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->snapshot_line = snapshot_line;
}

static void eg_source_gutter_init(EgSourceGutter *) {}
