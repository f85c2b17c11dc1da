#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The sidebar with the weights, source positions, inlining reason and stack of the selected node. */
#define EG_TYPE_INSPECTOR (eg_inspector_get_type())
G_DECLARE_FINAL_TYPE(EgInspector, eg_inspector, EG, INSPECTOR, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_inspector_set_document(EgInspector *self, EgDocument *document);
