#include "app/source/editor.h"

#include "app/document/job.h"
#include "app/document/settings.h"
#include "app/source/source-settings.h"
#include "app/widgets/widgets.h"
#include "base/error.h"
#include "base/text.h"

#include <gio/gdesktopappinfo.h>
#include <glib/gi18n.h>

/* Standard output is reserved for selections. */
constexpr GSpawnFlags SPAWN_FLAGS = G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL;

static const struct {
  const char *programs[12];
  const char *arguments;
} known_editors[] = {
    {{"gnome-text-editor", "gedit", "pluma", "xed", "emacs", "emacsclient", "gvim", "vim", "nvim", "nano"},
     "+{line}"},
    {{"kate", "kwrite", "geany", "mousepad"}, "--line {line}"},
    {{"code", "codium", "code-oss"}, "-g {file}:{line}"},
    {{"subl", "sublime_text", "zed"}, "{file}:{line}"},
};

/* Splits `template` before substitution, so `path` stays within one argument. `path` is absolute, so it
 * cannot be parsed as an option. */
static GStrv fill_template(const char *template, const char *path, guint32 line, GError **error) {
  g_auto(GStrv) arguments = NULL;
  if (!g_shell_parse_argv(template, NULL, &arguments, error))
    return NULL;
  if (strstr(arguments[0], "{file}")) {
    eg_set_error(error, EG_ERROR_USAGE, _("its command must start with a program"));
    return NULL;
  }
  g_autofree char *line_text = g_strdup_printf("%u", line);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  guint path_count = 0;
  for (char **argument = arguments; *argument; argument++) {
    g_autoptr(GString) filled = g_string_new(*argument);
    g_string_replace(filled, "{line}", line_text, 0); /* first, since `path` may contain "{line}" */
    path_count += g_string_replace(filled, "{file}", path, 0);
    g_strv_builder_add(command, filled->str);
  }
  if (path_count == 0)
    g_strv_builder_add(command, path);
  return g_strv_builder_end(command);
}

static bool run_template(const char *template, const char *path, guint32 line, GError **error) {
  g_auto(GStrv) command = fill_template(template, path, line, error);
  return command && g_spawn_async(NULL, command, NULL, SPAWN_FLAGS, NULL, NULL, NULL, error);
}

/* Returns the command template for `editor`, or NULL if its line argument is unknown. */
static char *find_editor_template(GAppInfo *editor) {
  const char *program = g_app_info_get_executable(editor);
  for (gsize i = 0; program && i < G_N_ELEMENTS(known_editors); i++)
    if (g_strv_contains(known_editors[i].programs, eg_path_get_basename(program))) {
      g_autofree char *quoted = g_shell_quote(program);
      return g_strjoin(" ", quoted, known_editors[i].arguments, NULL);
    }
  return NULL;
}

static bool launch_editor(GAppInfo *editor, const char *path, GError **error) {
  g_autofree char *uri = g_filename_to_uri(path, NULL, error);
  return uri && g_desktop_app_info_launch_uris_as_manager(G_DESKTOP_APP_INFO(editor), &(GList){uri}, NULL,
                                                          SPAWN_FLAGS, NULL, NULL, NULL, NULL, error);
}

/* Uses the handler of text/plain, because the handler of the file's own type might execute it. */
static bool run_desktop_editor(const char *path, guint32 line, GError **error) {
  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", false);
  if (!editor)
    return eg_set_error(error, EG_ERROR_USAGE, _("none is installed; name one in Preferences"));
  g_autofree char *template = find_editor_template(editor);
  if (!template)
    return launch_editor(editor, path, error);
  if (!g_desktop_app_info_get_boolean(G_DESKTOP_APP_INFO(editor), "Terminal"))
    return run_template(template, path, line, error);

  g_autofree char *program = g_shell_quote(g_app_info_get_executable(editor));
  g_autofree char *command = g_strdup_printf("%s +%u", program, line);
  g_autoptr(GAppInfo) in_terminal =
      g_app_info_create_from_commandline(command, NULL, G_APP_INFO_CREATE_NEEDS_TERMINAL, error);
  return in_terminal && launch_editor(in_terminal, path, error);
}

typedef struct {
  EgSourceSearchPaths search_paths;
  char *file;
  guint32 line;
  char *path;
} LookupJob;

static void run_job(gpointer data, GCancellable *) {
  LookupJob *job = data;
  job->path = eg_source_search_paths_find(&job->search_paths, job->file);
  if (job->path && !g_file_test(job->path, G_FILE_TEST_IS_REGULAR))
    g_clear_pointer(&job->path, g_free);
}

static void complete_job(gpointer widget, gpointer data) {
  const LookupJob *job = data;
  g_autofree char *template = g_strstrip(g_settings_get_string(eg_get_settings(), "editor-command"));
  g_autoptr(GError) error = NULL;
  g_autofree char *message = NULL;
  if (!job->path)
    message = g_strdup_printf(_("Cannot find %s; locate it under Source"), eg_path_get_basename(job->file));
  else if (!(*template ? run_template(template, job->path, job->line, &error)
                       : run_desktop_editor(job->path, job->line, &error)))
    message = g_strdup_printf(_("Cannot start the editor: %s"), error->message);
  if (message)
    eg_show_toast(widget, eg_toast_new(message));
}

static void clear_job(gpointer data) {
  LookupJob *job = data;
  eg_source_search_paths_clear(&job->search_paths);
  g_free(job->file);
  g_free(job->path);
}

void eg_open_in_editor(GtkWidget *widget, const EgDocument *document, const char *file, guint32 line) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(LookupJob)};
  if (!file) {
    eg_show_toast(widget, eg_toast_new(_("The profile gives no file and line for this bar")));
    return;
  }
  GCancellable **slot = g_new0(GCancellable *, 1);
  g_object_set_data_full(G_OBJECT(widget), "editor-search", slot, eg_job_free_slot);
  eg_job_start(widget, slot, &job_class,
               &(LookupJob){eg_get_source_search_paths(document), g_strdup(file), line});
}
