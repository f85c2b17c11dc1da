#include "app/source/disassembly-pane.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/source/instruction-list.h"
#include "app/widgets/widgets.h"
#include "describe/weight-text.h"
#include "model/analysis/function-table.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

struct _EgDisassemblyPane {
  AdwBin parent_instance;
  EgProfile *profile; /* borrowed from `disassembler` */
  EgDisassembler *disassembler;
  GCancellable *job_slot;

  GtkStack *pages;
  AdwStatusPage *status;
  GtkLabel *title;
  GtkLabel *note;
  GtkWidget *warning;
  GtkLabel *warning_text;
  EgInstructionList *list;
  GtkLabel *inline_frames;
};

G_DEFINE_FINAL_TYPE(EgDisassemblyPane, eg_disassembly_pane, ADW_TYPE_BIN)

static guint position_chosen_signal;

typedef struct {
  EgDisassembler *disassembler;
  EgFlameGraph *graph;
  guint32 function; /* or EG_INVALID_INDEX */
  guint32 node_index;
  EgDisassembly *result;
} Job;

static void run_job(gpointer data, GCancellable *cancellable) {
  Job *job = data;
  g_autoptr(GArray) rows = job->function == EG_INVALID_INDEX
                               ? eg_build_function_table(job->graph->profile, job->graph->calls)
                               : NULL;
  if (rows && rows->len > 0)
    job->function = g_array_index(rows, EgFunctionTotal, 0).function;
  if (!g_cancellable_is_cancelled(cancellable))
    job->result = eg_disassembly_new(job->disassembler, job->graph, job->function, job->node_index);
}

static void clear_job(gpointer data) {
  Job *job = data;
  g_clear_pointer(&job->result, eg_disassembly_free);
  eg_flame_graph_unref(job->graph);
  eg_disassembler_unref(job->disassembler);
}

static void show_inline_frames(EgDisassemblyPane *self) {
  const EgDisassemblyRow *row = eg_instruction_list_get_selected_row(self->list);
  g_autofree char *inline_frames =
      row && row->instruction ? eg_instruction_format_inline_frames(row->instruction, 0) : NULL;
  gtk_label_set_text(self->inline_frames, inline_frames);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->inline_frames), inline_frames);
}

static void complete_job(gpointer owner, gpointer data) {
  EgDisassemblyPane *self = owner;
  Job *job = data;
  const EgDisassembly *result = job->result;
  gtk_stack_set_visible_child_name(self->pages, result->rows->len ? "code" : "status");
  if (result->rows->len == 0) {
    g_autofree char *markup = g_markup_escape_text(result->lookup_error, -1);
    adw_status_page_set_description(self->status, markup);
  } else {
    g_autofree char *name =
        eg_function_get_short_name(&job->graph->profile->functions[job->function], EG_NAME_SHORT);
    g_autofree char *count =
        g_strdup_printf(ngettext("%'u of %'u instruction", "%'u of %'u instructions", result->n_instructions),
                        result->n_marked, result->n_instructions);
    g_autofree char *unlisted =
        eg_format_percentage(eg_compute_fraction(result->unlisted, result->total_weight));
    g_autofree char *warning =
        result->lookup_error ? g_strdup_printf(_("%s is not listed. %s"), unlisted, result->lookup_error)
                             : NULL;
    gtk_label_set_text(self->title, name);
    gtk_label_set_text(self->note, count);
    gtk_label_set_text(self->warning_text, warning);
    gtk_widget_set_tooltip_text(self->warning, warning);
    gtk_widget_set_visible(self->warning, warning != NULL);
  }
  eg_instruction_list_set_disassembly(self->list, g_steal_pointer(&job->result));
  show_inline_frames(self);
}

void eg_disassembly_pane_show_function(EgDisassemblyPane *self, const EgDocument *document,
                                       const EgFrame *frame, guint32 node_index) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  if (self->profile != eg_document_get_profile(document)) {
    g_clear_pointer(&self->disassembler, eg_disassembler_unref);
    self->profile = eg_document_get_profile(document);
    self->disassembler = eg_disassembler_new(self->profile, eg_document_get_symbol_options(document));
    gtk_stack_set_visible_child_name(self->pages, "waiting");
  }
  Job job = {eg_disassembler_ref(self->disassembler),
             eg_flame_graph_ref(eg_document_get_flame_graph(document)),
             frame ? frame->function : EG_INVALID_INDEX, node_index};
  eg_job_start(self, &self->job_slot, &job_class, &job);
}

void eg_disassembly_pane_select_line(EgDisassemblyPane *self, const char *file, guint32 line) {
  eg_instruction_list_select_line(self->list, file, line);
  show_inline_frames(self);
}

static void on_row_chosen(EgDisassemblyPane *self) {
  const EgDisassemblyRow *row = eg_instruction_list_get_selected_row(self->list);
  show_inline_frames(self);
  const EgCodeFrame *frame =
      row && row->depth != EG_INVALID_INDEX ? &row->instruction->frames[row->depth] : NULL;
  if (frame && frame->file)
    g_signal_emit(self, position_chosen_signal, 0, frame->file, frame->line);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_DISASSEMBLY_PANE(object)->job_slot);
  g_clear_pointer(&EG_DISASSEMBLY_PANE(object)->disassembler, eg_disassembler_unref);
  G_OBJECT_CLASS(eg_disassembly_pane_parent_class)->dispose(object);
}

static void eg_disassembly_pane_class_init(EgDisassemblyPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  position_chosen_signal = g_signal_new("position-chosen", EG_TYPE_DISASSEMBLY_PANE, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_UINT);
  g_type_ensure(EG_TYPE_INSTRUCTION_LIST);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("source/disassembly-pane"));
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, pages);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, status);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, title);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, note);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, warning);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, warning_text);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, list);
  gtk_widget_class_bind_template_child(widget_class, EgDisassemblyPane, inline_frames);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void eg_disassembly_pane_init(EgDisassemblyPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
