#include "app/window/page-private.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/document/settings.h"
#include "app/widgets/widgets.h"
#include "base/error.h"
#include "base/text.h"
#include "describe/diagnostic-text.h"
#include "model/analysis/diagnostics.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>

constexpr double PANE_HEIGHT_FRACTION = 0.45;
constexpr double TABLE_HEIGHT_FRACTION = 0.75;

G_DEFINE_FINAL_TYPE(EgPage, eg_page, ADW_TYPE_BIN)

/* Also true during a reload after the first load was cancelled at its partial profile. */
static bool is_completing_partial_profile(const EgDocument *document) {
  const EgProfile *profile = eg_document_get_profile(document);
  return eg_document_is_loading(document) && profile && eg_profile_is_partial(profile);
}

static void show_progress(EgPage *self) {
  const EgDocument *document = self->document;
  const char *stage = eg_document_get_progress_stage(document);
  double fraction = eg_document_get_progress_fraction(document);
  gtk_revealer_set_reveal_child(self->progress_revealer, stage != NULL);
  if (!stage || is_completing_partial_profile(document))
    return;
  gtk_stack_set_visible_child_name(self->states, "loading");
  gtk_label_set_text(self->progress_label, stage);
  if (fraction < 0)
    gtk_progress_bar_pulse(self->progress_bar);
  else
    gtk_progress_bar_set_fraction(self->progress_bar, fraction);
}

static void show_failure(EgPage *self) {
  const EgDocument *document = self->document;
  const GError *error = eg_document_get_load_error(document);
  bool was_cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autofree char *message = eg_text_make_printable(error->message, strlen(error->message));
  if (eg_document_get_flame_graph(document)) {
    g_autofree char *title = g_strdup_printf(_("Not reloaded. %s"), message);
    if (!was_cancelled && eg_document_is_adding_remarks(document))
      eg_page_show_remarks_error(self, message);
    else if (!was_cancelled)
      eg_show_toast(self, eg_toast_new(title));
    return;
  }
  bool needs_program = g_error_matches(error, EG_ERROR, EG_ERROR_NEEDS_BINARY);
  gtk_widget_set_visible(self->program_button, needs_program);
  g_autofree char *title = g_strdup_printf(
      needs_program ? _("Which Program Wrote “%s”?") : _("Cannot Open “%s”"), eg_document_get_name(document));
  g_autofree char *markup = g_markup_escape_text(message, -1);
  adw_status_page_set_icon_name(self->failure, was_cancelled   ? "process-stop-symbolic"
                                               : needs_program ? "application-x-executable-symbolic"
                                                               : "dialog-warning-symbolic");
  adw_status_page_set_title(self->failure, was_cancelled ? _("Loading Cancelled") : title);
  adw_status_page_set_description(self->failure, markup);
}

static char *format_banner_text(const EgDiagnosticGroup *group) {
  g_autofree char *headline = eg_diagnostic_group_format_headline(group);
  const char *subject = g_array_index(group->entries, EgDiagnosticEntry, 0).diagnostic->subject;
  if (!subject || subject[0] != '/')
    return g_steal_pointer(&headline);
  return g_strdup_printf(group->entries->len > 1 ? _("%s (%s and others)") : "%s (%s)", headline,
                         eg_path_get_basename(subject));
}

static void show_banner(EgPage *self) {
  const GArray *groups = eg_document_get_diagnostics(self->document);
  guint serious_count = 0;
  while (serious_count < groups->len &&
         eg_diagnostic_group_is_serious(&g_array_index(groups, EgDiagnosticGroup, serious_count)))
    serious_count++;
  gtk_widget_set_visible(self->banner, serious_count > 0 && !is_completing_partial_profile(self->document));
  if (serious_count == 0)
    return;
  g_autofree char *headline = format_banner_text(&g_array_index(groups, EgDiagnosticGroup, 0));
  g_autofree char *with_others =
      g_strdup_printf(ngettext("%s, and %u more problem", "%s, and %u more problems", serious_count - 1),
                      headline, serious_count - 1);
  gtk_label_set_text(self->banner_label, serious_count > 1 ? with_others : headline);
}

static void show_load_state(EgPage *self) {
  const EgDocument *document = self->document;
  const EgProfile *profile = eg_document_get_profile(document);
  if (self->changed_toast)
    adw_toast_dismiss(self->changed_toast);
  if (eg_document_get_load_error(document))
    show_failure(self);
  /* A progress bar that has pulsed keeps the frame clock running, even while hidden, until it gets a
   * fraction. */
  gtk_progress_bar_set_fraction(self->progress_bar, 0);
  gtk_widget_set_visible(self->partial_notice, is_completing_partial_profile(document));
  if (profile && eg_profile_is_partial(profile))
    show_banner(self);
  /* A quick reload does not hide the graph. */
  bool is_log = profile && eg_profile_has_only_decisions(profile);
  gtk_stack_set_visible_child_name(self->states, is_log                                 ? "decisions"
                                                 : profile                              ? "profile"
                                                 : eg_document_get_load_error(document) ? "failure"
                                                                                        : "loading");
}

static void show_legend(EgPage *self) {
  g_autoptr(GArray) entries = eg_build_legend(eg_document_get_flame_graph(self->document),
                                              eg_document_get_color_mode(self->document));
  eg_legend_bar_set_entries(self->legend, _("Legend"), entries, true);
}

static void show_category_legend(EgPage *self) {
  g_autoptr(GArray) entries = eg_build_category_legend(eg_document_get_flame_graph(self->document));
  /* If the entries do not fit, the first one labels the menu button. */
  eg_legend_bar_set_entries(self->category_legend,
                            entries->len ? g_array_index(entries, EgLegendEntry, 0).name : "", entries,
                            eg_document_get_color_mode(self->document) != EG_COLOR_BY_MODULE);
  gtk_widget_set_visible(GTK_WIDGET(self->category_legend), entries->len > 0);
}

static void show_profile(EgPage *self) {
  const EgDocument *document = self->document;
  const EgProfile *profile = eg_document_get_profile(document);
  bool is_diff = eg_document_get_options(document)->is_diff;
  show_banner(self);
  gtk_widget_set_visible(self->normalize_button, is_diff);
  gtk_widget_set_visible(self->source_button, !is_diff);
  gtk_widget_set_visible(self->inlining_button, !is_diff);
  eg_page_present_remarks(self);
  gtk_widget_set_visible(self->timeline_button, profile->time_span.end != 0);
  if (!profile->time_span.end)
    gtk_widget_set_visible(GTK_WIDGET(self->timeline), false);
  if ((is_diff || eg_profile_has_flat_report(profile)) && !self->has_opened_pane)
    eg_page_show_pane(self, "functions");
  /* The full profile replaces a partial one without user action, so it must not take the focus. */
  if (gtk_widget_get_mapped(GTK_WIDGET(self)) && !self->shows_partial_profile)
    gtk_widget_grab_focus(GTK_WIDGET(self->graph_view));
  self->shows_partial_profile = eg_profile_is_partial(profile);
}

static void offer_reload(EgPage *self) {
  if (self->changed_toast)
    return;
  g_autofree char *title =
      g_strdup_printf(_("“%s” has changed on disk"), eg_document_get_name(self->document));
  g_set_weak_pointer(&self->changed_toast, eg_toast_new(title));
  g_object_set(self->changed_toast, "button-label", _("_Reload"), "action-name", "page.reload", "timeout", 0,
               NULL);
  eg_show_toast(self, self->changed_toast);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgPage *self = observer;
  if (changes & EG_CHANGED_LOAD_STATE)
    show_load_state(self);
  if ((changes & EG_CHANGED_PROGRESS) && eg_document_is_loading(self->document))
    show_progress(self);
  if (changes & EG_CHANGED_PROFILE)
    show_profile(self);
  if (changes & (EG_CHANGED_PROFILE | EG_CHANGED_STYLE))
    show_legend(self);
  if (changes & (EG_CHANGED_FLAME_GRAPH | EG_CHANGED_STYLE))
    show_category_legend(self);
  if (changes & EG_CHANGED_OPTIONS)
    gtk_widget_set_visible(self->history_buttons, eg_document_can_go_back(self->document) ||
                                                      eg_document_can_go_forward(self->document));
  if (changes & EG_CHANGED_FLAME_GRAPH)
    gtk_widget_set_visible(self->no_samples,
                           eg_document_get_flame_graph(self->document)->nodes[0].samples == 0);
  if (changes & EG_CHANGED_ON_DISK)
    offer_reload(self);
  eg_page_update_actions(self);
}

void eg_page_show_pane(EgPage *self, const char *name) {
  const EgProfile *profile = eg_document_get_profile(self->document);
  bool is_table = profile && eg_profile_has_flat_report(profile);
  int height = gtk_widget_get_height(GTK_WIDGET(self));
  if (height == 0 &&
      gtk_widget_get_root(GTK_WIDGET(self))) /* A small file loads before the window is shown. */
    gtk_window_get_default_size(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), &(int){0}, &height);
  if (*name && !self->has_opened_pane && height > 0)
    gtk_paned_set_position(self->vertical_paned,
                           (int)(height * (1 - (is_table ? TABLE_HEIGHT_FRACTION : PANE_HEIGHT_FRACTION))));
  self->has_opened_pane |= *name != '\0';
  if (*name)
    gtk_stack_set_visible_child_name(self->panes, name);
  gtk_widget_set_visible(GTK_WIDGET(self->panes), *name != '\0');
  eg_page_update_actions(self);
}

static void on_program_chosen(gpointer page, GFile *file) {
  eg_document_reload_with_binary(EG_PAGE(page)->document, g_file_peek_path(file));
}

static void on_choose_program(EgPage *self) {
  g_autoptr(GFile) directory = g_file_get_parent(eg_document_get_file(self->document));
  GtkFileChooser *chooser = eg_file_chooser_new(self, _("Choose the Profiled Program"),
                                                GTK_FILE_CHOOSER_ACTION_OPEN, on_program_chosen);
  gtk_file_chooser_set_current_folder(chooser, directory, NULL);
  eg_file_chooser_show(chooser);
}

static void on_banner_closed(EgPage *self) {
  gtk_widget_set_visible(self->banner, false);
}

static void on_banner_details(EgPage *self) {
  on_banner_closed(self);
  eg_page_show_pane(self, "health");
}

EgPage *eg_page_new(EgDocument *document) {
  EgPage *self = g_object_new(EG_TYPE_PAGE, NULL);
  self->document = g_object_ref(document);
  eg_page_init_actions(self);
  eg_document_connect_changed(document, on_document_changed, self);
  eg_breadcrumb_set_document(self->breadcrumb, document);
  eg_flame_graph_view_set_document(self->graph_view, document);
  eg_inspector_set_document(self->inspector, document);
  eg_search_bar_set_document(self->search_bar, document);
  eg_timeline_set_document(self->timeline, document);
  eg_filter_bar_set_document(self->filter_bar, document);
  eg_functions_panel_set_document(self->functions, document);
  eg_callers_panel_set_document(self->callers, document);
  eg_source_panel_set_document(self->source, document);
  eg_inlining_panel_set_document(self->inlining, document);
  eg_decisions_panel_set_document(self->decisions, document);
  eg_diagnostics_panel_set_document(self->diagnostics, document);
  return self;
}

EgDocument *eg_page_get_document(const EgPage *self) {
  return self->document;
}

GActionGroup *eg_page_get_actions(const EgPage *self) {
  return G_ACTION_GROUP(self->actions);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(EG_PAGE(widget)->graph_view));
}

/* The default method would call grab_focus(), and so skip the widgets before the graph. */
static gboolean move_focus(GtkWidget *widget, GtkDirectionType direction) {
  return gtk_widget_child_focus(GTK_WIDGET(EG_PAGE(widget)->states), direction);
}

static void dispose(GObject *object) {
  EgPage *self = EG_PAGE(object);
  eg_document_close(self->document);
  g_clear_weak_pointer(&self->changed_toast);
  g_ptr_array_set_size(self->export_slots, 0);
  G_OBJECT_CLASS(eg_page_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(EG_PAGE(object)->export_slots);
  g_object_unref(EG_PAGE(object)->actions);
  g_object_unref(EG_PAGE(object)->document);
  G_OBJECT_CLASS(eg_page_parent_class)->finalize(object);
}

static void eg_page_class_init(EgPageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->grab_focus = grab_focus;
  widget_class->focus = move_focus;
  const GType children[] = {EG_TYPE_DECISIONS_PANEL, EG_TYPE_BREADCRUMB,        EG_TYPE_FLAME_GRAPH_VIEW,
                            EG_TYPE_LEGEND_BAR,      EG_TYPE_DIAGNOSTICS_PANEL, EG_TYPE_INSPECTOR,
                            EG_TYPE_SOURCE_PANEL,    EG_TYPE_SEARCH_BAR,        EG_TYPE_TIMELINE,
                            EG_TYPE_FILTER_BAR,      EG_TYPE_FUNCTIONS_PANEL,   EG_TYPE_CALLERS_PANEL,
                            EG_TYPE_INLINING_PANEL};
  for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
    g_type_ensure(children[i]);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("window/page"));
  gtk_widget_class_bind_template_child(widget_class, EgPage, states);
  gtk_widget_class_bind_template_child(widget_class, EgPage, progress_revealer);
  gtk_widget_class_bind_template_child(widget_class, EgPage, progress_label);
  gtk_widget_class_bind_template_child(widget_class, EgPage, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, EgPage, failure);
  gtk_widget_class_bind_template_child(widget_class, EgPage, program_button);
  gtk_widget_class_bind_template_callback(widget_class, on_choose_program);
  gtk_widget_class_bind_template_child(widget_class, EgPage, banner);
  gtk_widget_class_bind_template_child(widget_class, EgPage, banner_label);
  gtk_widget_class_bind_template_child(widget_class, EgPage, breadcrumb);
  gtk_widget_class_bind_template_child(widget_class, EgPage, graph_view);
  gtk_widget_class_bind_template_child(widget_class, EgPage, inspector);
  gtk_widget_class_bind_template_child(widget_class, EgPage, vertical_paned);
  gtk_widget_class_bind_template_child(widget_class, EgPage, panes);
  gtk_widget_class_bind_template_child(widget_class, EgPage, search_bar);
  gtk_widget_class_bind_template_child(widget_class, EgPage, timeline);
  gtk_widget_class_bind_template_child(widget_class, EgPage, history_buttons);
  gtk_widget_class_bind_template_child(widget_class, EgPage, filter_bar);
  gtk_widget_class_bind_template_child(widget_class, EgPage, no_samples);
  gtk_widget_class_bind_template_child(widget_class, EgPage, partial_notice);
  gtk_widget_class_bind_template_child(widget_class, EgPage, functions);
  gtk_widget_class_bind_template_child(widget_class, EgPage, callers);
  gtk_widget_class_bind_template_child(widget_class, EgPage, source);
  gtk_widget_class_bind_template_child(widget_class, EgPage, normalize_button);
  gtk_widget_class_bind_template_child(widget_class, EgPage, source_button);
  gtk_widget_class_bind_template_child(widget_class, EgPage, timeline_button);
  gtk_widget_class_bind_template_child(widget_class, EgPage, inlining);
  gtk_widget_class_bind_template_child(widget_class, EgPage, inlining_button);
  gtk_widget_class_bind_template_child(widget_class, EgPage, diagnostics);
  gtk_widget_class_bind_template_child(widget_class, EgPage, decisions);
  gtk_widget_class_bind_template_child(widget_class, EgPage, legend);
  gtk_widget_class_bind_template_child(widget_class, EgPage, category_legend);
  gtk_widget_class_bind_template_callback(widget_class, on_banner_closed);
  gtk_widget_class_bind_template_callback(widget_class, on_banner_details);
}

static void eg_page_init(EgPage *self) {
  self->export_slots = g_ptr_array_new_with_free_func(eg_job_free_slot);
  gtk_widget_init_template(GTK_WIDGET(self));
  eg_legend_bar_set_popover_below(self->category_legend);
  g_settings_bind(eg_get_settings(), "show-inspector", self->inspector, "visible", G_SETTINGS_BIND_GET);
}
