#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* Tables of the callers and the callees of the selected function, summed over all its copies. */
#define EG_TYPE_CALLERS_PANEL (eg_callers_panel_get_type())
G_DECLARE_FINAL_TYPE(EgCallersPanel, eg_callers_panel, EG, CALLERS_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_callers_panel_set_document(EgCallersPanel *self, EgDocument *document);
