/* The inlining analysis of a document's view, which is computed on demand and shared by several widgets. */

#include "app/document/document-private.h"
#include "app/document/document-view.h"
#include "app/document/job.h"

typedef struct {
  EgFlameGraph *graph;
  EgInlining *inlining;
} InliningJob;

static void run_job(gpointer data, GCancellable *) {
  InliningJob *job = data;
  job->inlining = eg_inlining_new(job->graph->profile, &job->graph->options);
}

static void complete_job(gpointer owner, gpointer data) {
  InliningJob *job = data;
  EG_DOCUMENT(owner)->view.inlining = g_steal_pointer(&job->inlining);
  eg_document_emit_changed(owner, EG_CHANGED_INLINING);
}

static void clear_job(gpointer data) {
  InliningJob *job = data;
  g_clear_pointer(&job->inlining, eg_inlining_unref);
  eg_flame_graph_unref(job->graph);
}

EgInlining *eg_document_get_inlining(const EgDocument *self) {
  return self->view.inlining;
}

EgInlining *eg_document_request_inlining(EgDocument *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(InliningJob)};
  EgViewState *view = &self->view;
  if (view->graph && !view->graph->options.is_diff && !view->inlining && !view->inlining_slot)
    eg_job_start(self, &view->inlining_slot, &job_class, &(InliningJob){eg_flame_graph_ref(view->graph)});
  return view->inlining;
}

void eg_document_clear_inlining(EgDocument *self) {
  eg_job_cancel(&self->view.inlining_slot);
  g_clear_pointer(&self->view.inlining, eg_inlining_unref);
}
