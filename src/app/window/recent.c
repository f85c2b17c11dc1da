#include "app/window/recent.h"

#include "app/widgets/widgets.h"
#include "base/text.h"

#define APPLICATION_NAME "Emberglass"
constexpr int MAX_ITEMS = 8;

void eg_add_recent_file(GFile *file) {
  g_autofree char *uri = g_file_get_uri(file);
  g_autofree char *mime_type = g_content_type_guess(uri, NULL, 0, NULL);
  GtkRecentData data = {.mime_type = mime_type, .app_name = APPLICATION_NAME, .app_exec = "emberglass %f"};
  gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int compare_by_mtime_descending(gconstpointer a, gconstpointer b) {
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

/* Most recordings are called perf.data, so the label includes the directory. */
static char *format_menu_label(const char *uri) {
  g_autofree char *path = g_filename_from_uri(uri, NULL, NULL);
  const char *home = g_get_home_dir();
  bool is_in_home = g_str_has_prefix(path, home) && path[strlen(home)] == '/';
  g_autofree char *short_text = is_in_home ? g_strconcat("~", path + strlen(home), NULL) : g_strdup(path);
  g_autofree char *printable = eg_text_make_printable(short_text, strlen(short_text));
  return eg_escape_menu_label(printable);
}

static void fill_menu(GMenu *menu) {
  g_autolist(GtkRecentInfo) items = g_list_sort(
      gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_by_mtime_descending);
  g_menu_remove_all(menu);
  for (GList *link = items; link && g_menu_model_get_n_items(G_MENU_MODEL(menu)) < MAX_ITEMS;
       link = link->next) {
    if (!gtk_recent_info_has_application(link->data, APPLICATION_NAME) || !gtk_recent_info_exists(link->data))
      continue;
    const char *uri = gtk_recent_info_get_uri(link->data);
    g_autofree char *label = format_menu_label(uri);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, "win.open-uri", "s", uri);
    g_menu_append_item(menu, item);
  }
}

static gboolean connect_recent_manager(gpointer menu) {
  g_signal_connect_swapped(gtk_recent_manager_get_default(), "changed", G_CALLBACK(fill_menu), menu);
  fill_menu(menu);
  return G_SOURCE_REMOVE;
}

GMenuModel *eg_get_recent_files_menu(void) {
  static GMenu *menu;
  if (!menu) /* The list can be long, so it is read after the first frame. */
    g_idle_add_full(G_PRIORITY_LOW, connect_recent_manager, menu = g_menu_new(), NULL);
  return G_MENU_MODEL(menu);
}
