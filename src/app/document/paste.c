#include "app/document/paste.h"

#include "app/document/busy.h"
#include "base/error.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <sys/mman.h>

static GFile *create_memory_file(GOutputStream *memory) {
  static guint paste_count;
  g_autofree char *path =
      g_strdup_printf("/proc/self/fd/%d", g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(memory)));
  GFile *file = g_file_new_for_path(path);
  g_object_set_data_full(G_OBJECT(file), "paste-memory", g_object_ref(memory), g_object_unref);
  g_object_set_data_full(G_OBJECT(file), "paste-name",
                         ++paste_count > 1 ? g_strdup_printf(_("Pasted Text %u"), paste_count)
                                           : g_strdup(_("Pasted Text")),
                         g_free);
  return file;
}

static void on_text_copied(GObject *memory, GAsyncResult *result, gpointer data) {
  g_autoptr(GTask) task = data;
  GError *error = NULL;
  if (g_output_stream_splice_finish(G_OUTPUT_STREAM(memory), result, &error) >= 0)
    g_task_return_pointer(task, create_memory_file(G_OUTPUT_STREAM(memory)), g_object_unref);
  else
    g_task_return_error(task, error);
}

static void on_clipboard_opened(GObject *clipboard, GAsyncResult *result, gpointer data) {
  g_autoptr(GTask) task = data;
  g_autoptr(GInputStream) text = gdk_clipboard_read_finish(GDK_CLIPBOARD(clipboard), result, NULL, NULL);
  int fd = text ? memfd_create("paste", MFD_CLOEXEC) : -1;
  if (fd < 0) {
    g_task_return_new_error(task, EG_ERROR, EG_ERROR_UNREADABLE, "%s",
                            text ? g_strerror(errno) : _("The clipboard holds no text"));
    return;
  }
  g_autoptr(GOutputStream) memory = g_unix_output_stream_new(fd, true);
  g_output_stream_splice_async(memory, text, G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE, G_PRIORITY_DEFAULT, NULL,
                               on_text_copied, g_steal_pointer(&task));
}

void eg_paste_read_async(GdkClipboard *clipboard, gpointer owner, GAsyncReadyCallback callback) {
  static const char *types[] = {"text/plain;charset=utf-8", "text/plain", NULL};
  GTask *task = g_task_new(owner, NULL, callback, NULL);
  eg_busy_track_task(task);
  gdk_clipboard_read_async(clipboard, types, G_PRIORITY_DEFAULT, NULL, on_clipboard_opened, task);
}

GFile *eg_paste_read_finish(GAsyncResult *result, GError **error) {
  return g_task_propagate_pointer(G_TASK(result), error);
}

const char *eg_paste_get_name(GFile *file) {
  return g_object_get_data(G_OBJECT(file), "paste-name");
}
