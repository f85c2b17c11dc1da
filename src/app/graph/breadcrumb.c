#include "app/graph/breadcrumb.h"

#include "app/document/document-view.h"
#include "app/widgets/widgets.h"
#include "describe/node-description.h"

#include <glib/gi18n.h>

constexpr guint MAX_SEGMENTS = 4;

struct _EgBreadcrumb {
  GtkBox parent_instance;
  EgDocument *document; /* borrowed from the page */
};

G_DEFINE_FINAL_TYPE(EgBreadcrumb, eg_breadcrumb, GTK_TYPE_BOX)

static void prepend_segment(EgBreadcrumb *self, guint32 node_index, const char *text, const char *tooltip) {
  bool is_last = node_index == eg_document_get_zoom_node(self->document);
  if (!is_last)
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(eg_label_new("›", PANGO_ELLIPSIZE_NONE, "dim-label")));
  GtkLabel *label = eg_label_new(text, node_index ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                                 is_last ? "heading" : "body");
  if (is_last && node_index)
    gtk_label_set_width_chars(label, (int)MIN(g_utf8_strlen(text, -1), 14));
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", false, "focus-on-click",
                                   false, "tooltip-text", tooltip, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", node_index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "page.zoom-to");
  gtk_box_prepend(GTK_BOX(self), button);
}

static void on_zoom_node_changed(EgBreadcrumb *self) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  guint32 zoom_node = eg_document_get_zoom_node(self->document);
  eg_box_remove_all(GTK_BOX(self));
  guint32 node_index = zoom_node;
  for (guint i = 0; i < MAX_SEGMENTS && node_index != 0; i++, node_index = graph->nodes[node_index].parent) {
    g_autofree char *name = eg_node_get_short_name(graph, node_index);
    bool is_elided = i == MAX_SEGMENTS - 1 && graph->nodes[node_index].depth > 1;
    prepend_segment(self, node_index, is_elided ? "…" : name, name);
  }
  prepend_segment(self, 0, _("All"), _("Show the Whole Graph"));

  g_autofree char *total = eg_node_format_total(graph, zoom_node);
  GtkWidget *total_label = GTK_WIDGET(eg_label_new(total, PANGO_ELLIPSIZE_END, "dim-label"));
  gtk_widget_set_margin_start(total_label, 6);
  gtk_box_append(GTK_BOX(self), total_label);
}

void eg_breadcrumb_set_document(EgBreadcrumb *self, EgDocument *document) {
  self->document = document;
  g_signal_connect_object(document, "notify::zoom-node", G_CALLBACK(on_zoom_node_changed), self,
                          G_CONNECT_SWAPPED);
}

static void eg_breadcrumb_class_init(EgBreadcrumbClass *class) {
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "breadcrumb");
}

static void eg_breadcrumb_init(EgBreadcrumb *) {}
