#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* Tables of the call sites of the selected function, and of the hot calls that were not inlined. */
#define EG_TYPE_INLINING_PANEL (eg_inlining_panel_get_type())
G_DECLARE_FINAL_TYPE(EgInliningPanel, eg_inlining_panel, EG, INLINING_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_inlining_panel_set_document(EgInliningPanel *self, EgDocument *document);

/* Switches `self` to the table of hot calls. */
void eg_inlining_panel_show_hot_calls(EgInliningPanel *self);
