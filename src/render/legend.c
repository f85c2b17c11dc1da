#include "render/legend.h"

#include "base/text.h"
#include "describe/category-text.h"
#include "model/analysis/categories.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr guint32 MAX_MODULES = 5;

/* Modules are ordered by descending weight. Steps of the golden angle give consecutive indices distant hues.
 */
double eg_get_module_color_position(guint32 module_index) {
  return fmod(0.08 + module_index * 0.381966, 1);
}

static void append_entry(GArray *entries, const char *name, EgFillSpec fill_spec) {
  g_array_append_vals(entries, &(EgLegendEntry){name, fill_spec}, 1);
}

GArray *eg_build_legend(const EgFlameGraph *graph, EgColorMode color_mode) {
  const EgProfile *profile = graph->profile;
  GArray *entries = g_array_new(false, false, sizeof(EgLegendEntry));
  guint style_mask = eg_get_frame_style_mask(profile);
  if (graph->options.is_diff) {
    append_entry(entries, _("Less"), (EgFillSpec){EG_FRAME_STYLE_CALLED, EG_COLOR_BY_CHANGE, -1});
    append_entry(entries, _("Same"), (EgFillSpec){EG_FRAME_STYLE_CALLED, EG_COLOR_BY_CHANGE, 0});
    append_entry(entries, _("More"), (EgFillSpec){EG_FRAME_STYLE_CALLED, EG_COLOR_BY_CHANGE, 1});
  } else if (color_mode == EG_COLOR_BY_MODULE) {
    for (guint32 i = 0; i < MIN(profile->n_modules, MAX_MODULES); i++)
      append_entry(entries, eg_path_get_basename(profile->modules[i].path),
                   (EgFillSpec){EG_FRAME_STYLE_CALLED, EG_COLOR_BY_MODULE, eg_get_module_color_position(i)});
  }
  if (entries->len > 0 && (style_mask >> EG_FRAME_STYLE_INLINED & 1))
    append_entry(entries, eg_frame_style_get_name(EG_FRAME_STYLE_INLINED),
                 (EgFillSpec){EG_FRAME_STYLE_INLINED, EG_COLOR_BY_CHANGE, 0});
  if (entries->len > 0)
    return entries;
  for (EgFrameStyle style = 0; style <= EG_FRAME_STYLE_MARKER; style++)
    if ((style_mask >> style & 1) && eg_frame_style_get_name(style))
      append_entry(entries, eg_frame_style_get_name(style), eg_make_plain_fill(style));
  return entries;
}

GArray *eg_build_category_legend(const EgFlameGraph *graph) {
  GArray *entries = g_array_new(false, false, sizeof(EgLegendEntry));
  EgCategoryTotals totals = eg_compute_category_totals(graph->profile, graph->calls);
  guint style_mask = graph->profile->has_categories ? eg_get_frame_style_mask(graph->profile) : 0;
  for (EgFrameCategory category = EG_CATEGORY_NONE + 1; category < EG_N_CATEGORIES; category++) {
    if (!(style_mask >> eg_get_category_frame_style(category) & 1) && totals.weights[category] == 0)
      continue;
    g_autofree char *caption =
        eg_category_format_percentage(category, totals.weights[category], graph->calls->items[0].total);
    append_entry(entries, g_intern_string(caption),
                 eg_make_plain_fill(eg_get_category_frame_style(category)));
  }
  return entries;
}
