#pragma once

#include "loader/common/options.h"
#include "model/view/view-options.h"

/* The input of a command: a loaded profile and the parsed common options. Pointers are borrowed. */
typedef struct {
  const char *path;          /* "-" for standard input */
  const char *baseline_path; /* the earlier profile of a comparison, or NULL */
  const EgSymbolOptions *symbols;
  EgProfile *profile;
  EgViewOptions view; /* zeroed for EG_COMMAND_INPUT_PROFILE */
} EgCommandContext;

/* The files that a command accepts. The values from EG_COMMAND_INPUT_VIEW_OR_DIFF on accept two. */
typedef enum : uint8_t {
  EG_COMMAND_INPUT_PROFILE,      /* one file, without view options; the command reports diagnostics itself */
  EG_COMMAND_INPUT_VIEW,         /* one file, with view options */
  EG_COMMAND_INPUT_VIEW_OR_DIFF, /* one file or a comparison, with view options */
  EG_COMMAND_INPUT_DIFF,         /* two files, or one that holds a comparison */
} EgCommandInput;

/* A subcommand of emberglass-cli. Each is defined in its own file, and listed in `commands` in main.c. */
typedef struct {
  const char *name;
  const char *summary;            /* untranslated; marked with N_() */
  const GOptionEntry *options[2]; /* either may be NULL */
  EgCommandInput input;
  bool (*validate_options)(GError **error); /* called before the profile is read; may be NULL */
  /* Prints the report. On failure, the code of `error` determines the exit status. */
  bool (*run)(const EgCommandContext *context, GError **error);
  bool describes_calls; /* the command needs EgLoadOptions.describes_calls */
} EgCommand;

extern const EgCommand eg_info_command;
extern const EgCommand eg_top_command;
extern const EgCommand eg_fold_command;
extern const EgCommand eg_render_command;
extern const EgCommand eg_inlines_command;
extern const EgCommand eg_diff_command;
extern const EgCommand eg_pprof_command;
extern const EgCommand eg_disassemble_command;
