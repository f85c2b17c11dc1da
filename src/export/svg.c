/* SVG whose labels are text elements and whose bars have tooltips. cairo's SVG surface provides neither. */

#include "describe/node-description.h"
#include "export/image.h"

#include <math.h>

typedef struct {
  const EgFlameGraph *graph;
  FILE *file;
} Writer;

static guint pack_rgb(EgColor color) {
  return (guint)(lround(color.red * 255) << 16 | lround(color.green * 255) << 8 | lround(color.blue * 255));
}

static void write_attribute(FILE *file, const char *attribute, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  fprintf(file, " %s=\"%s\"", attribute, g_ascii_formatd(digits, sizeof digits, "%.10g", value));
}

static void write_escaped(FILE *file, const char *raw) {
  g_autofree char *escaped = g_markup_escape_text(raw, -1);
  fputs(escaped, file);
}

static void write_box(FILE *file, const EgShape *shape) {
  double inset = shape->outline_width / 2;
  fputs("<rect", file);
  write_attribute(file, "x", shape->box.x + inset);
  write_attribute(file, "y", shape->box.y + inset);
  write_attribute(file, "width", shape->box.width - 2 * inset);
  write_attribute(file, "height", shape->box.height - 2 * inset);
  if (shape->radius > 0)
    write_attribute(file, "rx", shape->radius - inset);
  if (shape->outline_width > 0)
    fprintf(file, " stroke=\"#%06x\"", pack_rgb(shape->colors.outline));
  fprintf(file, " fill=\"#%06x\"/>", pack_rgb(shape->colors.fill));
}

static void write_label(FILE *file, const EgShape *shape) {
  for (guint i = 0; i < shape->label.n_parts; i++) {
    int width;
    pango_layout_get_pixel_size(shape->label.parts[i].layout, &width, NULL);
    fputs("<text", file);
    write_attribute(file, "x", shape->text_x + round(shape->label.parts[i].x));
    write_attribute(file, "y", shape->baseline);
    write_attribute(file, "textLength", width); /* The viewer may substitute a wider font. */
    fprintf(file, " lengthAdjust=\"spacingAndGlyphs\" fill=\"#%06x\"%s>",
            pack_rgb(i == 0 ? shape->colors.text : shape->colors.detail),
            shape->label.is_italic ? " font-style=\"italic\"" : "");
    write_escaped(file, pango_layout_get_text(shape->label.parts[i].layout));
    fputs("</text>", file);
  }
}

static void write_shape(const EgShape *shape, gpointer data) {
  const Writer *self = data;
  if (shape->node != EG_INVALID_INDEX) {
    g_autofree char *location = eg_node_format_location(self->graph, shape->node);
    g_autofree char *total = eg_node_format_total(self->graph, shape->node);
    fputs("<g><title>", self->file);
    write_escaped(self->file, location);
    fputc('\n', self->file);
    write_escaped(self->file, total);
    fputs("</title>", self->file);
  }
  if (shape->box.width > 0)
    write_box(self->file, shape);
  write_label(self->file, shape);
  fputs(shape->node != EG_INVALID_INDEX ? "</g>\n" : "\n", self->file);
}

static bool write_svg(const EgExportRequest *request, FILE *file, GError **) {
  g_auto(EgImage) image = eg_image_compute_layout(request, G_MAXINT);
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
  fprintf(file,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
          "font-family=\"%s\" font-size=\"%d\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n",
          request->image.width, image.height, request->image.width, image.height,
          pango_font_description_get_family(image.font),
          PANGO_PIXELS(pango_font_description_get_size(image.font)),
          pack_rgb(eg_theme_get_background(request->image.theme)));
  eg_image_emit_shapes(&image, write_shape, &(Writer){request->graph, file});
  fputs("</svg>\n", file);
  return true;
}

const EgExporter eg_svg_exporter = {
    .name = "svg", .extension = ".svg", .mime_type = "image/svg+xml", .is_image = true, .write = write_svg};
