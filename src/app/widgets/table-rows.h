#pragma once

#include "app/widgets/table.h"
#include "model/view/search.h"

/* The data of the function tables. These functions run on any thread. The builders return incomplete data if
 * `cancellable` is cancelled, and the caller clears their results with eg_table_data_clear(). */

/* Appends a column for each of `titles`, a NULL-terminated array. */
void eg_table_data_add_titles(EgTableData *data, const char *const *titles);
#define EG_ADD_TITLES(data, ...) eg_table_data_add_titles((data), (const char *const[]){__VA_ARGS__, NULL})

/* Append a numeric cell with `weight` in the unit of `scale`, or with `fraction` as a percentage. The cell is
 * blank if the value is 0. */
void eg_table_row_add_weight(EgTableRow *row, const EgScale *scale, guint64 weight);
void eg_table_row_add_percentage(EgTableRow *row, double fraction);

/* Returns a row for each function of `graph` that matches `query`, or for each function if its `text` is
 * NULL. */
EgTableData eg_build_functions_table_data(const EgFlameGraph *graph, const EgQuery *query,
                                          GCancellable *cancellable);

/* Returns a row for each caller of `function` if `lists_callers`, else for each callee. */
EgTableData eg_build_call_edges_table(const EgFlameGraph *graph, guint32 function, bool lists_callers,
                                      GCancellable *cancellable);

/* Returns a label with the total weight of `function` over all its copies, or "" if it is not in `graph`. The
 * caller frees the result with g_free(). */
char *eg_describe_function_total(const EgFlameGraph *graph, guint32 function);
