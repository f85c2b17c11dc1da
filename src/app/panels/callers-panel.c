#include "app/panels/callers-panel.h"

#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/widgets/table-rows.h"
#include "app/widgets/widgets.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

struct _EgCallersPanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  GCancellable *job_slot;
  guint32 function; /* shown or being computed; or EG_INVALID_INDEX */

  GtkStack *pages;
  GtkLabel *name;
  GtkLabel *total;
  EgTable *callers;
  EgTable *callees;
};

G_DEFINE_FINAL_TYPE(EgCallersPanel, eg_callers_panel, ADW_TYPE_BIN)

typedef struct {
  EgFlameGraph *graph;
  guint32 function;
  char *total;
  EgTableData callers;
  EgTableData callees;
} Job;

static void run_job(gpointer data, GCancellable *cancellable) {
  Job *job = data;
  job->total = eg_describe_function_total(job->graph, job->function);
  if (!g_cancellable_is_cancelled(cancellable))
    job->callers = eg_build_call_edges_table(job->graph, job->function, true, cancellable);
  if (!g_cancellable_is_cancelled(cancellable))
    job->callees = eg_build_call_edges_table(job->graph, job->function, false, cancellable);
}

static void clear_job(gpointer data) {
  Job *job = data;
  eg_flame_graph_unref(job->graph);
  g_free(job->total);
  eg_table_data_clear(&job->callers);
  eg_table_data_clear(&job->callees);
}

static void complete_job(gpointer owner, gpointer data) {
  EgCallersPanel *self = owner;
  const Job *job = data;
  g_autofree char *name =
      eg_function_get_short_name(&job->graph->profile->functions[job->function], EG_NAME_SHORT);
  gtk_label_set_text(self->name, name);
  gtk_label_set_text(self->total, job->total);
  eg_table_set_data(self->callers, &job->callers, _("No callers"));
  eg_table_set_data(self->callees, &job->callees, _("No callees"));
  gtk_stack_set_visible_child_name(self->pages, "tables");
}

static void update_tables(EgCallersPanel *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  guint32 function = eg_document_get_selected_function(self->document);
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)) ||
      (function == self->function && function != EG_INVALID_INDEX))
    return;
  self->function = function;
  eg_job_cancel(&self->job_slot);
  if (function == EG_INVALID_INDEX)
    gtk_stack_set_visible_child_name(self->pages, "empty");
  else
    eg_job_start(self, &self->job_slot, &job_class,
                 &(Job){eg_flame_graph_ref(eg_document_get_flame_graph(self->document)), function});
}

static void on_row_chosen(EgCallersPanel *self, const EgTableRow *row) {
  if (!self->job_slot)
    eg_document_select_function(self->document, row->function, row->line);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgCallersPanel *self = observer;
  if (changes & EG_CHANGED_FLAME_GRAPH)
    self->function = EG_INVALID_INDEX;
  if (changes & EG_CHANGED_SELECTION)
    update_tables(self);
}

void eg_callers_panel_set_document(EgCallersPanel *self, EgDocument *document) {
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_CALLERS_PANEL(object)->job_slot);
  G_OBJECT_CLASS(eg_callers_panel_parent_class)->dispose(object);
}

static void eg_callers_panel_class_init(EgCallersPanelClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(EG_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("panels/callers-panel"));
  gtk_widget_class_bind_template_child(widget_class, EgCallersPanel, pages);
  gtk_widget_class_bind_template_child(widget_class, EgCallersPanel, name);
  gtk_widget_class_bind_template_child(widget_class, EgCallersPanel, total);
  gtk_widget_class_bind_template_child(widget_class, EgCallersPanel, callers);
  gtk_widget_class_bind_template_child(widget_class, EgCallersPanel, callees);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void eg_callers_panel_init(EgCallersPanel *self) {
  self->function = EG_INVALID_INDEX;
  gtk_widget_init_template(GTK_WIDGET(self));
  eg_table_require_activation(self->callers);
  eg_table_require_activation(self->callees);
  g_signal_connect_after(self, "map", G_CALLBACK(update_tables), NULL);
}
