#pragma once

#include "render/palette.h"

/* One swatch of a legend, with its caption. */
typedef struct {
  const char *name; /* a static, interned or profile-owned string */
  EgFillSpec fill_spec;
} EgLegendEntry;

/* Returns the EgLegendEntry array that explains the colours of `graph` in `color_mode`. The caller frees it
 * with g_array_unref(); names are valid while the profile is. */
GArray *eg_build_legend(const EgFlameGraph *graph, EgColorMode color_mode);

/* Returns one EgLegendEntry for each frame category in `graph`, named with its percentage of the view; the
 * array may be empty. The caller frees it with g_array_unref(). */
GArray *eg_build_category_legend(const EgFlameGraph *graph);

/* Returns the `color_position`, from 0 to 1, of the module with index `module_index`. */
double eg_get_module_color_position(guint32 module_index);
