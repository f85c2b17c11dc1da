#include "app/widgets/legend-bar.h"

#include "app/widgets/swatch.h"
#include "app/widgets/widgets.h"

struct _EgLegendBar {
  GtkWidget parent_instance;
  GtkWidget *row;
  GtkWidget *button;
  GtkWidget *column; /* in the button's popover */
};

G_DEFINE_FINAL_TYPE(EgLegendBar, eg_legend_bar, GTK_TYPE_WIDGET)

static void fill_box(GtkWidget *box, const GArray *entries, bool has_swatches) {
  eg_box_remove_all(GTK_BOX(box));
  for (guint i = 0; i < entries->len; i++) {
    const EgLegendEntry *entry = &g_array_index(entries, EgLegendEntry, i);
    GtkBox *item = g_object_new(GTK_TYPE_BOX, "spacing", 5, NULL);
    GtkLabel *name = eg_label_new(entry->name, PANGO_ELLIPSIZE_MIDDLE,
                                  eg_frame_style_is_inlined(entry->fill_spec.style) ? "inlined" : NULL);
    gtk_label_set_max_width_chars(name, 28);
    if (has_swatches)
      gtk_box_append(item, GTK_WIDGET(eg_swatch_new(entry->fill_spec)));
    gtk_box_append(item, GTK_WIDGET(name));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(item));
  }
}

void eg_legend_bar_set_entries(EgLegendBar *self, const char *title, const GArray *entries,
                               bool has_swatches) {
  gtk_menu_button_set_label(GTK_MENU_BUTTON(self->button), title);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->row), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  fill_box(self->row, entries, has_swatches);
  fill_box(self->column, entries, has_swatches);
}

void eg_legend_bar_set_popover_below(EgLegendBar *self) {
  gtk_menu_button_set_direction(GTK_MENU_BUTTON(self->button), GTK_ARROW_DOWN);
}

static int get_natural_size(GtkWidget *child, GtkOrientation orientation) {
  int size;
  gtk_widget_measure(child, orientation, -1, NULL, &size, NULL, NULL);
  return size;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int, int *minimum, int *natural, int *,
                    int *) {
  EgLegendBar *self = EG_LEGEND_BAR(widget);
  *minimum = get_natural_size(self->button, orientation);
  *natural = MAX(*minimum, get_natural_size(self->row, orientation));
}

static void size_allocate(GtkWidget *widget, int width, int height, int) {
  EgLegendBar *self = EG_LEGEND_BAR(widget);
  bool fits = get_natural_size(self->row, GTK_ORIENTATION_HORIZONTAL) <= width;
  gtk_widget_set_child_visible(self->row, fits);
  gtk_widget_set_child_visible(self->button, !fits);
  gtk_widget_allocate(fits ? self->row : self->button, width, height, -1, NULL);
}

static void dispose(GObject *object) {
  g_clear_pointer(&EG_LEGEND_BAR(object)->row, gtk_widget_unparent);
  g_clear_pointer(&EG_LEGEND_BAR(object)->button, gtk_widget_unparent);
  G_OBJECT_CLASS(eg_legend_bar_parent_class)->dispose(object);
}

static void eg_legend_bar_class_init(EgLegendBarClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  widget_class->measure = measure;
  widget_class->size_allocate = size_allocate;
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("widgets/legend-bar"));
  gtk_widget_class_bind_template_child(widget_class, EgLegendBar, row);
  gtk_widget_class_bind_template_child(widget_class, EgLegendBar, button);
  gtk_widget_class_bind_template_child(widget_class, EgLegendBar, column);
}

static void eg_legend_bar_init(EgLegendBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
