/* Files dropped on the window: profiles to open, and remarks for the selected tab. */

#include "app/window/window-private.h"

#include "app/document/busy.h"
#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "loader/remark-sources.h"

typedef struct {
  GPtrArray *files;
  GPtrArray *remarks; /* the remark sources, moved out of `files` */
} Drop;

static void free_drop(gpointer data) {
  Drop *drop = data;
  g_ptr_array_unref(drop->files);
  g_ptr_array_unref(drop->remarks);
  g_free(drop);
}

static void classify_files(GTask *task, gpointer, gpointer data, GCancellable *) {
  Drop *drop = data;
  for (guint i = 0; i < drop->files->len;) {
    const char *path = g_file_peek_path(drop->files->pdata[i]);
    if (path && eg_is_remarks_source(path))
      g_ptr_array_add(drop->remarks, g_ptr_array_steal_index(drop->files, i));
    else
      i++;
  }
  g_task_return_boolean(task, true);
}

static void on_files_classified(GObject *window, GAsyncResult *result, gpointer) {
  EgWindow *self = EG_WINDOW(window);
  const Drop *drop = g_task_get_task_data(G_TASK(result));
  if (!self->tabs) /* The window has been disposed. */
    return;
  for (guint i = 0; i < drop->files->len; i++)
    eg_window_open_file(self, drop->files->pdata[i]);
  EgDocument *document =
      eg_window_get_current_page(self) ? eg_page_get_document(eg_window_get_current_page(self)) : NULL;
  for (guint i = 0; i < drop->remarks->len; i++) {
    if (document && !eg_document_get_baseline(document) && !eg_document_get_options(document)->is_diff &&
        (eg_document_get_profile(document) || eg_document_is_loading(document)))
      eg_document_add_remarks(document, g_file_peek_path(drop->remarks->pdata[i]));
    else
      eg_window_open_file(self, drop->remarks->pdata[i]);
  }
}

static gboolean on_drop(EgWindow *self, const GValue *value) {
  Drop drop = {g_ptr_array_new_with_free_func(g_object_unref),
               g_ptr_array_new_with_free_func(g_object_unref)};
  for (GSList *files = g_value_get_boxed(value); files; files = files->next)
    g_ptr_array_add(drop.files, g_object_ref(files->data));
  g_autoptr(GTask) task = g_task_new(self, NULL, on_files_classified, NULL);
  g_task_set_task_data(task, g_memdup2(&drop, sizeof drop), free_drop);
  eg_busy_track_task(task);
  g_task_run_in_thread(task, classify_files);
  gtk_window_present(GTK_WINDOW(self));
  return true;
}

static void update_hint(EgWindow *self, GParamSpec *, GtkDropTarget *target) {
  gtk_widget_set_visible(self->drop_hint, gtk_drop_target_get_current_drop(target) != NULL);
}

void eg_window_init_drop(EgWindow *self) {
  GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  /* Capture the drop before an entry or a text view accepts it as text. */
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  g_signal_connect_swapped(target, "notify::current-drop", G_CALLBACK(update_hint), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
