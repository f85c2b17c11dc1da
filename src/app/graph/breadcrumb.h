#pragma once

#include "app/document/document.h"

#include <gtk/gtk.h>

/* The call path from the root to the zoom node, with a button for each node. */
#define EG_TYPE_BREADCRUMB (eg_breadcrumb_get_type())
G_DECLARE_FINAL_TYPE(EgBreadcrumb, eg_breadcrumb, EG, BREADCRUMB, GtkBox)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_breadcrumb_set_document(EgBreadcrumb *self, EgDocument *document);
