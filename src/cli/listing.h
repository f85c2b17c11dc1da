#pragma once

#include "cli/command.h"
#include "cli/json-writer.h"
#include "model/analysis/function-table.h"

/* The function table as text, JSON or CSV, shared by `top` and `diff`. */

/* The columns that differ between the commands. `width` is that of a weight cell, in characters. */
typedef struct {
  void (*print_header)(const EgCommandContext *context, const EgCallTree *call_tree, int width);
  void (*print_cells)(const EgCommandContext *context, const EgCallTree *call_tree,
                      const EgFunctionTotal *row, int width);
  void (*write_json_totals)(EgJsonWriter *json, const EgProfile *profile, const EgCallTree *call_tree);
  void (*write_json_weights)(EgJsonWriter *json, const EgCallTree *call_tree, const EgFunctionTotal *row);
} EgListingOperations;

/* The options --json, --csv and --limit. */
extern const GOptionEntry eg_listing_option_entries[];

/* Fails with EG_ERROR_USAGE if the options of `eg_listing_option_entries` conflict or are out of range. */
[[nodiscard]] bool eg_listing_validate_options(GError **error);

/* Returns whether neither --json nor --csv was given. */
bool eg_listing_is_text(void);

/* Prints `rows`, an EgFunctionTotal array for `call_tree`, on standard output. First removes from `rows`
 * those that
 * --search and --limit exclude. Fails if the search pattern is invalid. */
[[nodiscard]] bool eg_print_listing(const EgCommandContext *context, const EgCallTree *call_tree,
                                    GArray *rows, const EgListingOperations *operations, GError **error);

/* The value of a --limit option that was not given. */
constexpr int EG_LIMIT_UNSET = G_MININT;

/* Fails with EG_ERROR_USAGE if `row_limit`, the value of a --limit option, is negative and not
 * EG_LIMIT_UNSET. */
[[nodiscard]] bool eg_validate_limit_option(int row_limit, GError **error);
