#include "cli/output.h"

#include <glib/gi18n.h>

static bool run_fold(const EgCommandContext *context, GError **error) {
  return eg_write_call_tree(context, "collapsed", "-", error);
}

const EgCommand eg_fold_command = {
    .name = "fold",
    .summary = N_("Collapsed stacks, with lines and inlined marks"),
    .input = EG_COMMAND_INPUT_VIEW_OR_DIFF,
    .run = run_fold,
};
