#include "cli/text-table.h"

#include "describe/weight-text.h"

#include <stdio.h>

void eg_print_cell(const char *text, int width) {
  printf("%*s%s  ", (int)MAX(width - g_utf8_strlen(text, -1), 0), "", text);
}

void eg_print_weight_cells(const EgCallTree *call_tree, guint64 weight, int width) {
  g_autofree char *amount = eg_format_weight(&call_tree->scale, weight);
  g_autofree char *percentage = eg_format_percentage(eg_compute_fraction(weight, call_tree->items[0].total));
  eg_print_cell(amount, width);
  eg_print_cell(percentage, EG_PERCENTAGE_WIDTH);
}
