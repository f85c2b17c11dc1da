#pragma once

#include "model/view/call-tree.h"

/* The cells of plain-text tables on standard output. Widths are in characters. */

constexpr int EG_PERCENTAGE_WIDTH = 6;

/* Prints `text` right-aligned in `width` characters, followed by two spaces. */
void eg_print_cell(const char *text, int width);

/* Prints two cells: `weight`, in `width` characters, and its percentage of the total weight of `call_tree`.
 */
void eg_print_weight_cells(const EgCallTree *call_tree, guint64 weight, int width);
