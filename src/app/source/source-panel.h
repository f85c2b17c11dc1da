#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The bottom pane for source code. It creates its EgSourceBrowser when it is first mapped. */
#define EG_TYPE_SOURCE_PANEL (eg_source_panel_get_type())
G_DECLARE_FINAL_TYPE(EgSourcePanel, eg_source_panel, EG, SOURCE_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_source_panel_set_document(EgSourcePanel *self, EgDocument *document);
