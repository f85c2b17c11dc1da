#include "app/widgets/swatch.h"

#include "app/widgets/widgets.h"
#include "render/painter.h"

struct _EgSwatch {
  GtkDrawingArea parent_instance;
  EgFillSpec fill_spec;
};

G_DEFINE_FINAL_TYPE(EgSwatch, eg_swatch, GTK_TYPE_DRAWING_AREA)

static void draw_swatch(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer) {
  EgShape shape = eg_make_swatch_shape(eg_get_current_theme(), EG_SWATCH(area)->fill_spec,
                                       (cairo_rectangle_t){0, 0, width, height});
  eg_paint_shape(&shape, cairo);
}

static void eg_swatch_class_init(EgSwatchClass *class) {
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void eg_swatch_init(EgSwatch *self) {
  g_object_set(self, "content-width", 18, "content-height", 12, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw_swatch, NULL, NULL);
  eg_connect_theme_changed(self, G_CALLBACK(gtk_widget_queue_draw));
}

EgSwatch *eg_swatch_new(EgFillSpec fill_spec) {
  EgSwatch *self = g_object_new(EG_TYPE_SWATCH, NULL);
  self->fill_spec = fill_spec;
  return self;
}

void eg_swatch_set_style(EgSwatch *self, EgFrameStyle style) {
  self->fill_spec = eg_make_plain_fill(style);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
