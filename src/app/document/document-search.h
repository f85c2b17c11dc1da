#pragma once

#include "app/document/document.h"
#include "model/view/search.h"

/* A document's search. Each new flame graph arrives together with its matches. */

/* "query": the query last requested. Its `text` is NULL if there is no search. */
const EgQuery *eg_document_get_query(const EgDocument *self);

/* Copies `query`, and starts to search for it. An empty or NULL `text` ends the search. */
void eg_document_set_query(EgDocument *self, const EgQuery *query);

/* Returns whether a search is pending, in which case the matches and the error are of an earlier query. */
bool eg_document_is_searching(const EgDocument *self);

/* "matches": the matches in the current flame graph, or NULL if there is no search or the query is invalid.
 */
EgMatches *eg_document_get_matches(const EgDocument *self);

/* "query-error": why the query is invalid, or NULL. */
const GError *eg_document_get_query_error(const EgDocument *self);
