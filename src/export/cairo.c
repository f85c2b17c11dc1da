/* PNG and PDF, both painted by cairo. */

#include "base/error.h"
#include "export/image.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

/* A PDF page is limited to 14400 points, and a cairo image surface to 32767 pixels. */
constexpr int MAX_HEIGHT = 14400;

static cairo_status_t write_to_file(void *file, const unsigned char *data, unsigned int length) {
  fwrite(data, 1, length, file);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_image(const EgImage *image, cairo_surface_t *surface) {
  cairo_t *cairo = cairo_create(surface);
  EgColor background = eg_theme_get_background(image->options->theme);
  cairo_set_source_rgb(cairo, background.red, background.green, background.blue);
  cairo_paint(cairo);
  eg_image_emit_shapes(image, eg_paint_shape, cairo);
  cairo_status_t status = cairo_status(cairo);
  cairo_destroy(cairo);
  return status;
}

static bool check_status(cairo_status_t status, GError **error) {
  return status == CAIRO_STATUS_SUCCESS ||
         eg_set_error(error, EG_ERROR_LIMIT, _("The picture cannot be drawn: %s."),
                      cairo_status_to_string(status));
}

static bool write_png(const EgExportRequest *request, FILE *file, GError **error) {
  g_auto(EgImage) image = eg_image_compute_layout(request, MAX_HEIGHT);
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, request->image.width, image.height);
  cairo_status_t status = paint_image(&image, surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(surface, write_to_file, file);
  cairo_surface_destroy(surface);
  return check_status(status, error);
}

static bool write_pdf(const EgExportRequest *request, FILE *file, GError **error) {
  g_auto(EgImage) image = eg_image_compute_layout(request, MAX_HEIGHT);
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream(write_to_file, file, request->image.width, image.height);
  cairo_status_t status = paint_image(&image, surface);
  cairo_surface_destroy(surface);
  return check_status(status, error);
}

const EgExporter eg_png_exporter = {
    .name = "png", .extension = ".png", .mime_type = "image/png", .is_image = true, .write = write_png};

const EgExporter eg_pdf_exporter = {
    .name = "pdf", .extension = ".pdf", .mime_type = "application/pdf", .is_image = true, .write = write_pdf};
