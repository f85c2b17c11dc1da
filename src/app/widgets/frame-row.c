#include "app/widgets/frame-row.h"

#include "app/widgets/swatch.h"
#include "app/widgets/widgets.h"

struct _EgFrameRow {
  GtkListBoxRow parent_instance;
  EgSwatch *swatch;
  GtkLabel *title;
  GtkLabel *detail;
  guint32 id;
};

G_DEFINE_FINAL_TYPE(EgFrameRow, eg_frame_row, GTK_TYPE_LIST_BOX_ROW)

EgFrameRow *eg_frame_row_ensure_at_index(GtkListBox *list, guint index) {
  if (!gtk_list_box_get_row_at_index(list, (int)index))
    gtk_list_box_append(list, g_object_new(EG_TYPE_FRAME_ROW, NULL));
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(list, (int)index);
  return EG_FRAME_ROW(row);
}

void eg_frame_row_set_content(EgFrameRow *self, EgFrameStyle style, const char *title, const char *detail,
                              guint32 id) {
  gtk_widget_set_visible(GTK_WIDGET(self->swatch), style != EG_N_FRAME_STYLES);
  /* A function's name needs the full width. */
  gtk_orientable_set_orientation(GTK_ORIENTABLE(gtk_widget_get_parent(GTK_WIDGET(self->title))),
                                 style != EG_N_FRAME_STYLES ? GTK_ORIENTATION_VERTICAL
                                                            : GTK_ORIENTATION_HORIZONTAL);
  gtk_widget_set_visible(GTK_WIDGET(self->detail), detail != NULL);
  if (style != EG_N_FRAME_STYLES)
    eg_swatch_set_style(self->swatch, style);
  eg_set_css_class(self->title, "inlined", eg_frame_style_is_inlined(style));
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->detail, detail);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  self->id = id;
}

void eg_frame_row_set_swatch_visible(EgFrameRow *self, bool is_visible) {
  gtk_widget_set_visible(GTK_WIDGET(self->swatch), is_visible);
}

guint32 eg_frame_row_get_id(const EgFrameRow *self) {
  return self->id;
}

static void eg_frame_row_class_init(EgFrameRowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(EG_TYPE_SWATCH);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("widgets/frame-row"));
  gtk_widget_class_bind_template_child(widget_class, EgFrameRow, swatch);
  gtk_widget_class_bind_template_child(widget_class, EgFrameRow, title);
  gtk_widget_class_bind_template_child(widget_class, EgFrameRow, detail);
}

static void eg_frame_row_init(EgFrameRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
