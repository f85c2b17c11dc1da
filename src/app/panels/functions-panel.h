#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* A table of the functions in the view, or of those that match the query. */
#define EG_TYPE_FUNCTIONS_PANEL (eg_functions_panel_get_type())
G_DECLARE_FINAL_TYPE(EgFunctionsPanel, eg_functions_panel, EG, FUNCTIONS_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_functions_panel_set_document(EgFunctionsPanel *self, EgDocument *document);
