#pragma once

#include "model/analysis/line-weights.h"

#include <adwaita.h>

/* The function, weights and calls of the current source line. The gutter and the call chips are not widgets,
 * so this gives their content to the keyboard and to screen readers. It emits "line-activated", and
 * "call-activated" with the index of an inlined call. */
#define EG_TYPE_SOURCE_DETAILS (eg_source_details_get_type())
G_DECLARE_FINAL_TYPE(EgSourceDetails, eg_source_details, EG, SOURCE_DETAILS, AdwBin)

/* Shows the line `line_number`, counted from 1, of `weights`. Keeps no pointer to `weights`. */
void eg_source_details_show_line(EgSourceDetails *self, const EgLineWeights *weights, guint32 line_number);
