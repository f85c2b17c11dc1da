#pragma once

#include "render/painter.h"

/* Returns an ARGB32 image of the viewport of `scene`, in device pixels, transparent outside the bars. The
 * caller frees it with cairo_surface_destroy(). */
cairo_surface_t *eg_rasterize_graph(EgPainter *painter, const EgScene *scene);
