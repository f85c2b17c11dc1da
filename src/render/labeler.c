#include "render/labeler.h"

#include "describe/node-description.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

constexpr guint MAX_CACHE_ENTRIES = 8192;
constexpr gsize MAX_POSITION_LENGTH = 400;
constexpr int MIN_ELLIPSIZED_LENGTH = 2;
constexpr int PART_SPACING = 8;

typedef struct {
  PangoLayout *layout;
  double width;
} ShapedText;

struct EgLabeler {
  EgProfile *profile;
  PangoContext *context;
  PangoFontDescription *fonts[2]; /* upright and italic */
  GHashTable *caches[2];          /* from text to ShapedText, for each font */
  char **names; /* for each function, its EG_NAME_SHORT and EG_NAME_BARE forms; computed on first use */
  double line_height;
  double ascent;
  double min_label_width; /* no label fits in a smaller width */
  double min_glyph_width;
};

static void shaped_text_free(gpointer shaped) {
  g_object_unref(((ShapedText *)shaped)->layout);
  g_free(shaped);
}

static const ShapedText *shape_text(EgLabeler *self, const char *text, bool is_italic) {
  ShapedText *shaped = g_hash_table_lookup(self->caches[is_italic], text);
  if (shaped)
    return shaped;
  shaped = g_new(ShapedText, 1);
  shaped->layout = pango_layout_new(self->context);
  pango_layout_set_font_description(shaped->layout, self->fonts[is_italic]);
  pango_layout_set_single_paragraph_mode(shaped->layout, true);
  pango_layout_set_text(shaped->layout, text, -1);
  int width;
  pango_layout_get_size(shaped->layout, &width, NULL);
  shaped->width = pango_units_to_double(width);
  g_hash_table_insert(self->caches[is_italic], (gpointer)pango_layout_get_text(shaped->layout), shaped);
  return shaped;
}

EgLabeler *eg_labeler_new(EgProfile *profile, PangoContext *context, const PangoFontDescription *font) {
  EgLabeler *self = g_new0(EgLabeler, 1);
  self->profile = eg_profile_ref(profile);
  self->context = g_object_ref(context);
  self->names = g_new0(char *, 2 * (gsize)profile->n_functions + 1);
  for (guint i = 0; i < 2; i++) {
    self->fonts[i] = pango_font_description_copy(font);
    self->caches[i] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, shaped_text_free);
  }
  pango_font_description_set_style(self->fonts[true], PANGO_STYLE_ITALIC);
  const ShapedText *sample = shape_text(self, "nn…", false);
  int height;
  pango_layout_get_size(sample->layout, NULL, &height);
  self->line_height = pango_units_to_double(height);
  self->ascent = pango_units_to_double(pango_layout_get_baseline(sample->layout));
  self->min_label_width = sample->width * 0.75;
  self->min_glyph_width = MAX(shape_text(self, "iiii::::", false)->width / 8, 1);
  return self;
}

void eg_labeler_free(EgLabeler *self) {
  for (guint i = 0; i < 2; i++) {
    g_hash_table_unref(self->caches[i]);
    pango_font_description_free(self->fonts[i]);
  }
  for (gsize i = 0; i < 2 * (gsize)self->profile->n_functions; i++)
    g_free(self->names[i]);
  g_free(self->names);
  g_object_unref(self->context);
  eg_profile_unref(self->profile);
  g_free(self);
}

double eg_labeler_get_line_height(const EgLabeler *self) {
  return self->line_height;
}

double eg_labeler_get_ascent(const EgLabeler *self) {
  return self->ascent;
}

PangoLayout *eg_labeler_shape_text(EgLabeler *self, const char *text, double *width) {
  const ShapedText *shaped = shape_text(self, text, false);
  *width = shaped->width;
  return shaped->layout;
}

static const char *get_node_name(EgLabeler *self, const EgFlameGraph *graph, guint32 node_index,
                                 EgNameLength length) {
  if (node_index == 0)
    return eg_flame_graph_get_name(graph, node_index);
  char **name = &self->names[2 * (gsize)eg_flame_graph_get_frame(graph, node_index)->function + length];
  if (!*name)
    *name = eg_function_get_short_name(eg_flame_graph_get_function(graph, node_index), length);
  return *name;
}

/* Shaping dominates the cost of a new label, so only a prefix of `name` is shaped if that already exceeds
 * `max_width`. */
static const ShapedText *shape_name(EgLabeler *self, const char *name, double max_width, bool is_italic) {
  glong prefix_length = (glong)(max_width / self->min_glyph_width / 2) / 4 * 4 + 4;
  if (g_utf8_strlen(name, -1) > prefix_length) {
    g_autofree char *prefix = g_utf8_substring(name, 0, prefix_length);
    const ShapedText *shaped = shape_text(self, prefix, is_italic);
    if (shaped->width > max_width)
      return shaped;
  }
  return shape_text(self, name, is_italic);
}

static const ShapedText *ellipsize(EgLabeler *self, const ShapedText *full_name, double max_width,
                                   bool is_italic) {
  const char *text = pango_layout_get_text(full_name->layout);
  int length = 0;
  double max_text_width = max_width - shape_text(self, "…", is_italic)->width;
  pango_layout_line_x_to_index(pango_layout_get_line_readonly(full_name->layout, 0),
                               pango_units_from_double(max_text_width), &length, NULL);
  if (g_utf8_strlen(text, length) < MIN_ELLIPSIZED_LENGTH)
    return NULL;
  g_autofree char *prefix = g_strdup_printf("%.*s…", length, text);
  const ShapedText *shaped = shape_text(self, prefix, is_italic);
  return shaped->width <= max_width + 1 ? shaped : NULL;
}

static void append_part_if_fits(EgLabel *label, const ShapedText *part, double *x, double max_width) {
  if (*x + part->width > max_width)
    return;
  label->parts[label->n_parts++] = (EgLabelPart){part->layout, *x};
  *x += part->width + PART_SPACING;
}

EgLabel eg_labeler_fit_label(EgLabeler *self, const EgFlameGraph *graph, guint32 node_index,
                             double max_width) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node_index);
  EgLabel label = {.is_italic = frame && frame->status == EG_STATUS_INLINED};
  if (max_width < self->min_label_width)
    return label;
  if (g_hash_table_size(self->caches[label.is_italic]) > MAX_CACHE_ENTRIES)
    g_hash_table_remove_all(self->caches[label.is_italic]);

  const char *text = get_node_name(self, graph, node_index, EG_NAME_SHORT);
  const ShapedText *name = (double)g_utf8_strlen(text, -1) * self->min_glyph_width <= max_width
                               ? shape_text(self, text, label.is_italic)
                               : NULL;
  bool short_name_fits = name && name->width <= max_width;
  if (!short_name_fits) {
    const char *bare = get_node_name(self, graph, node_index, EG_NAME_BARE);
    /* An operator keeps its class name, since `operator()` alone identifies nothing. */
    name = shape_name(self, g_str_has_prefix(bare, "operator") ? text : bare, max_width, label.is_italic);
  }
  if (name->width > max_width && !(name = ellipsize(self, name, max_width, label.is_italic)))
    return label;
  label.parts[label.n_parts++] = (EgLabelPart){name->layout, 0};

  double x = name->width + PART_SPACING;
  if (!short_name_fits || x + self->min_label_width > max_width)
    return label;
  g_autofree char *position = frame ? eg_format_short_position(frame->file, frame->line) : NULL;
  const char *change = eg_inlining_change_get_name(eg_node_get_inlining_change(graph, node_index));
  g_autofree char *tag = change ? g_strdup_printf("[%s]", change) : NULL;
  if (tag)
    append_part_if_fits(&label, shape_text(self, tag, label.is_italic), &x, max_width);
  if (position && strlen(position) < MAX_POSITION_LENGTH)
    append_part_if_fits(&label, shape_text(self, position, label.is_italic), &x, max_width);
  if (label.is_italic && !tag)
    append_part_if_fits(&label, shape_text(self, _("[inlined]"), true), &x, max_width);
  return label;
}
