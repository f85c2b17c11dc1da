#pragma once

#include "app/document/document.h"
#include "app/document/load-job.h"
#include "model/inlining/inlining.h"
#include "model/view/call-path.h"
#include "model/view/search.h"
#include "render/palette.h"

/* The members of EgDocument, for the files of this directory. Each part writes only its own struct. */

typedef struct {
  EgProfileSource source;           /* of `current` */
  EgProfileSource requested_source; /* of the load in progress; otherwise equal to `source` */
  char *name;                       /* of `source` */
  GFileMonitor *monitor;            /* of `source.file`, or NULL */
  EgLoadResult current;
  EgLoadResult pending;      /* loaded, and waiting for its flame graph; or empty */
  GCancellable *cancellable; /* NULL unless a load is in progress */
  char *progress_stage;
  double progress_fraction;
  GError *error;
  bool is_adding_remarks;
} EgLoadingState;

/* The zoom node and the selected node, in a form that is independent of any one flame graph. */
typedef struct {
  EgCallPath *zoom; /* NULL only if the struct is empty */
  EgCallPath *selection;
} EgViewPosition;

typedef struct {
  EgViewOptions options;
  GArray *back_stack; /* history entries, the nearest last */
  GArray *forward_stack;
  EgFlameGraph *graph;
  GCancellable *build_slot;
  bool is_graph_stale;               /* `options` has changed since `graph` was built */
  EgViewPosition requested_position; /* from the history, for the next graph; or empty */
  guint32 selected_node;
  GArray *zoom_stack; /* node indices, starting with the root; each is an ancestor of the next */
  EgColorMode color_mode;
  bool is_icicle;
  EgInlining *inlining;
  GCancellable *inlining_slot;
} EgViewState;

/* A query, and the outcome of running it on one flame graph. It owns all its members. */
typedef struct {
  EgQuery query;
  EgMatches *matches;
  GError *error;
} EgSearchResult;

typedef struct {
  EgQuery query;
  EgSearchResult result; /* in the current flame graph */
  GCancellable *slot;
} EgSearchState;

struct _EgDocument {
  GObject parent_instance;
  EgLoadingState loading;
  EgViewState view;
  EgSearchState search;
};

/* document.c */

/* Notifies the properties of `changes`, then emits "changed". All state must be consistent by then. */
void eg_document_emit_changed(EgDocument *self, EgChanges changes);

/* document-loading.c */

/* Cancels the load and the file monitor, without a signal. */
void eg_document_close_loading(EgDocument *self);
void eg_document_clear_loading(EgDocument *self);

/* Makes the pending profile and its source current, and emits their changes together with `view_changes`. The
 * view calls this once it has switched to the flame graph of that profile. */
void eg_document_commit_pending_profile(EgDocument *self, EgChanges view_changes);

/* document-view.c */

void eg_document_init_view(EgDocument *self);
void eg_document_clear_view(EgDocument *self);

/* Starts to build the flame graph of the pending profile if there is one, else of the current profile. */
void eg_document_build_flame_graph(EgDocument *self);

/* Cancels the build for a pending profile that has been discarded. If that build also had new options, starts
 * to apply them to the current profile. */
void eg_document_cancel_pending_build(EgDocument *self);

/* document-selection.c */

/* Returns the current position. The caller clears the result with eg_view_position_clear(). */
EgViewPosition eg_document_save_position(const EgDocument *self);
void eg_view_position_clear(EgViewPosition *self);

/* Sets zoom and selection to the nodes of the current graph at `position`, without a signal. If the selected
 * call path has no node, selects a node of `fallback_function`, unless that is EG_INVALID_INDEX. */
void eg_document_restore_position(EgDocument *self, const EgViewPosition *position,
                                  guint32 fallback_function);

/* document-inlining.c */

/* Cancels or frees the inlining analysis, without a signal. */
void eg_document_clear_inlining(EgDocument *self);

/* document-search.c */

void eg_document_clear_search(EgDocument *self);

/* Returns a result with a copy of the current query. The caller clears it with eg_search_result_clear(). */
EgSearchResult eg_document_prepare_search(const EgDocument *self);
void eg_search_result_clear(EgSearchResult *self);

/* Runs the query of `self` on `graph`, and stores the matches or the error in `self`. Runs on any thread. */
void eg_search_result_compute(EgSearchResult *self, const EgFlameGraph *graph);

/* Moves `result`, which is of the current graph, into the document, without a signal. Cancels the pending
 * search, and starts a new one if the query has changed since `result` was prepared. */
void eg_document_take_search_result(EgDocument *self, EgSearchResult *result);
