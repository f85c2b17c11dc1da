#include "render/raster.h"

#include <math.h>

typedef struct {
  cairo_t *cairo;
  guint32 *pixels;
  int width, height, stride;
  double scale;
} Raster;

static guint32 quantize_channel(double channel) {
  return (guint32)(CLAMP(channel, 0, 1) * 255 + 0.5);
}

static int convert_to_pixel(const Raster *self, double position, int limit) {
  return (int)CLAMP(position * self->scale + 0.5, 0, limit);
}

/* Plain rectangles are written directly to the pixels: a dense graph has tens of thousands, and cairo's setup
 * for each fill costs more than the fill. */
static void rasterize_shape(const EgShape *shape, gpointer data) {
  const Raster *self = data;
  if (shape->radius > 0 || shape->outline_width > 0 || shape->label.n_parts > 0) {
    cairo_surface_mark_dirty(cairo_get_target(self->cairo));
    eg_paint_shape(shape, self->cairo);
    cairo_surface_flush(cairo_get_target(self->cairo));
    return;
  }
  EgColor fill = shape->colors.fill;
  guint32 pixel = 0xffU << 24 | quantize_channel(fill.red) << 16 | quantize_channel(fill.green) << 8 |
                  quantize_channel(fill.blue);
  int left = convert_to_pixel(self, shape->box.x, self->width);
  int right = convert_to_pixel(self, shape->box.x + shape->box.width, self->width);
  int top = convert_to_pixel(self, shape->box.y, self->height);
  int bottom = convert_to_pixel(self, shape->box.y + shape->box.height, self->height);
  gsize stride = (gsize)self->stride;
  for (int x = left; x < right; x++)
    for (int y = top; y < bottom; y++)
      self->pixels[(gsize)y * stride + (gsize)x] = pixel;
}

cairo_surface_t *eg_rasterize_graph(EgPainter *painter, const EgScene *scene) {
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)ceil(scene->viewport.width * scene->scale),
                                 (int)ceil(scene->viewport.height * scene->scale));
  cairo_surface_set_device_scale(surface, scene->scale, scene->scale);
  Raster raster = {cairo_create(surface),
                   (guint32 *)cairo_image_surface_get_data(surface),
                   cairo_image_surface_get_width(surface),
                   cairo_image_surface_get_height(surface),
                   cairo_image_surface_get_stride(surface) / (int)sizeof(guint32),
                   scene->scale};
  eg_painter_emit_graph(painter, scene, rasterize_shape, &raster);
  cairo_destroy(raster.cairo);
  cairo_surface_mark_dirty(surface);
  return surface;
}
