#include "app/panels/inlining-panel.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/panels/decisions-panel.h"
#include "app/panels/inlining-rows.h"
#include "app/widgets/reason-text.h"
#include "app/widgets/widgets.h"
#include "describe/inlining-text.h"
#include "describe/remark-text.h"
#include "model/inlining/inlining-nodes.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

/* The state of one of the two tables. */
typedef struct {
  GCancellable *job_slot;
  EgInlining *inlining; /* shown or being tabulated; or NULL */
  guint32 function;     /* of the listed call sites; EG_INVALID_INDEX for the hot calls */
  EgTable *table;
  char *note; /* markup about the row chosen last, or NULL */
} TableState;

struct _EgInliningPanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  TableState sites;
  TableState calls;
  char *remarks_note;
  bool has_been_shown;

  GtkToggleButton *sites_button;
  GtkToggleButton *calls_button;
  GtkToggleButton *decisions_button;
  EgDecisionsPanel *decisions;
  GtkLabel *name;
  GtkLabel *summary;
  GtkStack *pages;
  GtkWidget *footer;
  GtkLabel *note;
};

G_DEFINE_FINAL_TYPE(EgInliningPanel, eg_inlining_panel, ADW_TYPE_BIN)

typedef struct {
  EgInlining *inlining;
  guint32 function;
  EgTableData data;
  char *remarks_note;
} Job;

static char *describe_remarks(const EgInlining *inlining) {
  const EgRemarks *remarks = eg_profile_get_remarks(inlining->profile);
  if (!remarks)
    return inlining->hot_calls->len
               ? eg_format_code_markup(eg_compiler_get_flag_advice(eg_inlining_get_compiler(inlining)))
               : NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint32 i = remarks->sources->len; i-- > 0;) {
    g_autofree char *description = eg_describe_remark_source(inlining->profile, i);
    g_string_append_printf(text, i ? "%s " : "%s", description);
  }
  return g_markup_escape_text(text->str, -1);
}

static void run_job(gpointer data, GCancellable *cancellable) {
  Job *job = data;
  bool lists_hot_calls = job->function == EG_INVALID_INDEX;
  job->data = lists_hot_calls ? eg_build_hot_calls_table(job->inlining, cancellable)
                              : eg_build_call_sites_table(job->inlining, job->function, cancellable);
  if (lists_hot_calls && !g_cancellable_is_cancelled(cancellable))
    job->remarks_note = describe_remarks(job->inlining);
}

static void clear_job(gpointer data) {
  Job *job = data;
  eg_inlining_unref(job->inlining);
  eg_table_data_clear(&job->data);
  g_free(job->remarks_note);
}

static bool is_showing_hot_calls(EgInliningPanel *self) {
  return gtk_toggle_button_get_active(self->calls_button);
}

static void show_note(EgInliningPanel *self) {
  const char *note = !is_showing_hot_calls(self) ? self->sites.note
                     : self->calls.note          ? self->calls.note
                                                 : self->remarks_note;
  eg_label_set_markup(self->note, note ? note : "");
  gtk_widget_set_visible(self->footer, note != NULL);
}

static void complete_job(gpointer owner, gpointer data) {
  EgInliningPanel *self = owner;
  Job *job = data;
  if (job->function != EG_INVALID_INDEX) {
    eg_table_set_data(self->sites.table, &job->data, _("No sites"));
    return;
  }
  eg_table_set_data(self->calls.table, &job->data, eg_explain_no_calls(job->inlining));
  g_free(self->remarks_note);
  self->remarks_note = g_steal_pointer(&job->remarks_note);
  show_note(self);
}

static void clear_table_state(TableState *state) {
  eg_job_cancel(&state->job_slot);
  g_clear_pointer(&state->inlining, eg_inlining_unref);
  g_clear_pointer(&state->note, g_free);
}

static void update_table(EgInliningPanel *self, TableState *state, EgInlining *inlining, guint32 function) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  if (state->inlining == inlining && state->function == function)
    return;
  clear_table_state(state);
  state->inlining = eg_inlining_ref(inlining);
  state->function = function;
  eg_job_start(self, &state->job_slot, &job_class, &(Job){eg_inlining_ref(inlining), function});
}

static void update_panel(EgInliningPanel *self) {
  EgInlining *inlining =
      gtk_widget_get_mapped(GTK_WIDGET(self)) ? eg_document_request_inlining(self->document) : NULL;
  if (!inlining)
    return;
  guint32 function = eg_document_get_selected_function(self->document);
  bool has_sites = function != EG_INVALID_INDEX && inlining->summaries[function].n_sites > 0;
  g_autofree char *name =
      has_sites ? eg_function_get_short_name(&inlining->profile->functions[function], EG_NAME_SHORT) : NULL;
  g_autofree char *summary = has_sites ? eg_describe_call_site_summary(inlining, function) : NULL;
  gtk_label_set_text(self->name, name);
  gtk_label_set_text(self->summary, summary);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), summary);

  bool has_tiers =
      eg_profile_get_remarks(inlining->profile) && eg_inlining_get_compiler(inlining) == EG_COMPILER_TRUFFLE;
  gtk_widget_set_visible(GTK_WIDGET(self->decisions_button), has_tiers);
  if (gtk_toggle_button_get_active(self->decisions_button)) {
    gtk_stack_set_visible_child_name(self->pages, "decisions");
    gtk_widget_set_visible(self->footer, false);
    if (!has_tiers)
      gtk_toggle_button_set_active(self->calls_button, true);
    return;
  }
  if (is_showing_hot_calls(self))
    update_table(self, &self->calls, inlining, EG_INVALID_INDEX);
  else if (has_sites)
    update_table(self, &self->sites, inlining, function);
  else
    clear_table_state(&self->sites);
  gtk_stack_set_visible_child_name(self->pages, is_showing_hot_calls(self) ? "calls"
                                                : has_sites                ? "sites"
                                                                           : "empty");
  show_note(self);
}

/* If a node is selected when the pane first opens, the pane starts with its call sites. */
static void on_map(EgInliningPanel *self) {
  if (!self->has_been_shown && eg_document_get_selected_frame(self->document))
    gtk_toggle_button_set_active(self->sites_button, true);
  self->has_been_shown = true;
  update_panel(self);
}

void eg_inlining_panel_show_hot_calls(EgInliningPanel *self) {
  self->has_been_shown = true;
  gtk_toggle_button_set_active(self->calls_button, true);
}

/* Returns whether the rows of `state` are of the current flame graph. */
static bool is_current(const EgInliningPanel *self, const TableState *state) {
  return state->inlining && state->inlining == eg_document_get_inlining(self->document) && !state->job_slot;
}

/* Takes ownership of `note`. */
static void select_node(EgInliningPanel *self, TableState *state, guint32 node_index, char *note) {
  g_free(state->note);
  state->note = note;
  show_note(self);
  if (node_index == EG_INVALID_INDEX)
    eg_show_toast(self, eg_toast_new(_("That function has no bar in this view")));
  else
    eg_document_select_node(self->document, node_index);
}

static void on_site_chosen(EgInliningPanel *self, const EgTableRow *row) {
  if (!is_current(self, &self->sites))
    return;
  const EgInlining *inlining = self->sites.inlining;
  const EgCallSite *site = eg_inlining_get_call_site(inlining, row->function, row->id);
  select_node(self, &self->sites,
              eg_find_node_for_call_site(eg_document_get_flame_graph(self->document), site),
              eg_format_call_site_reason_markup(inlining, site, " "));
}

static void on_call_chosen(EgInliningPanel *self, const EgTableRow *row) {
  if (!is_current(self, &self->calls))
    return;
  const EgHotCall *hot_call = &g_array_index(self->calls.inlining->hot_calls, EgHotCall, row->id);
  select_node(self, &self->calls,
              eg_find_node_for_hot_call(eg_document_get_flame_graph(self->document), hot_call),
              eg_format_reason_markup(eg_document_get_profile(self->document), &hot_call->call,
                                      &hot_call->reason, " "));
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgInliningPanel *self = observer;
  if (changes & EG_CHANGED_FLAME_GRAPH) {
    clear_table_state(&self->sites);
    clear_table_state(&self->calls);
  }
  if (changes & (EG_CHANGED_SELECTION | EG_CHANGED_INLINING))
    update_panel(self);
}

void eg_inlining_panel_set_document(EgInliningPanel *self, EgDocument *document) {
  self->document = document;
  eg_decisions_panel_set_document(self->decisions, document);
  eg_document_connect_changed(document, on_document_changed, self);
}

static void dispose(GObject *object) {
  EgInliningPanel *self = EG_INLINING_PANEL(object);
  clear_table_state(&self->sites);
  clear_table_state(&self->calls);
  g_clear_pointer(&self->remarks_note, g_free);
  G_OBJECT_CLASS(eg_inlining_panel_parent_class)->dispose(object);
}

static void eg_inlining_panel_class_init(EgInliningPanelClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(EG_TYPE_TABLE);
  g_type_ensure(EG_TYPE_DECISIONS_PANEL);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("panels/inlining-panel"));
  gtk_widget_class_bind_template_child_full(widget_class, "sites", false,
                                            offsetof(EgInliningPanel, sites.table));
  gtk_widget_class_bind_template_child_full(widget_class, "calls", false,
                                            offsetof(EgInliningPanel, calls.table));
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, sites_button);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, calls_button);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, decisions_button);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, decisions);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, name);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, pages);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, footer);
  gtk_widget_class_bind_template_child(widget_class, EgInliningPanel, note);
  gtk_widget_class_bind_template_callback(widget_class, update_panel);
  gtk_widget_class_bind_template_callback(widget_class, on_site_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_call_chosen);
}

static void eg_inlining_panel_init(EgInliningPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_after(self, "map", G_CALLBACK(on_map), NULL);
}
