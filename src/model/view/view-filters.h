#pragma once

#include "model/view/view-options.h"

/* The ways in which a view can differ from the default one, as an indexed list. */
typedef enum {
  EG_VIEW_FILTER_TIME,
  EG_VIEW_FILTER_THREADS,
  EG_VIEW_FILTER_HIDE_INLINED,
  EG_VIEW_FILTER_RECURSION,
  EG_VIEW_FILTER_INVERSION,
  EG_VIEW_FILTER_NORMALIZATION,
  EG_VIEW_FILTER_FIRST_TRANSFORM, /* transform N has the index EG_VIEW_FILTER_FIRST_TRANSFORM + N */
} EgViewFilter;

/* Returns the length of that list for `options`, inactive filters included. */
guint eg_count_view_filters(const EgViewOptions *options);

/* Resets the filter at index `view_filter` of `options` to its default. */
void eg_remove_view_filter(EgViewOptions *options, guint view_filter);
