#pragma once

#include "render/palette.h"

#include <gtk/gtk.h>

/* A small rectangle in the fill of one kind of bar. */
#define EG_TYPE_SWATCH (eg_swatch_get_type())
G_DECLARE_FINAL_TYPE(EgSwatch, eg_swatch, EG, SWATCH, GtkDrawingArea)

/* Returns a floating reference to a swatch that is filled with `fill_spec`. */
EgSwatch *eg_swatch_new(EgFillSpec fill_spec);

/* Sets the fill to the plain fill of `style`. */
void eg_swatch_set_style(EgSwatch *self, EgFrameStyle style);
