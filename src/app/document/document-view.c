/* A document's view options, their history, its style, and the job that builds its flame graph. */

#include "app/document/document-view.h"

#include "app/document/document-private.h"
#include "app/document/job.h"
#include "app/document/settings.h"

typedef struct {
  EgViewOptions options;
  EgViewPosition position;
} HistoryEntry;

static void clear_history_entry(gpointer data) {
  HistoryEntry *entry = data;
  eg_view_options_clear(&entry->options);
  eg_view_position_clear(&entry->position);
}

static GArray *create_history_stack(void) {
  GArray *stack = g_array_new(false, false, sizeof(HistoryEntry));
  g_array_set_clear_func(stack, clear_history_entry);
  return stack;
}

void eg_document_init_view(EgDocument *self) {
  self->view = (EgViewState){
      .options.grouping = (EgGrouping)g_settings_get_enum(eg_get_settings(), "grouping"),
      .back_stack = create_history_stack(),
      .forward_stack = create_history_stack(),
      .selected_node = EG_INVALID_INDEX,
      .zoom_stack = g_array_set_size(g_array_new(false, true, sizeof(guint32)), 1),
  };
}

void eg_document_clear_view(EgDocument *self) {
  EgViewState *view = &self->view;
  g_clear_pointer(&view->graph, eg_flame_graph_unref);
  eg_view_options_clear(&view->options);
  eg_view_position_clear(&view->requested_position);
  g_array_unref(view->back_stack);
  g_array_unref(view->forward_stack);
  g_array_unref(view->zoom_stack);
}

/* Moves the requested position to the caller, or saves the current one if none was requested. */
static EgViewPosition take_position(EgDocument *self) {
  EgViewPosition position = self->view.requested_position;
  self->view.requested_position = (EgViewPosition){};
  return position.zoom || !self->view.graph ? position : eg_document_save_position(self);
}

static void replace_flame_graph(EgDocument *self, EgFlameGraph *graph) {
  EgViewState *view = &self->view;
  EgViewPosition position = take_position(self);
  /* A function index is valid only in its own profile. */
  guint32 selected_function = self->loading.current.profile == graph->profile
                                  ? eg_document_get_selected_function(self)
                                  : EG_INVALID_INDEX;
  g_clear_pointer(&view->graph, eg_flame_graph_unref);
  view->graph = eg_flame_graph_ref(graph);
  view->is_graph_stale = false;
  eg_document_clear_inlining(self);
  eg_document_restore_position(self, &position, selected_function);
  eg_view_position_clear(&position);
}

static void remap_options(EgViewOptions *options, const EgProfile *old_profile,
                          const EgProfile *new_profile) {
  g_auto(EgViewOptions) old_options = *options;
  *options = eg_view_options_remap(&old_options, old_profile, new_profile);
}

static void remap_history(GArray *stack, const EgProfile *old_profile, const EgProfile *new_profile) {
  for (guint i = 0; i < stack->len; i++)
    remap_options(&g_array_index(stack, HistoryEntry, i).options, old_profile, new_profile);
}

/* The job also searches the new graph, so that the graph is never shown without its matches. */
typedef struct {
  EgProfile *profile;
  EgViewOptions options;
  EgFlameGraph *graph;
  EgSearchResult search;
} BuildJob;

static void run_build_job(gpointer data, GCancellable *cancellable) {
  BuildJob *job = data;
  job->graph = eg_flame_graph_new_cancellable(job->profile, &job->options, cancellable);
  if (!g_cancellable_is_cancelled(cancellable))
    eg_search_result_compute(&job->search, job->graph);
}

static void complete_build_job(gpointer owner, gpointer data) {
  constexpr EgChanges changes = EG_CHANGED_FLAME_GRAPH | EG_CHANGED_SELECTION | EG_CHANGED_ZOOM |
                                EG_CHANGED_INLINING | EG_CHANGED_MATCHES;
  EgDocument *self = owner;
  BuildJob *job = data;
  const EgProfile *old_profile = self->loading.current.profile;
  replace_flame_graph(self, job->graph);
  eg_document_take_search_result(self, &job->search);
  if (job->profile == old_profile) {
    eg_document_emit_changed(self, changes);
    return;
  }
  remap_options(&self->view.options, old_profile, job->profile);
  remap_history(self->view.back_stack, old_profile, job->profile);
  remap_history(self->view.forward_stack, old_profile, job->profile);
  eg_document_commit_pending_profile(self, changes | EG_CHANGED_OPTIONS);
}

static void clear_build_job(gpointer data) {
  BuildJob *job = data;
  eg_profile_unref(job->profile);
  eg_view_options_clear(&job->options);
  g_clear_pointer(&job->graph, eg_flame_graph_unref);
  eg_search_result_clear(&job->search);
}

void eg_document_build_flame_graph(EgDocument *self) {
  static const EgJobClass job_class = {run_build_job, complete_build_job, clear_build_job, sizeof(BuildJob)};
  EgProfile *current = self->loading.current.profile;
  EgProfile *pending = self->loading.pending.profile;
  BuildJob job = {.profile = eg_profile_ref(pending ? pending : current),
                  .options = eg_view_options_copy(&self->view.options),
                  .search = eg_document_prepare_search(self)};
  if (pending)
    remap_options(&job.options, current, pending);
  eg_job_start(self, &self->view.build_slot, &job_class, &job);
}

void eg_document_cancel_pending_build(EgDocument *self) {
  eg_job_cancel(&self->view.build_slot);
  if (self->view.is_graph_stale)
    eg_document_build_flame_graph(self);
}

EgFlameGraph *eg_document_get_flame_graph(const EgDocument *self) {
  return self->view.graph;
}

const EgViewOptions *eg_document_get_options(const EgDocument *self) {
  return &self->view.options;
}

/* Pushes the current view on `stack`, and requests `entry`, of whose members it takes ownership. */
static void request_view(EgDocument *self, HistoryEntry entry, GArray *stack) {
  HistoryEntry previous = {self->view.options, take_position(self)};
  g_array_append_val(stack, previous);
  self->view.options = entry.options;
  self->view.requested_position = entry.position;
  self->view.is_graph_stale = true;
  eg_document_build_flame_graph(self);
  eg_document_emit_changed(self, EG_CHANGED_OPTIONS);
}

void eg_document_set_options(EgDocument *self, EgViewOptions options) {
  g_array_set_size(self->view.forward_stack, 0);
  request_view(self, (HistoryEntry){options}, self->view.back_stack);
}

bool eg_document_can_go_back(const EgDocument *self) {
  return self->view.back_stack->len > 0;
}

bool eg_document_can_go_forward(const EgDocument *self) {
  return self->view.forward_stack->len > 0;
}

void eg_document_navigate(EgDocument *self, bool is_forward) {
  GArray *stack = is_forward ? self->view.forward_stack : self->view.back_stack;
  if (stack->len == 0)
    return;
  HistoryEntry entry = g_array_index(stack, HistoryEntry, stack->len - 1);
  g_array_index(stack, HistoryEntry, stack->len - 1) = (HistoryEntry){};
  g_array_set_size(stack, stack->len - 1);
  request_view(self, entry, is_forward ? self->view.back_stack : self->view.forward_stack);
}

EgColorMode eg_document_get_color_mode(const EgDocument *self) {
  return self->view.color_mode;
}

void eg_document_set_color_mode(EgDocument *self, EgColorMode color_mode) {
  self->view.color_mode = color_mode;
  eg_document_emit_changed(self, EG_CHANGED_STYLE);
}

bool eg_document_is_icicle(const EgDocument *self) {
  return self->view.is_icicle;
}

void eg_document_set_icicle(EgDocument *self, bool is_icicle) {
  self->view.is_icicle = is_icicle;
  eg_document_emit_changed(self, EG_CHANGED_STYLE);
}
