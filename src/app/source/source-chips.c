#include "app/source/source-chips.h"

#include "app/widgets/reason-text.h"
#include "app/widgets/widgets.h"
#include "describe/inlining-text.h"
#include "describe/weight-text.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

constexpr guint MAX_CHIPS = 4;
constexpr int MAX_NAME_CHARACTERS = 36;
constexpr guint MAX_REAL_CHIPS = 2;
constexpr int MAX_REASON_CHARACTERS = 80;
constexpr int INDENT = 18;
constexpr int SPACING = 4;
constexpr int PADDING = 6;
constexpr int RADIUS = 4;

typedef struct {
  PangoLayout *layout;
  EgFrameStyle style;
  graphene_rect_t box;
} Chip;

static void clear_chip(gpointer chip) {
  g_object_unref(((Chip *)chip)->layout);
}

static char *format_inlined_call_markup(const EgLineWeights *weights, const EgSourceLine *line,
                                        guint32 index) {
  if (index == MAX_CHIPS)
    return g_strdup_printf("+%u", line->n_calls - MAX_CHIPS);
  const EgInlinedCall *call = eg_line_weights_get_inlined_call(weights, line, index);
  const EgFlameGraph *graph = weights->graph;
  g_autofree char *name =
      eg_function_get_short_name(&graph->profile->functions[call->function], EG_NAME_SHORT);
  g_autofree char *short_text = eg_ellipsize_text(name, MAX_NAME_CHARACTERS);
  g_autofree char *fraction = eg_format_percentage(eg_compute_fraction(call->total, graph->nodes[0].total));
  /* A percentage over all copies would contradict the node's percentage in the gutter. */
  if (line->is_own && weights->calls_count_all_copies)
    return g_markup_printf_escaped("<small><i>%s</i></small>", short_text);
  return g_markup_printf_escaped("<small><i>%s</i>  %s</small>", short_text, fraction);
}

static char *format_real_call_markup(const EgHotCall *hot_call) {
  g_autofree char *name = eg_call_get_callee_short_name(&hot_call->call);
  g_autofree char *reason = eg_format_reason_summary(&hot_call->call, &hot_call->reason);
  g_autofree char *short_name = eg_ellipsize_text(name, MAX_NAME_CHARACTERS);
  g_autofree char *short_reason = eg_ellipsize_text(reason, MAX_REASON_CHARACTERS);
  return g_markup_printf_escaped("<small><b>%s</b>  %s</small>", short_name,
                                 *reason ? short_reason : _("not inlined"));
}

/* Takes ownership of `markup`, and advances `location` past the new chip. */
static void add_chip(GArray *chips, GtkTextView *view, EgFrameStyle style, char *markup,
                     GdkRectangle *location) {
  /* The parent has the interface font, which distinguishes a chip from code. */
  Chip chip = {gtk_widget_create_pango_layout(gtk_widget_get_parent(GTK_WIDGET(view)), NULL), style};
  int width;
  pango_layout_set_markup(chip.layout, markup, -1);
  pango_layout_get_pixel_size(chip.layout, &width, NULL);
  chip.box = GRAPHENE_RECT_INIT(location->x, location->y, width + 2 * PADDING, location->height);
  g_array_append_val(chips, chip);
  location->x += width + 2 * PADDING + SPACING;
  g_free(markup);
}

static GArray *create_line_chips(GtkTextView *view, const EgLineWeights *weights, const EgSourceLine *line) {
  GArray *chips = g_array_new(false, false, sizeof(Chip));
  g_array_set_clear_func(chips, clear_chip);
  const GPtrArray *real_calls = line ? eg_line_weights_get_real_calls(weights, line->line) : NULL;
  if (!line || (!line->n_calls && !real_calls))
    return chips;
  GtkTextIter end;
  GdkRectangle location;
  gtk_text_buffer_get_iter_at_line(gtk_text_view_get_buffer(view), &end, (int)line->line - 1);
  if (!gtk_text_iter_ends_line(&end))
    gtk_text_iter_forward_to_line_end(&end);
  gtk_text_view_get_iter_location(view, &end, &location);
  location.x += INDENT;
  for (guint32 i = 0; i < MIN(line->n_calls, MAX_CHIPS + 1); i++)
    add_chip(chips, view, EG_FRAME_STYLE_INLINED, format_inlined_call_markup(weights, line, i), &location);
  for (guint i = 0; real_calls && i < MIN(real_calls->len, MAX_REAL_CHIPS); i++)
    add_chip(chips, view, EG_FRAME_STYLE_CALLED, format_real_call_markup(real_calls->pdata[i]), &location);
  return chips;
}

static GdkRGBA make_opaque_rgba(EgColor color) {
  return (GdkRGBA){color.red, color.green, color.blue, 1};
}

static void draw_chip(GtkSnapshot *snapshot, const Chip *chip) {
  EgBarColors colors = eg_get_bar_colors(eg_get_current_theme(), eg_make_plain_fill(chip->style));
  GdkRGBA fill = make_opaque_rgba(colors.fill);
  GdkRGBA outline = make_opaque_rgba(colors.outline);
  GdkRGBA text_color = make_opaque_rgba(colors.text);
  GskRoundedRect shape;
  gsk_rounded_rect_init_from_rect(&shape, &chip->box, RADIUS);
  gtk_snapshot_push_rounded_clip(snapshot, &shape);
  gtk_snapshot_append_color(snapshot, &fill, &chip->box);
  gtk_snapshot_pop(snapshot);
  gtk_snapshot_append_border(snapshot, &shape, (float[]){1, 1, 1, 1},
                             (GdkRGBA[]){outline, outline, outline, outline});

  int height;
  pango_layout_get_pixel_size(chip->layout, NULL, &height);
  int margin = ((int)chip->box.size.height - height) / 2;
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot,
                         &GRAPHENE_POINT_INIT(chip->box.origin.x + PADDING, chip->box.origin.y + margin));
  gtk_snapshot_append_layout(snapshot, chip->layout, &text_color);
  gtk_snapshot_restore(snapshot);
}

static guint32 get_line_at_y(GtkTextView *view, int y) {
  GtkTextIter start;
  gtk_text_view_get_line_at_y(view, &start, y, NULL);
  return (guint32)gtk_text_iter_get_line(&start) + 1;
}

void eg_draw_call_chips(GtkTextView *view, const EgLineWeights *weights, GtkSnapshot *snapshot) {
  GdkRectangle visible;
  gtk_text_view_get_visible_rect(view, &visible);
  guint32 last = get_line_at_y(view, visible.y + visible.height);
  for (guint32 line_number = get_line_at_y(view, visible.y); line_number <= last; line_number++) {
    const EgSourceLine *line = eg_line_weights_find(weights, line_number);
    if (!line)
      continue;
    g_autoptr(GArray) chips = create_line_chips(view, weights, line);
    gtk_snapshot_push_opacity(snapshot, line->is_own ? 1 : 0.55);
    for (guint i = 0; i < chips->len; i++)
      draw_chip(snapshot, &g_array_index(chips, Chip, i));
    gtk_snapshot_pop(snapshot);
  }
}

guint32 eg_hit_test_call_chips(GtkTextView *view, const EgLineWeights *weights, int x, int y) {
  g_autoptr(GArray) chips =
      create_line_chips(view, weights, eg_line_weights_find(weights, get_line_at_y(view, y)));
  for (guint i = 0; i < MIN(chips->len, MAX_CHIPS); i++)
    if (g_array_index(chips, Chip, i).style == EG_FRAME_STYLE_INLINED &&
        graphene_rect_contains_point(&g_array_index(chips, Chip, i).box, &GRAPHENE_POINT_INIT(x, y)))
      return i;
  return EG_INVALID_INDEX;
}
