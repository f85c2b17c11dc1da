#include "app/source/source-panel.h"

#include "app/source/source-browser.h"

struct _EgSourcePanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
};

G_DEFINE_FINAL_TYPE(EgSourcePanel, eg_source_panel, ADW_TYPE_BIN)

void eg_source_panel_set_document(EgSourcePanel *self, EgDocument *document) {
  self->document = document;
}

/* Creates the content on the first map, so that startup does not pay for it. */
static void map(GtkWidget *widget) {
  if (!adw_bin_get_child(ADW_BIN(widget)))
    adw_bin_set_child(ADW_BIN(widget), eg_source_browser_new(EG_SOURCE_PANEL(widget)->document));
  GTK_WIDGET_CLASS(eg_source_panel_parent_class)->map(widget);
}

static void eg_source_panel_class_init(EgSourcePanelClass *class) {
  GTK_WIDGET_CLASS(class)->map = map;
}

static void eg_source_panel_init(EgSourcePanel *) {}
