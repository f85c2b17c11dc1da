#include "app/panels/decisions-panel.h"

#include "app/document/document-loading.h"
#include "app/document/job.h"
#include "app/widgets/table-rows.h"
#include "app/widgets/widgets.h"
#include "describe/decision-text.h"
#include "describe/remark-text.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>

constexpr guint MAX_INDENT = 20;

struct _EgDecisionsPanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  GCancellable *job_slot;
  bool is_current;
  EgTable *table; /* NULL until it is first shown */
  GtkLabel *note;
};

G_DEFINE_FINAL_TYPE(EgDecisionsPanel, eg_decisions_panel, ADW_TYPE_BIN)

typedef struct {
  EgProfile *profile;
  EgTableData data;
} Job;

/* Takes ownership of `name`. The row's `id` is the index of the remark `decision`, which may be NULL. */
static void add_row(Job *job, char *name, const EgRemark *decision) {
  EgTableRow *row = eg_table_row_new(EG_INVALID_INDEX, 0, name);
  row->id = decision ? (guint32)(decision - eg_remarks_get_item(eg_profile_get_remarks(job->profile), 0))
                     : EG_INVALID_INDEX;
  row->is_inlined = decision && decision->kind == EG_REMARK_INLINED;
  eg_table_row_add_text(row, name);
  eg_table_row_add_text(row, decision ? eg_describe_decision(decision) : NULL);
  eg_table_row_add_number(row, decision && decision->tier ? g_strdup_printf("%u", decision->tier) : NULL,
                          decision ? decision->tier : 0);
  g_ptr_array_add(job->data.rows, row);
}

static char *format_indented_name(const EgRemark *decision) {
  GString *name = g_string_new(NULL);
  for (guint32 depth = 0; depth < MIN(decision->depth, MAX_INDENT); depth++)
    g_string_append(name, "\u2003\u2002");
  return g_string_free(g_string_append(name, decision->callee), false);
}

static void run_job(gpointer data, GCancellable *cancellable) {
  Job *job = data;
  bool is_tree = eg_profile_has_only_decisions(job->profile);
  g_autoptr(GPtrArray) decisions = eg_list_decisions(job->profile);
  job->data = eg_table_data_new(2);
  EG_ADD_TITLES(&job->data, is_tree ? _("Compilations and Their Calls") : _("Call"), _("Decision"),
                _("Tier"));
  for (guint i = 0; i < decisions->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const EgRemark *decision = decisions->pdata[i];
    char *title = is_tree ? eg_format_compilation_title(decisions, i) : NULL;
    if (title)
      add_row(job, title, NULL);
    add_row(job,
            is_tree || !decision->caller ? format_indented_name(decision)
                                         : g_strjoin(" → ", decision->caller, decision->callee, NULL),
            decision);
  }
}

static void clear_job(gpointer data) {
  Job *job = data;
  eg_profile_unref(job->profile);
  eg_table_data_clear(&job->data);
}

static void complete_job(gpointer owner, gpointer data) {
  EgDecisionsPanel *self = owner;
  const Job *job = data;
  eg_table_set_data(self->table, &job->data, _("No decision is about a sampled call"));
  gtk_label_set_text(
      self->note,
      eg_profile_has_only_decisions(job->profile)
          ? _("A log holds no samples. For weights, open the sampler’s output of the same run and drop this "
              "log on it.")
          : _("A decision holds only for the samples of its tier. Select one to see what it means."));
}

static void on_row_chosen(EgDecisionsPanel *self, const EgTableRow *row) {
  if (self->job_slot || !self->is_current || row->id == EG_INVALID_INDEX)
    return;
  EgExplanation explanation = eg_explain_remark(
      eg_remarks_get_item(eg_profile_get_remarks(eg_document_get_profile(self->document)), row->id));
  g_autofree char *text = g_strjoin(" ", explanation.meaning, explanation.advice, NULL);
  g_autofree char *markup = eg_format_code_markup(text);
  eg_label_set_markup(self->note, markup);
}

static void create_content(EgDecisionsPanel *self) {
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->table = g_object_new(EG_TYPE_TABLE, "vexpand", true, NULL);
  self->note = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", true, "margin-start", 8, "margin-end", 8,
                            "margin-top", 5, "margin-bottom", 5, NULL);
  g_signal_connect_swapped(self->table, "row-chosen", G_CALLBACK(on_row_chosen), self);
  gtk_box_append(box, GTK_WIDGET(self->table));
  gtk_box_append(box, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append(box, GTK_WIDGET(self->note));
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}

static void update_table(EgDecisionsPanel *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  if (self->is_current || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
      !eg_document_get_profile(self->document))
    return;
  if (!self->table)
    create_content(self);
  self->is_current = true;
  eg_job_start(self, &self->job_slot, &job_class,
               &(Job){eg_profile_ref(eg_document_get_profile(self->document))});
}

static void on_profile_changed(EgDecisionsPanel *self) {
  self->is_current = false;
  update_table(self);
}

void eg_decisions_panel_set_document(EgDecisionsPanel *self, EgDocument *document) {
  self->document = document;
  g_signal_connect_object(document, "notify::profile", G_CALLBACK(on_profile_changed), self,
                          G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_DECISIONS_PANEL(object)->job_slot);
  G_OBJECT_CLASS(eg_decisions_panel_parent_class)->dispose(object);
}

static void eg_decisions_panel_class_init(EgDecisionsPanelClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void eg_decisions_panel_init(EgDecisionsPanel *self) {
  g_signal_connect_after(self, "map", G_CALLBACK(update_table), NULL);
}
