#pragma once

#include "model/view/flame-graph.h"

typedef enum {
  EG_SEARCH_EVERYWHERE,
  EG_SEARCH_NAMES,
  EG_SEARCH_FILES,
  EG_SEARCH_MODULES,
} EgSearchField;

/* The search is case-sensitive only if `text` has an upper-case letter. */
typedef struct {
  char *text;
  bool is_regex;
  EgSearchField field;
} EgQuery;

/* The result of a query on one flame graph. Immutable and reference-counted. */
typedef struct {
  guint8 *is_match;        /* by node index */
  GArray *outermost_nodes; /* the matching nodes without a matching ancestor: exact names first, then by
                              descending span */
  guint64 weight;          /* of the samples that have a match, each counted once */
  guint64 weight_before;
  guint32 samples;
} EgMatches;

/* Returns a flag for each function of `profile`: whether one of its frames matches `query`. The caller frees
 * the array with g_free(). Returns NULL and sets `error` for an invalid regular expression. */
[[nodiscard]] guint8 *eg_search_functions(const EgProfile *profile, const EgQuery *query, GError **error);

/* Returns the matches of `query` in `graph`, or NULL and sets `error` for an invalid regular expression. */
[[nodiscard]] EgMatches *eg_search_flame_graph(const EgFlameGraph *graph, const EgQuery *query,
                                               GError **error);
EgMatches *eg_matches_ref(EgMatches *self);
void eg_matches_unref(EgMatches *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgMatches, eg_matches_unref)
