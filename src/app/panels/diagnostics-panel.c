#include "app/panels/diagnostics-panel.h"

#include "app/document/document-loading.h"
#include "app/widgets/widgets.h"
#include "describe/diagnostic-text.h"
#include "describe/weight-text.h"
#include "model/analysis/diagnostics.h"
#include "symbols/locate/debuginfod.h"

#include <glib/gi18n.h>

constexpr guint MAX_ENTRIES = 8;

struct _EgDiagnosticsPanel {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  char *located_path;   /* the symbol path added for the load in progress, or NULL */
  bool is_stale;
  GtkStack *pages;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(EgDiagnosticsPanel, eg_diagnostics_panel, ADW_TYPE_BIN)

static void on_located(gpointer widget, GFile *file) {
  EgDiagnosticsPanel *self = widget;
  g_free(self->located_path);
  if ((self->located_path = g_file_get_path(file)))
    eg_document_reload_with_symbol_path(self->document, self->located_path);
}

static void on_locate(EgDiagnosticsPanel *self) {
  eg_file_chooser_show(eg_file_chooser_new(self, _("Locate the Binary or Its Debug File"),
                                           GTK_FILE_CHOOSER_ACTION_OPEN, on_located));
}

static void on_download_confirmed(EgDiagnosticsPanel *self) {
  eg_document_reload_with_downloads(self->document);
}

static void on_download(EgDiagnosticsPanel *self) {
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
      GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Download Symbols?"), NULL));
  g_autofree char *servers = g_utf8_make_valid(eg_debuginfod_get_servers(), -1);
  adw_message_dialog_format_body(dialog,
                                 _("The build ids of the binaries that lack symbols will be sent to %s. The "
                                   "profile itself stays on this computer."),
                                 servers);
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "download", _("_Download"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "download", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_signal_connect_object(dialog, "response::download", G_CALLBACK(on_download_confirmed), self,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

static bool is_remedied_by_file(EgDiagnosticKind kind) {
  return kind == EG_DIAGNOSTIC_BINARY_MISSING || kind == EG_DIAGNOSTIC_BINARY_REBUILT ||
         kind == EG_DIAGNOSTIC_BINARY_UNREADABLE || kind == EG_DIAGNOSTIC_NO_DEBUG_INFO ||
         kind == EG_DIAGNOSTIC_KERNEL_SYMBOLS || kind == EG_DIAGNOSTIC_JIT_SYMBOLS ||
         kind == EG_DIAGNOSTIC_PDB_MISSING;
}

static void add_entries(GtkBox *box, const EgDiagnosticGroup *group) {
  for (guint i = 0; i < MIN(group->entries->len, MAX_ENTRIES); i++) {
    const EgDiagnosticEntry *entry = &g_array_index(group->entries, EgDiagnosticEntry, i);
    g_autofree char *description = eg_diagnostic_entry_describe(entry);
    g_autofree char *fraction =
        group->entries->len > 1 && entry->fraction >= 0 ? eg_format_percentage(entry->fraction) : NULL;
    g_autofree char *text =
        description && fraction ? g_strdup_printf("%s (%s)", description, fraction) : g_strdup(description);
    if (i == MAX_ENTRIES - 1 && group->entries->len > MAX_ENTRIES) {
      g_free(text);
      text = g_strdup_printf(_("and %'u more"), group->entries->len - i);
    }
    if (text)
      gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", true,
                                       "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", true, NULL));
  }
}

static GtkWidget *create_row(EgDiagnosticsPanel *self, const EgDiagnosticGroup *group) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(EG_TEMPLATE("panels/diagnostic-row"));
  g_autofree char *headline = eg_diagnostic_group_format_headline(group);
  g_autofree char *advice =
      g_strjoin(" ", eg_diagnostic_get_effect(group->kind), eg_diagnostic_get_remedy(group->kind), NULL);
  g_autofree char *markup = eg_format_code_markup(advice);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "headline")), headline);
  gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_builder_get_object(builder, "row")),
                                 GTK_ACCESSIBLE_PROPERTY_LABEL, headline, -1);
  gtk_label_set_markup(GTK_LABEL(gtk_builder_get_object(builder, "advice")), markup);
  add_entries(GTK_BOX(gtk_builder_get_object(builder, "parts")), group);

  GObject *icon = gtk_builder_get_object(builder, "icon");
  bool is_serious = eg_diagnostic_group_is_serious(group);
  gtk_image_set_from_icon_name(GTK_IMAGE(icon),
                               is_serious ? "dialog-warning-symbolic" : "dialog-information-symbolic");
  gtk_widget_add_css_class(GTK_WIDGET(icon), is_serious ? "warning" : "dim-label");

  GObject *locate = gtk_builder_get_object(builder, "locate");
  GObject *download = gtk_builder_get_object(builder, "download");
  gtk_widget_set_visible(GTK_WIDGET(locate), is_remedied_by_file(group->kind));
  gtk_widget_set_visible(GTK_WIDGET(download), is_remedied_by_file(group->kind) &&
                                                   group->kind < EG_DIAGNOSTIC_KERNEL_SYMBOLS &&
                                                   eg_debuginfod_get_servers());
  g_signal_connect_swapped(locate, "clicked", G_CALLBACK(on_locate), self);
  g_signal_connect_swapped(download, "clicked", G_CALLBACK(on_download), self);
  return g_object_ref(GTK_WIDGET(gtk_builder_get_object(builder, "row")));
}

/* Builds the rows only while the panel is mapped, so that startup does not pay for them. */
static void update_list(EgDiagnosticsPanel *self) {
  if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  self->is_stale = false;
  const GArray *groups = eg_document_get_diagnostics(self->document);
  eg_list_remove_from(self->list, 0);
  for (guint i = 0; i < groups->len; i++) {
    g_autoptr(GtkWidget) row = create_row(self, &g_array_index(groups, EgDiagnosticGroup, i));
    gtk_list_box_append(self->list, row);
  }
  gtk_stack_set_visible_child_name(self->pages, groups->len ? "problems" : "empty");
}

static bool uses_file(const EgProfile *profile, const char *path) {
  for (guint32 i = 0; i < profile->n_modules; i++)
    if (g_strcmp0(profile->modules[i].binary, path) == 0 ||
        g_strcmp0(profile->modules[i].debug_file, path) == 0)
      return true;
  return g_str_has_suffix(path, "/kallsyms");
}

static void on_diagnostics_changed(EgDiagnosticsPanel *self) {
  g_autofree char *located_path = g_steal_pointer(&self->located_path);
  if (located_path && !uses_file(eg_document_get_profile(self->document), located_path))
    eg_show_toast(self, eg_toast_new(_("That file is not of a build that the profile lacks")));
  self->is_stale = true;
  update_list(self);
}

void eg_diagnostics_panel_set_document(EgDiagnosticsPanel *self, EgDocument *document) {
  self->document = document;
  g_signal_connect_object(document, "notify::diagnostics", G_CALLBACK(on_diagnostics_changed), self,
                          G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  g_free(EG_DIAGNOSTICS_PANEL(object)->located_path);
  G_OBJECT_CLASS(eg_diagnostics_panel_parent_class)->finalize(object);
}

static void eg_diagnostics_panel_class_init(EgDiagnosticsPanelClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("panels/diagnostics-panel"));
  gtk_widget_class_bind_template_child(widget_class, EgDiagnosticsPanel, pages);
  gtk_widget_class_bind_template_child(widget_class, EgDiagnosticsPanel, list);
}

static void eg_diagnostics_panel_init(EgDiagnosticsPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_after(self, "map", G_CALLBACK(update_list), NULL);
}
