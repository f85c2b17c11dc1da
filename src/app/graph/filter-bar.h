#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* A button that removes each active view filter and transform. The widget is hidden if there is none. */
#define EG_TYPE_FILTER_BAR (eg_filter_bar_get_type())
G_DECLARE_FINAL_TYPE(EgFilterBar, eg_filter_bar, EG, FILTER_BAR, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_filter_bar_set_document(EgFilterBar *self, EgDocument *document);
