#include "app/panels/inspector.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/widgets/frame-row.h"
#include "app/widgets/property-row.h"
#include "app/widgets/reason-text.h"
#include "app/widgets/swatch.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "describe/inlining-text.h"
#include "describe/node-description.h"
#include "model/inlining/inlining-nodes.h"
#include "model/profile/call-counts.h"

#include <glib/gi18n.h>

constexpr guint MAX_LINES = 6;
constexpr guint MAX_CALLERS = 20;

struct _EgInspector {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  guint style_mask;
  guint property_count;

  GtkStack *pages;
  GtkLabel *title;
  EgSwatch *swatch;
  GtkLabel *status;
  GtkLabel *explanation;
  GtkWidget *reason_group;
  GtkLabel *reason_title;
  GtkLabel *reason;
  GtkListBox *properties;
  GtkWidget *lines_group;
  GtkListBox *lines;
  GtkWidget *callers_group;
  GtkLabel *callers_title;
  GtkListBox *callers;
};

G_DEFINE_FINAL_TYPE(EgInspector, eg_inspector, ADW_TYPE_BIN)

static void add_property(EgInspector *self, const char *caption, const char *value, const char *full_text) {
  if (!value)
    return;
  if (!gtk_list_box_get_row_at_index(self->properties, (int)self->property_count))
    gtk_list_box_append(self->properties, GTK_WIDGET(eg_property_row_new()));
  eg_property_row_set_content(
      EG_PROPERTY_ROW(gtk_list_box_get_row_at_index(self->properties, (int)self->property_count++)), caption,
      value, full_text);
}

static void add_position(EgInspector *self, const char *caption, const char *file, guint32 line,
                         guint32 column) {
  if (!file)
    return;
  g_autofree char *full_text = g_strdup_printf(column ? "%s:%u:%u" : "%s:%u", file, line, column);
  g_autofree char *short_text =
      g_strdup_printf(column ? "%s:%u:%u" : "%s:%u", eg_path_get_display_name(file), line, column);
  add_property(self, caption, short_text, full_text);
}

static void add_call_site(EgInspector *self, const EgFlameGraph *graph, guint32 node_index) {
  const EgFrame *site = eg_node_get_call_site(graph, node_index);
  if (!site)
    return;
  bool is_inlined = eg_flame_graph_get_frame(graph, node_index)->status == EG_STATUS_INLINED;
  add_position(self, is_inlined ? _("Inlined At") : _("Called From"), site->file, site->line, site->column);
}

static void show_properties(EgInspector *self, const EgFlameGraph *graph, guint32 node_index,
                            const char *short_name) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node_index);
  g_autofree char *total = eg_node_format_total(graph, node_index);
  g_autofree char *self_weight = eg_node_format_self(graph, node_index);
  self->property_count = 0;
  g_autofree char *calls = eg_node_format_call_counts(graph, node_index);
  bool is_estimated = frame && eg_profile_has_estimated_callers(graph->profile);
  add_property(self, is_estimated ? _("Total (Estimated)") : _("Total"), total, NULL);
  add_property(self, is_estimated ? _("Self (Estimated)") : _("Self"), self_weight, NULL);
  add_property(self, _("Calls"), calls, NULL);
  if (frame) {
    const EgFunction *function = eg_flame_graph_get_function(graph, node_index);
    const char *module =
        frame->module == EG_INVALID_INDEX ? NULL : graph->profile->modules[frame->module].path;
    g_autofree char *symbols = eg_node_format_symbols(graph, node_index);
    add_position(self, _("Executing At"), frame->file, frame->line, frame->column);
    add_call_site(self, graph, node_index);
    add_position(self, _("Defined At"), function->file, function->line, 0);
    add_property(self, _("Module"), module ? eg_path_get_basename(module) : NULL, module);
    add_property(self, _("Full Name"), function->name,
                 g_str_equal(function->name, short_name) ? NULL : function->name);
    add_property(self, _("Symbol"), g_strcmp0(symbols, function->name) != 0 ? symbols : NULL, NULL);
  } else {
    add_property(self, _("Recorded With"), graph->profile->metadata.command, NULL);
  }
  eg_list_remove_from(self->properties, self->property_count);
}

static void show_lines(EgInspector *self, const EgFlameGraph *graph, guint32 node_index) {
  g_autoptr(GArray) lines = eg_node_get_line_weights(graph, node_index);
  guint count = graph->options.is_diff ? 0 : MIN(lines->len, MAX_LINES); /* Lines move between builds. */
  for (guint i = 0; i < count; i++) {
    const EgLineWeight *line = &g_array_index(lines, EgLineWeight, i);
    const EgFrame *frame = &graph->profile->frames[line->frame];
    g_autofree char *position = eg_format_short_position(frame->file, frame->line);
    g_autofree char *weight = eg_format_weight(&graph->call_tree.scale, line->total);
    g_autofree char *fraction =
        eg_format_percentage(eg_compute_fraction(line->total, graph->nodes[node_index].total));
    g_autofree char *detail = g_strjoin(" · ", weight, fraction, NULL);
    eg_frame_row_set_content(eg_frame_row_ensure_at_index(self->lines, i), EG_N_FRAME_STYLES, position,
                             detail, line->frame);
  }
  eg_list_remove_from(self->lines, count);
  gtk_widget_set_visible(self->lines_group, count > 0);
}

/* In the other color modes, a status swatch would contradict the legend. */
static bool uses_status_colors(const EgInspector *self) {
  return !eg_document_get_flame_graph(self->document)->options.is_diff &&
         eg_document_get_color_mode(self->document) != EG_COLOR_BY_MODULE;
}

static void show_callers(EgInspector *self, const EgFlameGraph *graph, guint32 node_index) {
  guint count = 0;
  for (guint32 caller = graph->nodes[node_index].parent; node_index != 0 && caller != 0;
       caller = graph->nodes[caller].parent) {
    EgFrameRow *row = eg_frame_row_ensure_at_index(self->callers, count++);
    guint32 remaining_count = graph->nodes[caller].depth;
    if (count == MAX_CALLERS && remaining_count > 1) {
      g_autofree char *remainder_text =
          g_strdup_printf(ngettext("%'u more bar", "%'u more bars", remaining_count), remaining_count);
      eg_frame_row_set_content(row, EG_N_FRAME_STYLES, remainder_text, NULL, caller);
      break;
    }
    const EgFrame *site = eg_node_get_parent_frame(graph, node_index);
    g_autofree char *name = eg_node_get_short_name(graph, caller);
    g_autofree char *position = eg_format_short_position(site->file, site->line);
    eg_frame_row_set_content(row, eg_get_frame_style(graph->profile, self->style_mask, site), name, position,
                             caller);
    eg_frame_row_set_swatch_visible(row, uses_status_colors(self));
    node_index = caller;
  }
  eg_list_remove_from(self->callers, count);
  gtk_label_set_text(self->callers_title, graph->options.is_inverted ? _("On the Way To") : _("Stack"));
  gtk_widget_set_visible(self->callers_group, count > 0);
}

static void show_reason(EgInspector *self) {
  const EgDocument *document = self->document;
  const EgInlining *inlining =
      eg_document_get_selected_frame(document) ? eg_document_request_inlining(self->document) : NULL;
  const EgCallSite *site = inlining
                               ? eg_find_call_site_for_node(inlining, eg_document_get_flame_graph(document),
                                                            eg_document_get_selected_node(document))
                               : NULL;
  g_autofree char *markup =
      site ? eg_format_call_site_reason_markup(inlining, site, EG_PARAGRAPH_SEPARATOR) : NULL;
  gtk_widget_set_visible(self->reason_group, markup != NULL);
  if (!markup)
    return;
  /* A node can merge several call sites, so the title names the one that is explained. */
  const EgFrame *caller = &eg_document_get_profile(document)->frames[site->caller];
  g_autofree char *position = site->call.flags & EG_CALL_FLAG_TAIL
                                  ? eg_call_get_callee_short_name(&site->call)
                                  : eg_format_short_position(caller->file, caller->line);
  const char *heading = site->status == EG_STATUS_INLINED ? _("Why Inlined") : _("Why Not Inlined");
  g_autofree char *title = position ? g_strjoin(" · ", heading, position, NULL) : g_strdup(heading);
  gtk_label_set_text(self->reason_title, title);
  eg_label_set_markup(self->reason, markup);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgInspector *self = observer;
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  guint32 node_index = eg_document_get_selected_node(self->document);
  if (changes & EG_CHANGED_PROFILE)
    self->style_mask = eg_get_frame_style_mask(graph->profile);
  if (changes & (EG_CHANGED_SELECTION | EG_CHANGED_INLINING))
    show_reason(self);
  if (!(changes & (EG_CHANGED_SELECTION | EG_CHANGED_STYLE)))
    return;
  gtk_stack_set_visible_child_name(self->pages, node_index == EG_INVALID_INDEX ? "empty" : "bar");
  if (node_index == EG_INVALID_INDEX)
    return;

  EgFrameStyle style =
      eg_get_frame_style(graph->profile, self->style_mask, eg_flame_graph_get_frame(graph, node_index));
  g_autofree char *name = eg_node_get_short_name(graph, node_index);
  g_autofree char *explanation = eg_node_explain_status(graph, node_index);
  g_autoptr(GString) title = g_string_new(name);
  g_string_replace(title, "::", "::\u200b", 0); /* Allows line breaks between scopes. */
  eg_label_set_code(self->title, title->str);
  gtk_widget_set_visible(GTK_WIDGET(self->swatch), uses_status_colors(self));
  eg_swatch_set_style(self->swatch, style);
  const char *status =
      eg_frame_style_get_name(style == EG_FRAME_STYLE_UNKNOWN ? EG_FRAME_STYLE_ALL_UNKNOWN : style);
  g_autofree char *inferred =
      eg_node_get_inference(graph, node_index) ? g_strdup_printf(_("%s (inferred)"), status) : NULL;
  bool has_changed = eg_node_get_inlining_change(graph, node_index) != EG_INLINING_SAME;
  gtk_label_set_text(self->status, has_changed ? _("Inlining changed") : inferred ? inferred : status);
  gtk_widget_set_visible(
      gtk_widget_get_parent(GTK_WIDGET(self->status)),
      has_changed || (eg_frame_style_get_name(style) && !eg_node_has_mixed_status(graph, node_index)));
  eg_label_set_code(self->explanation, explanation);
  show_properties(self, graph, node_index, name);
  show_lines(self, graph, node_index);
  show_callers(self, graph, node_index);
}

static void on_caller_activated(EgInspector *self, EgFrameRow *row) {
  eg_document_select_node(self->document, eg_frame_row_get_id(row));
}

static void on_copy_lines(EgInspector *self) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  g_autoptr(GArray) lines = eg_node_get_line_weights(graph, eg_document_get_selected_node(self->document));
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++) {
    const EgLineWeight *line = &g_array_index(lines, EgLineWeight, i);
    const EgFrame *frame = &graph->profile->frames[line->frame];
    g_autofree char *weight = eg_format_weight(&graph->call_tree.scale, line->total);
    g_string_append_printf(text, "%s:%u\t%s\n", frame->file, frame->line, weight);
  }
  eg_copy_to_clipboard(self, text->str);
}

void eg_inspector_set_document(EgInspector *self, EgDocument *document) {
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
}

static void eg_inspector_class_init(EgInspectorClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(EG_TYPE_SWATCH);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("panels/inspector"));
  gtk_widget_class_bind_template_child(widget_class, EgInspector, pages);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, title);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, swatch);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, status);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, explanation);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, reason_group);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, reason_title);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, reason);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, properties);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, lines_group);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, lines);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, callers_group);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, callers_title);
  gtk_widget_class_bind_template_child(widget_class, EgInspector, callers);
  gtk_widget_class_bind_template_callback(widget_class, on_caller_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_copy_lines);
}

static void eg_inspector_init(EgInspector *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
