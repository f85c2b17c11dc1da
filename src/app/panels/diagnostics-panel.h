#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The diagnostics of a profile, each with its effect and its remedy. */
#define EG_TYPE_DIAGNOSTICS_PANEL (eg_diagnostics_panel_get_type())
G_DECLARE_FINAL_TYPE(EgDiagnosticsPanel, eg_diagnostics_panel, EG, DIAGNOSTICS_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_diagnostics_panel_set_document(EgDiagnosticsPanel *self, EgDocument *document);
