#pragma once

#include "render/legend.h"

#include <gtk/gtk.h>

/* The legend of the graph's colors: a row of entries, or a menu button if the row does not fit. */
#define EG_TYPE_LEGEND_BAR (eg_legend_bar_get_type())
G_DECLARE_FINAL_TYPE(EgLegendBar, eg_legend_bar, EG, LEGEND_BAR, GtkWidget)

/* Shows `entries`, an array of EgLegendEntry, with their swatches if `has_swatches`. `title` labels the menu
 * button. Keeps no pointer to its arguments. */
void eg_legend_bar_set_entries(EgLegendBar *self, const char *title, const GArray *entries,
                               bool has_swatches);

/* Makes the popover of the menu button open below it. */
void eg_legend_bar_set_popover_below(EgLegendBar *self);
