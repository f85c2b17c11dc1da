/* Ctrl+V opens the text or the files on the clipboard. */

#include "app/window/window-private.h"

#include "app/document/busy.h"
#include "app/document/paste.h"
#include "app/widgets/widgets.h"

static void on_text_read(GObject *window, GAsyncResult *result, gpointer) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GFile) file = eg_paste_read_finish(result, &error);
  if (!EG_WINDOW(window)->tabs)
    return;
  if (file)
    eg_window_open_file(EG_WINDOW(window), file);
  else
    eg_show_toast(window, eg_toast_new(error->message));
}

static void on_files_read(GObject *clipboard, GAsyncResult *result, gpointer window) {
  g_autoptr(EgWindow) self = window;
  const GValue *value = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  for (GSList *files = value && self->tabs ? g_value_get_boxed(value) : NULL; files; files = files->next)
    eg_window_open_file(self, files->data);
  eg_busy_release();
}

static void paste_clipboard(GSimpleAction *, GVariant *, gpointer window) {
  GdkClipboard *clipboard = gtk_widget_get_clipboard(window);
  if (gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), "text/uri-list")) {
    eg_busy_hold();
    gdk_clipboard_read_value_async(clipboard, GDK_TYPE_FILE_LIST, G_PRIORITY_DEFAULT, NULL, on_files_read,
                                   g_object_ref(window));
  } else {
    eg_paste_read_async(clipboard, window, on_text_read);
  }
}

void eg_window_init_paste(EgWindow *self) {
  static const GActionEntry entries[] = {{"paste", paste_clipboard}};
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  /* An application accelerator would take Ctrl+V from the entries. */
  GtkEventController *shortcuts = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(shortcuts),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("<Control>v"), gtk_named_action_new("win.paste")));
  gtk_widget_add_controller(GTK_WIDGET(self), shortcuts);
}
