#include "model/view/view-filters.h"

guint eg_count_view_filters(const EgViewOptions *options) {
  return EG_VIEW_FILTER_FIRST_TRANSFORM + eg_view_options_count_transforms(options);
}

void eg_remove_view_filter(EgViewOptions *options, guint view_filter) {
  if (view_filter == EG_VIEW_FILTER_TIME)
    options->from = options->until = 0;
  else if (view_filter == EG_VIEW_FILTER_THREADS)
    eg_view_options_set_threads(options, NULL);
  else if (view_filter == EG_VIEW_FILTER_HIDE_INLINED)
    options->inlined = EG_INLINED_ALL;
  else if (view_filter == EG_VIEW_FILTER_RECURSION)
    options->recursion = EG_RECURSION_KEEP;
  else if (view_filter == EG_VIEW_FILTER_INVERSION)
    options->is_inverted = false;
  else if (view_filter == EG_VIEW_FILTER_NORMALIZATION)
    options->is_normalized = false;
  else
    eg_view_options_remove_transform(options, view_filter - EG_VIEW_FILTER_FIRST_TRANSFORM);
}
