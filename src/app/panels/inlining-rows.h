#pragma once

#include "app/widgets/table.h"
#include "model/inlining/inlining.h"

/* The data of the Inlining pane's tables. These functions run on any thread, and return incomplete data if
 * `cancellable` is cancelled. The caller clears each result with eg_table_data_clear(). */

/* Returns a row for each call site of `function`. A row's `id` is the index of the site within the
 * function. */
EgTableData eg_build_call_sites_table(const EgInlining *inlining, guint32 function,
                                      GCancellable *cancellable);

/* Returns a row for each hot call of `inlining`. A row's `id` is its index in `hot_calls`. */
EgTableData eg_build_hot_calls_table(const EgInlining *inlining, GCancellable *cancellable);
