#pragma once

#include "model/analysis/line-weights.h"

#include <gtksourceview/gtksource.h>

/* Two gutter columns with the self and total percentage of each line, tinted in proportion to the weight. */
#define EG_TYPE_SOURCE_GUTTER (eg_source_gutter_get_type())
G_DECLARE_FINAL_TYPE(EgSourceGutter, eg_source_gutter, EG, SOURCE_GUTTER, GtkSourceGutterRenderer)

/* Draws `weights`, which may be NULL. Borrows it until the next call. */
void eg_source_gutter_set_weights(EgSourceGutter *self, const EgLineWeights *weights);
