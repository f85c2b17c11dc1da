/* The `win.` actions. */

#include "app/window/window-private.h"

#include "app/document/document-loading.h"
#include "app/document/settings.h"
#include "app/widgets/widgets.h"
#include "app/window/example.h"
#include "app/window/preferences.h"
#include "app/window/window-record.h"
#include "base/files.h"

#include <glib/gi18n.h>

static void on_file_chosen(gpointer window, GFile *file) {
  eg_window_open_file(window, file);
}

static void show_chooser_in_profile_directory(EgWindow *self, GtkFileChooser *chooser) {
  EgPage *page = eg_window_get_current_page(self);
  g_autoptr(GFile) directory = page ? eg_document_get_directory(eg_page_get_document(page)) : NULL;
  if (directory)
    gtk_file_chooser_set_current_folder(chooser, directory, NULL);
  eg_file_chooser_show(chooser);
}

/* The chooser has no filter, because formats are detected by content. */
static void open_files(GSimpleAction *, GVariant *, gpointer window) {
  GtkFileChooser *chooser =
      eg_file_chooser_new(window, _("Open Profiles"), GTK_FILE_CHOOSER_ACTION_OPEN, on_file_chosen);
  gtk_file_chooser_set_select_multiple(chooser, true);
  show_chooser_in_profile_directory(window, chooser);
}

static gint64 get_file_mtime(GFile *file) {
  struct stat status;
  return g_file_peek_path(file) && stat(g_file_peek_path(file), &status) == 0 ? eg_file_get_mtime(&status)
                                                                              : 0;
}

/* The older file is "before". */
static void on_comparison_file_chosen(gpointer window, GFile *other) {
  const EgDocument *original =
      eg_window_get_current_page(window) ? eg_page_get_document(eg_window_get_current_page(window)) : NULL;
  if (!original || !eg_document_get_profile(original))
    return;
  g_autoptr(EgDocument) comparison = eg_document_new_comparison(
      original, other, get_file_mtime(other) > get_file_mtime(eg_document_get_file(original)));
  eg_window_add_document(window, comparison);
}

static void choose_comparison_file(GSimpleAction *, GVariant *, gpointer window) {
  show_chooser_in_profile_directory(window, eg_file_chooser_new(window, _("Compare With"),
                                                                GTK_FILE_CHOOSER_ACTION_OPEN,
                                                                on_comparison_file_chosen));
}

static void open_directory(GSimpleAction *, GVariant *, gpointer window) {
  eg_file_chooser_show(eg_file_chooser_new(window, _("Open a Folder from “perf record --threads”"),
                                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_file_chosen));
}

static void open_uri(GSimpleAction *, GVariant *uri, gpointer window) {
  g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));
  eg_window_open_file(window, file);
}

static void open_example(GSimpleAction *, GVariant *, gpointer window) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GFile) file = eg_extract_example(&error);
  if (file)
    eg_window_open_file(window, file);
  else
    eg_show_toast(window, eg_toast_new(error->message));
}

static void close_tab(GSimpleAction *, GVariant *, gpointer window) {
  AdwTabView *tabs = EG_WINDOW(window)->tabs;
  if (adw_tab_view_get_selected_page(tabs))
    adw_tab_view_close_page(tabs, adw_tab_view_get_selected_page(tabs));
  else
    gtk_window_close(window);
}

static void reload_current_tab(gpointer window) {
  if (eg_window_get_current_page(window))
    eg_document_reload(eg_page_get_document(eg_window_get_current_page(window)));
}

static void show_preferences(GSimpleAction *, GVariant *, gpointer window) {
  GtkWindow *preferences = g_object_new(EG_TYPE_PREFERENCES, "transient-for", window, NULL);
  g_signal_connect_object(preferences, "symbol-paths-changed", G_CALLBACK(reload_current_tab), window,
                          G_CONNECT_SWAPPED);
  gtk_window_present(preferences);
}

void eg_window_init_actions(EgWindow *self) {
  static const GActionEntry entries[] = {
      {"open", open_files},
      {"open-folder", open_directory},
      {"open-uri", open_uri, "s"},
      {"open-example", open_example},
      {"close-tab", close_tab},
      {"preferences", show_preferences},
      {"compare", choose_comparison_file},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), "compare")),
                              false);
  eg_window_init_record_actions(self);
  g_autoptr(GAction) inspector = g_settings_create_action(eg_get_settings(), "show-inspector");
  g_action_map_add_action(G_ACTION_MAP(self), inspector);
}
