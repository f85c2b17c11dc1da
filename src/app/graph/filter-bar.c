#include "app/graph/filter-bar.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/widgets/widgets.h"
#include "describe/view-text.h"

#include <glib/gi18n.h>

constexpr int MAX_CHARACTERS = 34;

struct _EgFilterBar {
  AdwBin parent_instance;
  GtkBox *row;
  EgDocument *document; /* borrowed from the page */
};

G_DEFINE_FINAL_TYPE(EgFilterBar, eg_filter_bar, ADW_TYPE_BIN)

static void add_filter_button(EgFilterBar *self, guint filter_index, const char *text) {
  GtkBox *content = g_object_new(GTK_TYPE_BOX, "spacing", 4, NULL);
  g_autofree char *short_text = eg_ellipsize_text(text, MAX_CHARACTERS);
  gtk_box_append(content, gtk_label_new(short_text));
  gtk_box_append(content, gtk_image_new_from_icon_name("window-close-symbolic"));
  g_autofree char *label = g_strdup_printf(_("Remove “%s”"), text);
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", label, "focus-on-click", false, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", filter_index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "page.remove-tweak");
  gtk_box_append(self->row, button);
}

static void on_options_changed(EgFilterBar *self) {
  const EgViewOptions *options = eg_document_get_options(self->document);
  eg_box_remove_all(self->row);
  for (guint filter_index = 0; filter_index < eg_count_view_filters(options); filter_index++) {
    g_autofree char *text =
        eg_describe_view_filter(eg_document_get_profile(self->document), options, filter_index);
    if (text && filter_index != EG_VIEW_FILTER_NORMALIZATION) /* It has its own toggle. */
      add_filter_button(self, filter_index, text);
  }
  gtk_widget_set_visible(GTK_WIDGET(self), gtk_widget_get_first_child(GTK_WIDGET(self->row)) != NULL);
}

void eg_filter_bar_set_document(EgFilterBar *self, EgDocument *document) {
  self->document = document;
  g_signal_connect_object(document, "notify::options", G_CALLBACK(on_options_changed), self,
                          G_CONNECT_SWAPPED);
}

static void eg_filter_bar_class_init(EgFilterBarClass *class) {
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "filterbar");
}

static void eg_filter_bar_init(EgFilterBar *self) {
  self->row = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->row, "vscrollbar-policy",
                                 GTK_POLICY_NEVER, "overlay-scrolling", false, NULL));
}
