#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* The entry for a document's query, with the number and weight of its matches. */
#define EG_TYPE_SEARCH_BAR (eg_search_bar_get_type())
G_DECLARE_FINAL_TYPE(EgSearchBar, eg_search_bar, EG, SEARCH_BAR, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_search_bar_set_document(EgSearchBar *self, EgDocument *document);

/* Returns whether the search bar is revealed. */
bool eg_search_bar_is_open(const EgSearchBar *self);

/* Reveals the search bar and focuses its entry if `is_open`; otherwise hides it and ends the search. */
void eg_search_bar_set_open(EgSearchBar *self, bool is_open);

/* Selects the next match if `direction` is 1, or the previous one if it is -1. If a search is pending, does
 * so when it completes. */
void eg_search_bar_select_next_match(EgSearchBar *self, int direction);
