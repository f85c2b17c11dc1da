#include "app/source/source-details.h"

#include "app/widgets/frame-row.h"
#include "app/widgets/reason-text.h"
#include "app/widgets/widgets.h"
#include "describe/inlining-text.h"
#include "describe/weight-text.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

constexpr guint MAX_CALLS = 50;
constexpr guint MAX_REAL_CALLS = 4;

struct _EgSourceDetails {
  AdwBin parent_instance;
  GtkLabel *heading;
  GtkListBox *weight_rows;
  GtkLabel *calls_heading;
  GtkListBox *calls;
  GtkWidget *real_calls_heading;
  GtkLabel *real_calls;
};

G_DEFINE_FINAL_TYPE(EgSourceDetails, eg_source_details, ADW_TYPE_BIN)

static guint line_activated_signal;
static guint call_activated_signal;

static char *format_amount(const EgFlameGraph *graph, guint64 weight) {
  g_autofree char *amount = eg_format_weight(&graph->call_tree.scale, weight);
  g_autofree char *fraction = eg_format_percentage(eg_compute_fraction(weight, graph->nodes[0].total));
  return g_strjoin(" · ", amount, fraction, NULL);
}

static void set_weight_row(EgSourceDetails *self, guint index, const char *caption, const char *value,
                           bool is_activatable) {
  EgFrameRow *row = eg_frame_row_ensure_at_index(self->weight_rows, index);
  eg_frame_row_set_content(row, EG_N_FRAME_STYLES, caption, value, index);
  gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), is_activatable);
  g_autofree char *tooltip = is_activatable ? g_strdup_printf(_("Select the bar of %s"), caption) : NULL;
  gtk_widget_set_tooltip_text(GTK_WIDGET(row), tooltip);
}

static void show_weights(EgSourceDetails *self, const EgFlameGraph *graph, const EgSourceLine *line) {
  g_autofree char *name =
      eg_function_get_short_name(&graph->profile->functions[line->function], EG_NAME_SHORT);
  g_autofree char *self_weight = format_amount(graph, line->self);
  g_autofree char *total = format_amount(graph, line->total);
  set_weight_row(self, 0, name, line->is_own ? NULL : _("all copies"), true);
  set_weight_row(self, 1, _("Self"), self_weight, false);
  set_weight_row(self, 2, _("Total"), total, false);
}

static void show_real_calls(EgSourceDetails *self, const EgLineWeights *weights, const GPtrArray *calls) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; calls && i < MIN(calls->len, MAX_REAL_CALLS); i++) {
    const EgHotCall *hot_call = calls->pdata[i];
    g_autofree char *name = eg_call_get_callee_short_name(&hot_call->call);
    g_autofree char *escaped = g_markup_escape_text(name, -1);
    g_autofree char *reason = eg_format_reason_markup(weights->graph->profile, &hot_call->call,
                                                      &hot_call->reason, EG_PARAGRAPH_SEPARATOR);
    g_string_append_printf(text, "%s%s%s%s", i ? "\n\n" : "", escaped, reason ? "\n" : "",
                           reason ? reason : "");
  }
  if (calls && calls->len > MAX_REAL_CALLS)
    g_string_append_printf(g_string_append(text, "\n\n"), _("and %'u more"), calls->len - MAX_REAL_CALLS);
  eg_label_set_markup(self->real_calls, text->str);
  gtk_widget_set_visible(self->real_calls_heading, calls != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->real_calls), calls != NULL);
}

void eg_source_details_show_line(EgSourceDetails *self, const EgLineWeights *weights, guint32 line_number) {
  const EgSourceLine *line = eg_line_weights_find(weights, line_number);
  const EgFlameGraph *graph = weights->graph;
  g_autofree char *heading = g_strdup_printf(_("Line %u"), line_number);
  gtk_label_set_text(self->heading, heading);
  if (line)
    show_weights(self, graph, line);
  else
    eg_list_remove_from(self->weight_rows, 0);

  guint32 call_count = line ? MIN(line->n_calls, MAX_CALLS) : 0;
  for (guint32 i = 0; i < call_count; i++) {
    const EgInlinedCall *call = eg_line_weights_get_inlined_call(weights, line, i);
    g_autofree char *name =
        eg_function_get_short_name(&graph->profile->functions[call->function], EG_NAME_SHORT);
    g_autofree char *total = format_amount(graph, call->total);
    eg_frame_row_set_content(eg_frame_row_ensure_at_index(self->calls, i), EG_FRAME_STYLE_INLINED, name,
                             total, i);
  }
  eg_list_remove_from(self->calls, call_count);
  gtk_label_set_text(self->calls_heading,
                     weights->calls_count_all_copies ? _("Inlined Here, in All Copies") : _("Inlined Here"));
  gtk_widget_set_visible(GTK_WIDGET(self->calls_heading), call_count > 0);
  show_real_calls(self, weights, eg_line_weights_get_real_calls(weights, line_number));
}

static void on_function_activated(EgSourceDetails *self) {
  g_signal_emit(self, line_activated_signal, 0);
}

static void on_call_activated(EgSourceDetails *self, EgFrameRow *row) {
  g_signal_emit(self, call_activated_signal, 0, eg_frame_row_get_id(row));
}

static void eg_source_details_class_init(EgSourceDetailsClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  line_activated_signal = g_signal_new("line-activated", EG_TYPE_SOURCE_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 0);
  call_activated_signal = g_signal_new("call-activated", EG_TYPE_SOURCE_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("source/source-details"));
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, heading);
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, weight_rows);
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, calls_heading);
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, calls);
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, real_calls_heading);
  gtk_widget_class_bind_template_child(widget_class, EgSourceDetails, real_calls);
  gtk_widget_class_bind_template_callback(widget_class, on_function_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_call_activated);
}

static void eg_source_details_init(EgSourceDetails *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
