#include "app/widgets/property-row.h"

#include "app/widgets/widgets.h"

#include <glib/gi18n.h>

/* Laying out a name of many kilobytes would take longer than a frame. */
constexpr int MAX_SHOWN_CHARACTERS = 600;

struct _EgPropertyRow {
  GtkListBoxRow parent_instance;
  GtkLabel *caption;
  GtkLabel *value;
  GtkWidget *copy;
  char *full_value;
};

G_DEFINE_FINAL_TYPE(EgPropertyRow, eg_property_row, GTK_TYPE_LIST_BOX_ROW)

EgPropertyRow *eg_property_row_new(void) {
  return g_object_new(EG_TYPE_PROPERTY_ROW, NULL);
}

void eg_property_row_set_content(EgPropertyRow *self, const char *caption, const char *value,
                                 const char *full_value) {
  g_free(self->full_value);
  self->full_value = g_strdup(full_value ? full_value : value);
  g_autofree char *displayed_value = eg_ellipsize_text(value, MAX_SHOWN_CHARACTERS);
  g_autofree char *tooltip = eg_ellipsize_text(self->full_value, MAX_SHOWN_CHARACTERS);
  g_autofree char *copy_label = g_strdup_printf(_("Copy “%s”"), caption);
  gtk_label_set_text(self->caption, caption);
  eg_label_set_code(self->value, displayed_value);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->value), full_value ? tooltip : NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->copy), GTK_ACCESSIBLE_PROPERTY_LABEL, copy_label, -1);
}

static void on_copy(EgPropertyRow *self) {
  eg_copy_to_clipboard(self, self->full_value);
}

static void finalize(GObject *object) {
  g_free(EG_PROPERTY_ROW(object)->full_value);
  G_OBJECT_CLASS(eg_property_row_parent_class)->finalize(object);
}

static void eg_property_row_class_init(EgPropertyRowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("widgets/property-row"));
  gtk_widget_class_bind_template_child(widget_class, EgPropertyRow, caption);
  gtk_widget_class_bind_template_child(widget_class, EgPropertyRow, value);
  gtk_widget_class_bind_template_child(widget_class, EgPropertyRow, copy);
  gtk_widget_class_bind_template_callback(widget_class, on_copy);
}

static void eg_property_row_init(EgPropertyRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
