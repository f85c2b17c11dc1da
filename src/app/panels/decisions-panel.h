#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* A table of a JIT compiler's inlining decisions: those about sampled calls, or all those of a log that was
 * opened without samples. */
#define EG_TYPE_DECISIONS_PANEL (eg_decisions_panel_get_type())
G_DECLARE_FINAL_TYPE(EgDecisionsPanel, eg_decisions_panel, EG, DECISIONS_PANEL, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_decisions_panel_set_document(EgDecisionsPanel *self, EgDocument *document);
