#include "app/panels/functions-panel.h"

#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/widgets/table-rows.h"

#include <glib/gi18n.h>

struct _EgFunctionsPanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  EgTable *table;       /* NULL until it is first shown */
  GCancellable *job_slot;
  bool is_stale;
};

G_DEFINE_FINAL_TYPE(EgFunctionsPanel, eg_functions_panel, ADW_TYPE_BIN)

typedef struct {
  EgFlameGraph *graph;
  EgQuery query;
  EgTableData data;
} Job;

static void run_job(gpointer data, GCancellable *cancellable) {
  Job *job = data;
  job->data = eg_build_functions_table_data(job->graph, &job->query, cancellable);
}

static void clear_job(gpointer data) {
  Job *job = data;
  eg_flame_graph_unref(job->graph);
  g_free(job->query.text);
  eg_table_data_clear(&job->data);
}

static void sync_selection(EgFunctionsPanel *self) {
  eg_table_select_function(self->table, eg_document_get_selected_function(self->document));
}

static void complete_job(gpointer owner, gpointer data) {
  EgFunctionsPanel *self = owner;
  const Job *job = data;
  eg_table_set_data(self->table, &job->data,
                    job->query.text ? _("No function matches the search") : _("No samples in this view"));
  sync_selection(self);
}

static void on_row_chosen(EgFunctionsPanel *self, const EgTableRow *row) {
  if (!self->job_slot && row->function != eg_document_get_selected_function(self->document))
    eg_document_select_function(self->document, row->function, 0);
}

static void update_table(EgFunctionsPanel *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  if (!self->table) {
    self->table = g_object_new(EG_TYPE_TABLE, NULL);
    g_signal_connect_swapped(self->table, "row-chosen", G_CALLBACK(on_row_chosen), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->table));
  }
  if (self->is_stale) {
    Job job = {eg_flame_graph_ref(eg_document_get_flame_graph(self->document)),
               *eg_document_get_query(self->document)};
    job.query.text = g_strdup(job.query.text);
    eg_job_start(self, &self->job_slot, &job_class, &job);
  } else if (!self->job_slot) {
    sync_selection(self);
  }
  self->is_stale = false;
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgFunctionsPanel *self = observer;
  self->is_stale |= (changes & EG_CHANGED_MATCHES) != 0;
  if (changes & (EG_CHANGED_MATCHES | EG_CHANGED_SELECTION))
    update_table(self);
}

void eg_functions_panel_set_document(EgFunctionsPanel *self, EgDocument *document) {
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_FUNCTIONS_PANEL(object)->job_slot);
  G_OBJECT_CLASS(eg_functions_panel_parent_class)->dispose(object);
}

static void eg_functions_panel_class_init(EgFunctionsPanelClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void eg_functions_panel_init(EgFunctionsPanel *self) {
  g_signal_connect_after(self, "map", G_CALLBACK(update_table), NULL);
}
