#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The content of one tab: a document's load progress, its load error, or its views. */
#define EG_TYPE_PAGE (eg_page_get_type())
G_DECLARE_FINAL_TYPE(EgPage, eg_page, EG, PAGE, AdwBin)

/* Returns a floating reference to a page for `document`, which must not have a profile yet. The page takes a
 * reference to `document`, and closes it when it is disposed. */
EgPage *eg_page_new(EgDocument *document);

/* Returns the document of `self`. The caller does not own the reference. */
EgDocument *eg_page_get_document(const EgPage *self);

/* Returns the `page.` actions, which the window installs while this tab is selected. `self` owns the
 * result. */
GActionGroup *eg_page_get_actions(const EgPage *self);
