#include "base/error.h"
#include "cli/output.h"

#include <glib/gi18n.h>
#include <unistd.h>

static char *output_path;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_("The file to write; - for standard output"),
     N_("FILE")},
    G_OPTION_ENTRY_NULL,
};

static bool validate_options(GError **error) {
  return (output_path && !(g_str_equal(output_path, "-") && isatty(STDOUT_FILENO))) ||
         eg_set_error(error, EG_ERROR_USAGE, _("Name a file with -o, such as cpu.pprof."));
}

static bool run_pprof(const EgCommandContext *context, GError **error) {
  return eg_write_call_tree(context, "pprof", output_path, error);
}

const EgCommand eg_pprof_command = {
    .name = "pprof",
    .summary = N_("The profile in pprof’s format, with inline chains"),
    .options = {options},
    .input = EG_COMMAND_INPUT_VIEW_OR_DIFF,
    .validate_options = validate_options,
    .run = run_pprof,
};
