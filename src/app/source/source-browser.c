#include "app/source/source-browser.h"

#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/document/settings.h"
#include "app/source/disassembly-pane.h"
#include "app/source/editor.h"
#include "app/source/source-details.h"
#include "app/source/source-job.h"
#include "app/source/source-settings.h"
#include "app/source/source-view.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "describe/node-description.h"

#include <glib/gi18n.h>

struct _EgSourceBrowser {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  GCancellable *job_slot;
  char *file;        /* the recorded path of the shown or missing source */
  bool keeps_cursor; /* the pending job must not move the cursor */

  GtkStack *pages;
  AdwStatusPage *status;
  GtkWidget *locate;
  GtkSizeGroup *columns;
  GtkLabel *title;
  GtkLabel *note;
  GtkWidget *scope;
  GtkToggleButton *all_copies;
  GtkWidget *warning;
  GtkLabel *warning_text;
  EgSourceView *view;
  EgSourceDetails *details;
  GtkWidget *details_separator;
  GtkPaned *paned;
  GtkWidget *disassembly_toggle;
  GtkWidget *status_disassembly_toggle;
  EgDisassemblyPane *disassembly;
};

G_DEFINE_FINAL_TYPE(EgSourceBrowser, eg_source_browser, ADW_TYPE_BIN)

static void show_status(EgSourceBrowser *self, const char *title, const char *description) {
  g_autofree char *markup = g_markup_escape_text(description, -1);
  g_object_set(self->status, "title", title, "description", markup, NULL);
  gtk_widget_set_visible(self->locate, self->file != NULL);
  gtk_stack_set_visible_child_name(self->pages, "status");
  eg_source_view_clear_weights(self->view);
}

static void show_missing_source(EgSourceBrowser *self, const EgSourceJob *job) {
  if (!job->frame) {
    show_status(self, _("No Source Lines"),
                job->node_index == EG_INVALID_INDEX
                    ? _("No sample in this view ends on a known line. Lines need a program built with -g.")
                    : _("The profile gives no file and line for this bar."));
    return;
  }
  g_autofree char *path = job->path ? g_filename_display_name(job->path) : g_strdup(job->frame->file);
  g_autofree char *short_text = eg_ellipsize_text(path, 300);
  g_autofree char *description = job->error ? g_strjoin("\n", short_text, job->error->message, NULL) : NULL;
  show_status(self, job->error ? _("Cannot Show This Source") : _("Source Not Found"),
              description ? description : short_text);
}

static char *describe_mismatch(EgSourceBrowser *self, const EgSourceJob *job) {
  if (job->frame->line > eg_source_view_get_line_count(self->view))
    return g_strdup_printf(_("This file has no line %u, so it is not the version that was profiled"),
                           job->frame->line);
  if (job->older_binary)
    return g_strdup_printf(_("This file is newer than %s, so its lines may have moved"),
                           eg_path_get_basename(job->older_binary));
  return NULL;
}

static char *describe_subject(const EgSourceJob *job) {
  if (job->node_index != EG_INVALID_INDEX)
    return eg_node_get_short_name(job->graph, job->node_index);
  return g_strdup(job->has_skipped_hotter ? _("Hottest line among the sources found")
                                          : _("Hottest line, by self weight"));
}

static void complete_job(gpointer owner, gpointer data) {
  EgSourceBrowser *self = owner;
  EgSourceJob *job = data;
  const char *file = job->frame ? job->frame->file : NULL;
  g_free(self->file);
  self->file = g_strdup(file);
  if (gtk_widget_get_visible(GTK_WIDGET(self->disassembly)) &&
      job->graph == eg_document_get_flame_graph(self->document))
    eg_disassembly_pane_show_function(self->disassembly, self->document,
                                      job->node_index == EG_INVALID_INDEX
                                          ? job->frame
                                          : eg_flame_graph_get_frame(job->graph, job->node_index),
                                      job->includes_all_copies ? EG_INVALID_INDEX : job->node_index);
  if (!job->frame || !job->text) {
    show_missing_source(self, job);
    return;
  }
  gtk_stack_set_visible_child_name(self->pages, "source");
  eg_source_view_set_content(self->view, job->path, g_steal_pointer(&job->text),
                             g_steal_pointer(&job->weights), job->frame->line, self->keeps_cursor);

  g_autofree char *position = eg_format_short_position(file, job->frame->line);
  g_autofree char *path = g_filename_display_name(job->path);
  g_autofree char *subject = describe_subject(job);
  g_autofree char *mismatch = describe_mismatch(self, job);
  gtk_label_set_text(self->title, position);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), path);
  gtk_label_set_text(self->note, subject);
  gtk_widget_set_visible(self->scope, job->node_index != EG_INVALID_INDEX);
  gtk_label_set_text(self->warning_text, mismatch);
  gtk_widget_set_visible(self->warning, mismatch != NULL);
}

static void update_source(EgSourceBrowser *self) {
  static const EgJobClass job_class = {eg_source_job_run, complete_job, eg_source_job_clear,
                                       sizeof(EgSourceJob)};
  const EgDocument *document = self->document;
  self->keeps_cursor = false;
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !eg_document_get_flame_graph(document)) {
    eg_job_cancel(&self->job_slot);
    return;
  }
  guint32 selected_node = eg_document_get_selected_node(document);
  EgInlining *inlining = eg_document_request_inlining(self->document);
  EgSourceJob job = {eg_flame_graph_ref(eg_document_get_flame_graph(document)),
                     selected_node ? selected_node : EG_INVALID_INDEX,
                     gtk_toggle_button_get_active(self->all_copies), eg_get_source_search_paths(document)};
  job.inlining = inlining ? eg_inlining_ref(inlining) : NULL;
  eg_job_start(self, &self->job_slot, &job_class, &job);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgSourceBrowser *self = observer;
  /* The weights have function and node indices of the previous flame graph. */
  if (changes & EG_CHANGED_FLAME_GRAPH)
    eg_source_view_clear_weights(self->view);
  if (changes & (EG_CHANGED_FLAME_GRAPH | EG_CHANGED_SELECTION))
    update_source(self);
}

static void on_scope_toggled(EgSourceBrowser *self) {
  update_source(self);
  self->keeps_cursor = true;
}

static void on_line_changed(EgSourceBrowser *self) {
  const EgLineWeights *weights = eg_source_view_get_weights(self->view);
  if (weights)
    eg_source_details_show_line(self->details, weights, eg_source_view_get_line(self->view));
  if (weights && gtk_widget_has_focus(GTK_WIDGET(self->view)))
    eg_disassembly_pane_select_line(self->disassembly, self->file, eg_source_view_get_line(self->view));
}

static void on_position_chosen(EgSourceBrowser *self, const char *file, guint line) {
  if (eg_source_view_get_weights(self->view) && g_strcmp0(file, self->file) == 0 &&
      line != eg_source_view_get_line(self->view))
    eg_source_view_go_to_line(self->view, line);
}

/* The disassembly replaces the line details, and takes half the width. */
static void on_disassembly_toggled(EgSourceBrowser *self) {
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    gtk_paned_set_position(self->paned, gtk_widget_get_width(GTK_WIDGET(self)) / 2);
  on_scope_toggled(self);
}

static const EgSourceLine *get_current_line(EgSourceBrowser *self) {
  const EgLineWeights *weights = eg_source_view_get_weights(self->view);
  return weights ? eg_line_weights_find(weights, eg_source_view_get_line(self->view)) : NULL;
}

static void select_node(EgSourceBrowser *self, guint32 node_index) {
  if (node_index == EG_INVALID_INDEX)
    eg_show_toast(self, eg_toast_new(_("That function has no bar in this view")));
  else
    eg_document_select_node(self->document, node_index);
}

static void on_line_activated(EgSourceBrowser *self) {
  const EgSourceLine *line = get_current_line(self);
  guint32 node_index = eg_document_get_selected_node(self->document);
  if (!line)
    return;
  bool belongs_to_selection = node_index != EG_INVALID_INDEX && node_index != 0 && line->is_own &&
                              !gtk_toggle_button_get_active(self->all_copies);
  select_node(self, belongs_to_selection
                        ? node_index
                        : eg_flame_graph_find_function(eg_document_get_flame_graph(self->document),
                                                       line->function, line->line));
  self->keeps_cursor = true;
}

/* Returns the inlined child of `parent_index` for `function` with the greatest weight, or
 * EG_INVALID_INDEX. */
static guint32 find_inlined_child(const EgFlameGraph *graph, guint32 parent_index, guint32 function) {
  if (parent_index == EG_INVALID_INDEX || graph->calls != &graph->call_tree)
    return EG_INVALID_INDEX;
  guint32 best = EG_INVALID_INDEX;
  const EgNode *node = &graph->nodes[parent_index];
  for (guint32 child = node->first_child; child < node->first_child + node->n_children; child++) {
    const EgFrame *frame = eg_flame_graph_get_frame(graph, child);
    if (frame->function == function && frame->status == EG_STATUS_INLINED &&
        (best == EG_INVALID_INDEX || graph->nodes[child].total > graph->nodes[best].total))
      best = child;
  }
  return best;
}

/* Prefers the copy that was inlined at the current line to the copy with the greatest weight. */
static void on_call_activated(EgSourceBrowser *self, guint index) {
  const EgSourceLine *line = get_current_line(self);
  if (!line || index >= line->n_calls)
    return;
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  guint32 function =
      eg_line_weights_get_inlined_call(eg_source_view_get_weights(self->view), line, index)->function;
  guint32 node_index =
      line->is_own ? find_inlined_child(graph, eg_document_get_selected_node(self->document), function)
                   : EG_INVALID_INDEX;
  if (node_index == EG_INVALID_INDEX)
    node_index =
        find_inlined_child(graph, eg_flame_graph_find_function(graph, line->function, line->line), function);
  select_node(self,
              node_index == EG_INVALID_INDEX ? eg_flame_graph_find_function(graph, function, 0) : node_index);
}

static void on_edit(EgSourceBrowser *self) {
  if (self->file)
    eg_open_in_editor(GTK_WIDGET(self), self->document, self->file, eg_source_view_get_line(self->view));
}

static void on_located(gpointer widget, GFile *located) {
  EgSourceBrowser *self = widget;
  if (self->file && g_file_peek_path(located))
    eg_source_mapping_save(self->file, g_file_peek_path(located));
}

static void on_locate(EgSourceBrowser *self) {
  g_autofree char *name = eg_ellipsize_text(eg_path_get_basename(self->file), 60);
  g_autofree char *title = g_strdup_printf(_("Locate %s"), name);
  eg_file_chooser_show(eg_file_chooser_new(self, title, GTK_FILE_CHOOSER_ACTION_OPEN, on_located));
}

GtkWidget *eg_source_browser_new(EgDocument *document) {
  EgSourceBrowser *self = g_object_new(EG_TYPE_SOURCE_BROWSER, NULL);
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
  return GTK_WIDGET(self);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_SOURCE_BROWSER(object)->job_slot);
  g_clear_pointer(&EG_SOURCE_BROWSER(object)->file, g_free);
  if (EG_SOURCE_BROWSER(object)->view)
    eg_source_view_destroy(EG_SOURCE_BROWSER(object)->view);
  G_OBJECT_CLASS(eg_source_browser_parent_class)->dispose(object);
}

static void eg_source_browser_class_init(EgSourceBrowserClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_source_init();
  g_type_ensure(EG_TYPE_SOURCE_VIEW);
  g_type_ensure(EG_TYPE_SOURCE_DETAILS);
  g_type_ensure(EG_TYPE_DISASSEMBLY_PANE);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("source/source-browser"));
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, pages);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, status);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, locate);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, columns);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, title);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, note);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, scope);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, all_copies);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, warning);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, warning_text);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, view);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, details);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, details_separator);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, paned);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, disassembly_toggle);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, status_disassembly_toggle);
  gtk_widget_class_bind_template_child(widget_class, EgSourceBrowser, disassembly);
  gtk_widget_class_bind_template_callback(widget_class, on_position_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_scope_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_line_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_line_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_call_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_edit);
  gtk_widget_class_bind_template_callback(widget_class, on_locate);
}

static void eg_source_browser_init(EgSourceBrowser *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_size_group_add_widget(self->columns, eg_source_view_get_gutter(self->view));
  g_settings_bind(eg_get_settings(), "show-disassembly", self->disassembly_toggle, "active",
                  G_SETTINGS_BIND_DEFAULT);
  g_object_bind_property(self->disassembly_toggle, "active", self->status_disassembly_toggle, "active",
                         G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  g_object_bind_property(self->disassembly_toggle, "active", self->disassembly, "visible",
                         G_BINDING_SYNC_CREATE);
  g_object_bind_property(self->disassembly_toggle, "active", self->details, "visible",
                         G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
  g_object_bind_property(self->details, "visible", self->details_separator, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped(self->disassembly, "notify::visible", G_CALLBACK(on_disassembly_toggled), self);
  g_signal_connect_after(self, "map", G_CALLBACK(update_source), NULL);
  g_signal_connect_object(eg_get_settings(), "changed::source-mappings", G_CALLBACK(update_source), self,
                          G_CONNECT_SWAPPED);
}
