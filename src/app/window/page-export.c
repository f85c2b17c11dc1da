/* Exports the current view to a file or to the clipboard. */

#include "app/window/page-private.h"

#include "app/document/document-loading.h"
#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/document/paste.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "export/exporter.h"

#include <glib/gi18n.h>

constexpr int MIN_WIDTH = 1200;

typedef struct {
  EgFlameGraph *graph;
  EgMatches *matches;
  EgImageOptions image_options;
  const EgExporter *exporter;
  char *path;           /* NULL for the clipboard */
  char *input_paths[3]; /* NULL-terminated */
  bool is_saved;
  GBytes *bytes; /* for the clipboard */
  GError *error;
} ExportJob;

/* An export that has started is finished even if its tab closes, so it ignores the cancellable. */
static void run_job(gpointer data, GCancellable *) {
  ExportJob *job = data;
  EgExportRequest request = eg_make_export_request(job->graph, &job->image_options);
  if (job->path)
    job->is_saved = eg_export_to_file(job->exporter, &request, job->path,
                                      (const char *const *)job->input_paths, &job->error);
  else
    job->bytes = eg_export_to_bytes(job->exporter, &request, &job->error);
}

static void complete_job(gpointer owner, gpointer data) {
  ExportJob *job = data;
  g_autoptr(GdkTexture) texture = job->bytes ? gdk_texture_new_from_bytes(job->bytes, &job->error) : NULL;
  if (texture)
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(owner), texture);
  g_autofree char *message = job->is_saved ? g_strdup_printf(_("Saved “%s”"), eg_path_get_basename(job->path))
                             : texture     ? g_strdup(_("Copied to clipboard"))
                                           : g_strdup_printf(_("Not exported. %s"), job->error->message);
  eg_show_toast(owner, eg_toast_new(message));
}

static void clear_job(gpointer data) {
  ExportJob *job = data;
  eg_flame_graph_unref(job->graph);
  g_clear_pointer(&job->matches, eg_matches_unref);
  g_clear_pointer(&job->bytes, g_bytes_unref);
  g_clear_error(&job->error);
  char *strings[] = {(char *)job->image_options.title, job->path, job->input_paths[0], job->input_paths[1]};
  for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
    g_free(strings[i]);
}

static void start_export(EgPage *self, const EgExporter *exporter, const char *path) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(ExportJob)};
  const EgDocument *document = self->document;
  EgMatches *matches = eg_document_get_matches(document);
  GFile *baseline = eg_document_get_baseline(document);
  ExportJob job = {.graph = eg_flame_graph_ref(eg_document_get_flame_graph(document)),
                   .matches = matches ? eg_matches_ref(matches) : NULL,
                   .exporter = exporter,
                   .path = g_strdup(path),
                   .input_paths = {g_file_get_path(eg_document_get_file(document)),
                                   baseline ? g_file_get_path(baseline) : NULL}};
  job.image_options = (EgImageOptions){
      .width = CLAMP(gtk_widget_get_width(GTK_WIDGET(self->graph_view)), MIN_WIDTH, EG_MAX_IMAGE_WIDTH),
      .theme = eg_get_current_theme(),
      .title = g_strdup(eg_document_get_name(document)),
      .color_mode = eg_document_get_color_mode(document),
      .is_icicle = eg_document_is_icicle(document),
      .matches = job.matches};
  eg_flame_graph_view_get_visible_range(self->graph_view, &job.image_options.left, &job.image_options.right);
  /* An export does not supersede an earlier one, so each has its own slot. */
  GCancellable **slot = g_new0(GCancellable *, 1);
  g_ptr_array_add(self->export_slots, slot);
  eg_job_start(self, slot, &job_class, &job);
}

/* A known extension in the name of `file` overrides the exporter that the menu selected. */
static void on_file_chosen(gpointer page, GFile *file) {
  EgPage *self = page;
  const char *path = g_file_peek_path(file);
  if (!path) {
    eg_show_toast(self, eg_toast_new(_("Not exported. Choose a folder on this computer.")));
    return;
  }
  const EgExporter *exporter = eg_find_exporter_by_filename(path);
  start_export(self, exporter ? exporter : self->default_exporter, path);
}

void eg_page_export_view(EgPage *self, const EgExporter *exporter) {
  const char *extension = exporter->extension;
  const char *paste_name = eg_paste_get_name(eg_document_get_file(self->document));
  g_autofree char *base =
      paste_name ? g_strdup(paste_name) : g_file_get_basename(eg_document_get_file(self->document));
  g_autofree char *stem = g_filename_display_name(base);
  if (strrchr(stem, '.') > stem)
    *strrchr(stem, '.') = '\0';
  g_autofree char *name =
      g_strconcat(stem, g_str_has_suffix(base, extension) ? "-view" : "", extension, NULL);
  g_autoptr(GFile) directory = eg_document_get_directory(self->document);
  GtkFileChooser *chooser =
      eg_file_chooser_new(self, _("Export"), GTK_FILE_CHOOSER_ACTION_SAVE, on_file_chosen);
  self->default_exporter = exporter;
  if (directory)
    gtk_file_chooser_set_current_folder(chooser, directory, NULL);
  gtk_file_chooser_set_current_name(chooser, name);
  eg_file_chooser_show(chooser);
}

void eg_page_copy_image(EgPage *self) {
  start_export(self, &eg_png_exporter, NULL);
}
