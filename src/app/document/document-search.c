#include "app/document/document-search.h"

#include "app/document/document-private.h"
#include "app/document/job.h"

static EgQuery copy_query(const EgQuery *query) {
  return (EgQuery){query->text && *query->text ? g_strdup(query->text) : NULL, query->is_regex, query->field};
}

static bool are_queries_equal(const EgQuery *a, const EgQuery *b) {
  return g_strcmp0(a->text, b->text) == 0 && a->is_regex == b->is_regex && a->field == b->field;
}

EgSearchResult eg_document_prepare_search(const EgDocument *self) {
  return (EgSearchResult){copy_query(&self->search.query)};
}

void eg_search_result_clear(EgSearchResult *self) {
  g_clear_pointer(&self->query.text, g_free);
  g_clear_pointer(&self->matches, eg_matches_unref);
  g_clear_error(&self->error);
}

void eg_search_result_compute(EgSearchResult *self, const EgFlameGraph *graph) {
  if (self->query.text)
    self->matches = eg_search_flame_graph(graph, &self->query, &self->error);
}

typedef struct {
  EgFlameGraph *graph;
  EgSearchResult result;
} SearchJob;

static void run_job(gpointer data, GCancellable *) {
  SearchJob *job = data;
  eg_search_result_compute(&job->result, job->graph);
}

static void complete_job(gpointer owner, gpointer data) {
  SearchJob *job = data;
  eg_document_take_search_result(owner, &job->result);
  eg_document_emit_changed(owner, EG_CHANGED_MATCHES);
}

static void clear_job(gpointer data) {
  SearchJob *job = data;
  eg_flame_graph_unref(job->graph);
  eg_search_result_clear(&job->result);
}

static void start_search(EgDocument *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(SearchJob)};
  eg_job_start(self, &self->search.slot, &job_class,
               &(SearchJob){eg_flame_graph_ref(self->view.graph), eg_document_prepare_search(self)});
}

void eg_document_take_search_result(EgDocument *self, EgSearchResult *result) {
  EgSearchState *search = &self->search;
  eg_job_cancel(&search->slot);
  eg_search_result_clear(&search->result);
  search->result = *result;
  *result = (EgSearchResult){};
  if (!are_queries_equal(&search->result.query, &search->query))
    start_search(self);
}

const EgQuery *eg_document_get_query(const EgDocument *self) {
  return &self->search.query;
}

void eg_document_set_query(EgDocument *self, const EgQuery *query) {
  EgQuery copy = copy_query(query); /* `query` may share its text with the current query. */
  g_free(self->search.query.text);
  self->search.query = copy;
  if (self->view.graph)
    start_search(self);
  eg_document_emit_changed(self, EG_CHANGED_QUERY);
}

bool eg_document_is_searching(const EgDocument *self) {
  return self->search.slot != NULL;
}

EgMatches *eg_document_get_matches(const EgDocument *self) {
  return self->search.result.matches;
}

const GError *eg_document_get_query_error(const EgDocument *self) {
  return self->search.result.error;
}

void eg_document_clear_search(EgDocument *self) {
  g_clear_pointer(&self->search.query.text, g_free);
  eg_search_result_clear(&self->search.result);
}
