#include "config.h"

#include "base/error.h"
#include "base/locale.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/view-options.h"
#include "loader/loader.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <unistd.h>

constexpr int EXIT_USAGE = 2;
constexpr int EXIT_THRESHOLD = 3;
constexpr int PROGRESS_INTERVAL_USEC = G_USEC_PER_SEC / 5;

static const EgCommand *const commands[] = {&eg_info_command,        &eg_top_command,     &eg_fold_command,
                                            &eg_render_command,      &eg_inlines_command, &eg_diff_command,
                                            &eg_disassemble_command, &eg_pprof_command};

static void print_usage(FILE *file) {
  fprintf(file, "%s\n\n", _("Usage: emberglass-cli COMMAND [OPTION…] FILE"));
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(file, "  %-13s%s\n", commands[i]->name, _(commands[i]->summary));
  fprintf(
      file, "\n%s\n",
      _("FILE is a perf.data recording, collapsed stacks or another profiler’s file; - is standard input.\n"
        "diff, fold, render and pprof compare two files, BEFORE and AFTER.\n"
        "“emberglass-cli COMMAND --help” lists a command’s options."));
}

/* Prints `error` and returns the exit status. Messages quote file names and arguments, which can contain
 * control characters. */
static int report_error(const GError *error) {
  g_autofree char *message = eg_text_make_printable(error->message, strlen(error->message));
  fprintf(stderr, "emberglass-cli: %s\n", message);
  if (g_error_matches(error, EG_ERROR, EG_ERROR_NEEDS_BINARY))
    fprintf(stderr, "%s\n", _("Name the program with --binary."));
  if (g_error_matches(error, EG_ERROR, EG_ERROR_THRESHOLD))
    return EXIT_THRESHOLD;
  return error->domain == G_OPTION_ERROR || g_error_matches(error, EG_ERROR, EG_ERROR_USAGE) ? EXIT_USAGE
                                                                                             : EXIT_FAILURE;
}

static void show_progress(const char *stage, double fraction, gpointer next_time) {
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (g_get_monotonic_time() < *(gint64 *)next_time)
    return;
  *(gint64 *)next_time = g_get_monotonic_time() + PROGRESS_INTERVAL_USEC;
  g_autofree char *text = eg_text_make_printable(stage, strlen(stage));
  fprintf(stderr, fraction < 0 ? "\r\033[K%s" : "\r\033[K%s %.0f%%", text, 100 * fraction);
}

static EgProfile *load_profile(const char *path, const EgLoadOptions *options, GError **error) {
  gint64 first_time = g_get_monotonic_time() + PROGRESS_INTERVAL_USEC;
  gint64 next_time = first_time;
  EgProgress progress = {.report = isatty(STDERR_FILENO) ? show_progress : NULL, .data = &next_time};
  EgProfile *profile = eg_load_profile(path, options, &progress, error);
  if (next_time != first_time)
    fputs("\r\033[K", stderr);
  g_prefix_error(error, "%s: ", g_str_equal(path, "-") ? _("standard input") : path);
  return profile;
}

static bool parse_arguments(const EgCommand *command, char ***arguments, EgLoadOptions *options,
                            EgCommandContext *context, GError **error) {
  g_autofree char *program = g_strconcat("emberglass-cli ", command->name, NULL);
  g_set_prgname(program);
  g_autoptr(GOptionContext) option_context =
      g_option_context_new(command->input >= EG_COMMAND_INPUT_VIEW_OR_DIFF ? _("[BEFORE] FILE") : _("FILE"));
  g_autofree GOptionEntry *load_entries = eg_load_options_get_entries(options);
  const GOptionEntry *groups[] = {command->options[0], command->options[1], eg_view_option_entries,
                                  load_entries};
  g_option_context_set_summary(option_context, _(command->summary));
  for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
    if (groups[i])
      g_option_context_add_main_entries(option_context, groups[i], GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv(option_context, arguments, error))
    return false;

  char **files = *arguments + 1 + (g_strcmp0((*arguments)[1], "--") == 0);
  guint n_files = g_strv_length(files);
  if (n_files != 1 && (n_files != 2 || command->input < EG_COMMAND_INPUT_VIEW_OR_DIFF))
    return eg_set_error(error, EG_ERROR_USAGE,
                        command->input < EG_COMMAND_INPUT_VIEW_OR_DIFF
                            ? _("“%s” takes one file; - is standard input.")
                            : _("“%s” takes one file or two; - is standard input."),
                        command->name);
  context->path = files[n_files - 1];
  context->baseline_path = n_files == 2 ? files[0] : NULL;
  return eg_load_options_validate(options, error) &&
         (!command->validate_options || command->validate_options(error));
}

static EgProfile *load_inputs(const EgCommandContext *context, const EgLoadOptions *options, GError **error) {
  if (!context->baseline_path)
    return load_profile(context->path, options, error);
  g_autoptr(EgProfile) before = load_profile(context->baseline_path, options, error);
  g_autoptr(EgProfile) after = before ? load_profile(context->path, options, error) : NULL;
  return after ? eg_compare_profiles(before, after, eg_get_event_option(), error) : NULL;
}

static bool select_view(const EgCommand *command, EgCommandContext *context, GError **error) {
  if (eg_profile_has_only_decisions(context->profile) && command->input != EG_COMMAND_INPUT_PROFILE &&
      command != &eg_inlines_command)
    return eg_set_error(
        error, EG_ERROR_UNRECOGNIZED,
        _("This Truffle log holds no samples. “inlines” shows its decisions; for weights, name it "
          "with --remarks beside the output of “--cpusampler=json”."));
  bool is_diff = context->baseline_path || (command->input >= EG_COMMAND_INPUT_VIEW_OR_DIFF &&
                                            !eg_get_event_option() && eg_profile_is_diff(context->profile));
  if (command->input == EG_COMMAND_INPUT_DIFF && !is_diff)
    return eg_set_error(error, EG_ERROR_USAGE, _("“%s” takes two files, or one with two counts a line."),
                        command->name);
  return command->input == EG_COMMAND_INPUT_PROFILE ||
         eg_build_view_options(context->profile, is_diff, &context->view, error);
}

static bool run_command(const EgCommand *command, char **argv, GError **error) {
  g_auto(GStrv) arguments = g_strdupv(argv);
  g_auto(EgLoadOptions) options = {.describes_calls = command->describes_calls};
  EgCommandContext context = {.symbols = &options.symbols};
  if (!parse_arguments(command, &arguments, &options, &context, error))
    return false;
  options.describes_calls |= options.finds_tail_callers = context.baseline_path != NULL;
  g_autoptr(EgProfile) profile = context.profile = load_inputs(&context, &options, error);
  bool succeeded = profile && select_view(command, &context, error) && command->run(&context, error);
  eg_view_options_clear(&context.view);
  if ((fflush(stdout) != 0 || ferror(stdout)) && succeeded)
    return eg_set_error(error, EG_ERROR_UNREADABLE, _("The output cannot be written: %s."),
                        g_strerror(errno));
  if (succeeded && command->input != EG_COMMAND_INPUT_PROFILE)
    eg_print_diagnostic_warnings(profile);
  return succeeded;
}

int main(int argc, char **argv) {
  eg_locale_init();
  setlocale(LC_NUMERIC, "C"); /* Numbers in the output are parsed by other programs. */

  const char *name = argc > 1 ? argv[1] : "";
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autoptr(GError) error = NULL;
    if (g_str_equal(name, commands[i]->name))
      return run_command(commands[i], argv + 1, &error) ? EXIT_SUCCESS : report_error(error);
  }
  if (g_str_equal(name, "--version")) {
    puts("emberglass-cli " PACKAGE_VERSION);
    return EXIT_SUCCESS;
  }
  bool is_help_requested =
      g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help");
  print_usage(is_help_requested ? stdout : stderr);
  return is_help_requested ? EXIT_SUCCESS : EXIT_USAGE;
}
