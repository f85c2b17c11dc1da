#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The content of the source panel. It shows the source of the selected node, and selects nodes from source
 * lines. */
#define EG_TYPE_SOURCE_BROWSER (eg_source_browser_get_type())
G_DECLARE_FINAL_TYPE(EgSourceBrowser, eg_source_browser, EG, SOURCE_BROWSER, AdwBin)

/* Returns a floating reference to a browser for `document`, which must outlive it. */
GtkWidget *eg_source_browser_new(EgDocument *document);
