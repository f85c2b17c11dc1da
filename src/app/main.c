#include "config.h"

#include "app/document/busy.h"
#include "app/document/document-loading.h"
#include "app/document/settings.h"
#include "app/window/window.h"
#include "base/locale.h"
#include "base/options.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int EXIT_USAGE = 2;

static gboolean should_open_example;
static gboolean should_print_version;
static char **arguments;
static EgDocument *first_document; /* loads while GTK starts and the window is built */

static const GOptionEntry options[] = {
    EG_SWITCH_OPTION("example", &should_open_example, N_("Open the bundled example")),
    EG_SWITCH_OPTION("version", &should_print_version, N_("Print the version")),
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, N_("[FILE…]")},
    G_OPTION_ENTRY_NULL,
};

static const struct {
  const char *action;
  const char *keys[3];
} shortcuts[] = {
    {"app.quit", {"<Control>q"}},
    {"win.open", {"<Control>o"}},
    {"win.record", {"<Control>n"}},
    {"win.record-again", {"<Control><Shift>r"}},
    {"win.close-tab", {"<Control>w"}},
    {"win.preferences", {"<Control>comma"}},
    {"win.show-inspector", {"F9"}},
    {"page.reload", {"<Control>r", "F5"}},
    {"page.zoom-to(uint32 0)", {"<Control>0"}},
    {"page.toggle-grouping", {"<Control>l"}},
    {"page.toggle-inlined(uint32 1)", {"<Control>k"}},
    {"page.toggle-inlined(uint32 2)", {"<Control>i"}},
    {"page.bottom-up", {"<Control>b"}},
    {"page.find", {"<Control>f"}},
    {"page.step(1)", {"<Control>g"}},
    {"page.step(-1)", {"<Control><Shift>g"}},
    {"page.back", {"<Alt>Left"}},
    {"page.forward", {"<Alt>Right"}},
    {"page.timeline", {"<Control>t"}},
    {"page.pane::functions", {"<Control>1"}},
    {"page.pane::callers", {"<Control>2"}},
    {"page.pane::source", {"<Control>3"}},
    {"page.pane::inlining", {"<Control>4"}},
    {"page.pane::health", {"<Control>5"}},
    {"page.export::png", {"<Control>s"}},
    {"page.copy-picture", {"<Control><Shift>c"}},
    {"win.compare", {"<Control>d"}},
};

static void quit_application(GSimpleAction *, GVariant *, gpointer application) {
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
  for (GList *link = windows; link; link = link->next)
    gtk_window_close(link->data);
}

static void show_about(GSimpleAction *, GVariant *, gpointer application) {
  adw_show_about_window(gtk_application_get_active_window(application), "application-name", _("Emberglass"),
                        "application-icon", APP_ID, "version", PACKAGE_VERSION, "developer-name",
                        _("The Emberglass contributors"), "comments",
                        _("Flame graphs in which every inlined function has its own bar"), "license-type",
                        GTK_LICENSE_MIT_X11, "translator-credits", _("translator-credits"), NULL);
}

static void on_startup(GtkApplication *application) {
  static const GActionEntry actions[] = {{"quit", quit_application}, {"about", show_about}};
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
  gtk_window_set_default_icon_name(APP_ID);
  eg_busy_add_action(application);
}

static EgWindow *present_window(GtkApplication *application) {
  GtkWindow *active = gtk_application_get_active_window(application);
  EgWindow *window = active ? EG_WINDOW(active) : eg_window_new(application);
  gtk_window_present(GTK_WINDOW(window));
  return window;
}

static void on_activate(GtkApplication *application) {
  EgWindow *window = present_window(application);
  if (should_open_example)
    g_action_group_activate_action(G_ACTION_GROUP(window), "open-example", NULL);
  should_open_example = false;
}

static void on_open(GtkApplication *application, GFile **files, int file_count) {
  int opened_count = 0;
  if (!gtk_application_get_active_window(application)) {
    g_autoptr(EgDocument) first =
        first_document ? g_steal_pointer(&first_document) : eg_document_new(files[0]);
    opened_count++;
    eg_window_add_document(eg_window_new(application), first);
  }
  EgWindow *window = present_window(application);
  while (opened_count < file_count)
    eg_window_open_file(window, files[opened_count++]);
}

/* Returns whether standard output is a terminal, a pipe or a file, rather than the desktop's log. Selections
 * must then be printed by this process, not by a running instance. */
static bool has_stdout_reader(void) {
  struct stat status;
  bool is_log = g_log_writer_is_journald(STDOUT_FILENO) || g_getenv("GIO_LAUNCHED_DESKTOP_FILE_PID");
  return isatty(STDOUT_FILENO) || (!is_log && fstat(STDOUT_FILENO, &status) == 0 && !S_ISCHR(status.st_mode));
}

static int open_arguments(GApplication *application) {
  GPtrArray *files = eg_get_command_line_files();
  for (char **argument = arguments; *argument; argument++)
    g_ptr_array_add(files, g_file_new_for_commandline_arg(*argument));
  if (g_application_get_flags(application) & G_APPLICATION_NON_UNIQUE)
    first_document = eg_document_new(files->pdata[0]);
  g_autoptr(GError) error = NULL;
  if (!g_application_register(application, NULL, &error)) {
    g_printerr("emberglass: %s\n", error->message);
    return EXIT_FAILURE;
  }
  g_application_open(application, (GFile **)files->pdata, (int)files->len, "");
  return -1;
}

static int on_handle_local_options(GApplication *application) {
  const EgLoadOptions *load_options = eg_get_command_line_options();
  g_autoptr(GError) error = NULL;
  if (should_print_version) {
    g_print("emberglass %s\n", PACKAGE_VERSION);
    return EXIT_SUCCESS;
  }
  if (!eg_load_options_validate(load_options, &error)) {
    g_printerr("emberglass: %s\n", error->message);
    return EXIT_USAGE;
  }
  if (has_stdout_reader() || should_open_example || eg_load_options_has_any(load_options))
    g_application_set_flags(application, g_application_get_flags(application) | G_APPLICATION_NON_UNIQUE);
  return arguments ? open_arguments(application) : -1;
}

int main(int argc, char **argv) {
  eg_locale_init();
  signal(SIGPIPE, SIG_IGN);
  /* Otherwise a file chooser has GLib 2.74 reload its MIME cache, while a thread reads the old one. */
  g_content_type_get_mime_dirs();

  g_autoptr(AdwApplication) application = adw_application_new(APP_ID, G_APPLICATION_HANDLES_OPEN);
  g_autofree GOptionEntry *load_options = eg_load_options_get_entries(eg_get_command_line_options());
  g_application_add_main_option_entries(G_APPLICATION(application), options);
  g_application_add_main_option_entries(G_APPLICATION(application), load_options);
  g_signal_connect(application, "handle-local-options", G_CALLBACK(on_handle_local_options), NULL);
  g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
