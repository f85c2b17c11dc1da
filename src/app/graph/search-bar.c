#include "app/graph/search-bar.h"

#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "app/widgets/widgets.h"
#include "describe/node-description.h"

#include <glib/gi18n.h>

struct _EgSearchBar {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  int pending_direction;
  guint position; /* of the selected match, counted from 1; or 0 */

  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *result;
};

G_DEFINE_FINAL_TYPE(EgSearchBar, eg_search_bar, ADW_TYPE_BIN)

static char *describe_result(const EgSearchBar *self) {
  const EgDocument *document = self->document;
  const EgMatches *matches = eg_document_get_matches(document);
  if (!matches)
    return g_strdup(eg_document_get_query_error(document) ? _("Invalid expression") : "");
  guint count = matches->outermost_nodes->len;
  if (count == 0)
    return g_strdup(_("No matches"));
  g_autofree char *amount = eg_flame_graph_format_amount(
      eg_document_get_flame_graph(document), matches->weight_before, matches->weight, matches->samples);
  return self->position
             ? g_strdup_printf(_("%'u of %'u · %s"), self->position, count, amount)
             : g_strdup_printf(ngettext("%'u match · %s", "%'u matches · %s", count), count, amount);
}

static void show_result(EgSearchBar *self) {
  const EgDocument *document = self->document;
  g_autofree char *result = describe_result(self);
  const EgMatches *matches = eg_document_get_matches(document);
  const GError *error = eg_document_get_query_error(document);
  bool is_error_state = error || (matches && matches->outermost_nodes->len == 0);
  gtk_label_set_text(self->result, result);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->result), error ? error->message : NULL);
  eg_set_css_class(self->entry, "error", is_error_state);
}

void eg_search_bar_select_next_match(EgSearchBar *self, int direction) {
  const EgMatches *matches = eg_document_get_matches(self->document);
  self->pending_direction = eg_document_is_searching(self->document) ? direction : 0;
  if (self->pending_direction || !matches || matches->outermost_nodes->len == 0)
    return;
  guint count = matches->outermost_nodes->len;
  self->position = direction > 0        ? self->position % count + 1
                   : self->position > 1 ? self->position - 1
                                        : count;
  eg_document_select_node(self->document,
                          g_array_index(matches->outermost_nodes, guint32, self->position - 1));
  show_result(self);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgSearchBar *self = observer;
  if (!(changes & EG_CHANGED_MATCHES))
    return;
  self->position = 0;
  show_result(self);
  if (self->pending_direction && !(changes & EG_CHANGED_FLAME_GRAPH))
    eg_search_bar_select_next_match(self, self->pending_direction);
}

static void on_text_changed(EgSearchBar *self) {
  EgQuery query = *eg_document_get_query(self->document);
  query.text = (char *)gtk_editable_get_text(self->entry);
  eg_document_set_query(self->document, &query);
}

static void on_activate(EgSearchBar *self) {
  eg_search_bar_select_next_match(self, 1);
}

static void on_stop(EgSearchBar *self) {
  gtk_widget_activate_action(GTK_WIDGET(self), "page.search", NULL);
}

bool eg_search_bar_is_open(const EgSearchBar *self) {
  return gtk_search_bar_get_search_mode(self->bar);
}

void eg_search_bar_set_open(EgSearchBar *self, bool is_open) {
  gtk_search_bar_set_search_mode(self->bar, is_open);
  if (!is_open) {
    gtk_editable_set_text(self->entry, "");
    return;
  }
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_select_region(self->entry, 0, -1);
}

void eg_search_bar_set_document(EgSearchBar *self, EgDocument *document) {
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
}

static void eg_search_bar_class_init(EgSearchBarClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("graph/search-bar"));
  gtk_widget_class_bind_template_child(widget_class, EgSearchBar, bar);
  gtk_widget_class_bind_template_child(widget_class, EgSearchBar, entry);
  gtk_widget_class_bind_template_child(widget_class, EgSearchBar, result);
  gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_stop);
}

static void eg_search_bar_init(EgSearchBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
