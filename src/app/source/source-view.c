#include "app/source/source-view.h"

#include "app/document/busy.h"
#include "app/source/source-chips.h"
#include "app/source/source-gutter.h"
#include "app/widgets/widgets.h"

#include <math.h>

constexpr double CURSOR_ALIGNMENT = 0.45; /* a fraction of the height, from the top */
constexpr guint SCROLL_STEP_MS = 16;
constexpr guint MIN_STABLE_STEPS = 3;
constexpr gsize MAX_HIGHLIGHTED_BYTES = 2 << 20;
constexpr int RIGHT_MARGIN = 320; /* space for the chips of the longest line */

struct _EgSourceView {
  GtkSourceView parent_instance;
  EgSourceGutter *gutter;
  EgLineWeights *weights;
  char *text;
  GtkTextTag *resizing_tag;
  guint validation_source_id; /* an idle that runs once all lines are validated, or 0 */
  guint scroll_source_id;     /* a timeout that scrolls to the cursor, or 0 */
  int cursor_y;               /* at the previous step of that timeout */
  guint stable_step_count;
};

G_DEFINE_FINAL_TYPE(EgSourceView, eg_source_view, GTK_SOURCE_TYPE_VIEW)

enum : uint8_t { LINE_CHANGED, LINE_ACTIVATED, EDIT_REQUESTED, CALL_ACTIVATED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static GtkTextBuffer *get_buffer(EgSourceView *self) {
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

const EgLineWeights *eg_source_view_get_weights(const EgSourceView *self) {
  return self->weights;
}

GtkWidget *eg_source_view_get_gutter(const EgSourceView *self) {
  return GTK_WIDGET(self->gutter);
}

guint32 eg_source_view_get_line(EgSourceView *self) {
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor, gtk_text_buffer_get_insert(get_buffer(self)));
  return (guint32)gtk_text_iter_get_line(&cursor) + 1;
}

guint32 eg_source_view_get_line_count(EgSourceView *self) {
  return (guint32)gtk_text_buffer_get_line_count(get_buffer(self));
}

/* Uses only `path`. The C++ library's headers have no extension, and `.h` may be C or C++. */
static GtkSourceLanguage *guess_language(const char *path) {
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default();
  if (strstr(path, "/c++/") || g_str_has_suffix(path, ".h") || g_str_has_suffix(path, ".tcc"))
    return gtk_source_language_manager_get_language(languages, "cpp");
  g_autofree char *name = g_filename_display_basename(path);
  return gtk_source_language_manager_guess_language(languages, name, NULL);
}

/* Makes GtkTextView validate the lines around `cursor` first. It defers a scroll request until some text
 * changes size, which the highlighter would cause in the middle of a frame; removing a size tag causes it
 * now. */
static void validate_around_cursor(EgSourceView *self, const GtkTextIter *cursor) {
  GtkTextBuffer *buffer = get_buffer(self);
  GtkTextIter start = *cursor;
  GtkTextIter end = *cursor;
  gtk_text_iter_backward_char(&start);
  gtk_text_iter_forward_char(&end);
  gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self), gtk_text_buffer_get_insert(buffer), 0, true, 1,
                               CURSOR_ALIGNMENT);
  gtk_text_buffer_remove_tag(buffer, self->resizing_tag, &start, &end);
}

/* GtkTextView validates lines incrementally, so the cursor's y changes until all earlier lines are valid. */
static gboolean scroll_to_cursor(gpointer data) {
  EgSourceView *self = data;
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
  GtkTextIter cursor;
  int y;
  int height;
  gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor, gtk_text_buffer_get_insert(get_buffer(self)));
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &cursor, &y, &height);
  double page = gtk_adjustment_get_page_size(scroll);
  self->stable_step_count = page > 0 && height > 0 && y == self->cursor_y ? self->stable_step_count + 1 : 0;
  self->cursor_y = y;
  if (page > 0 && height == 0)
    validate_around_cursor(self, &cursor);
  else if (page > 0 && self->stable_step_count < MIN_STABLE_STEPS) /* After that, the user may scroll. */
    gtk_adjustment_set_value(scroll, round(y + (height - page) * CURSOR_ALIGNMENT));
  if ((self->validation_source_id || self->stable_step_count < MIN_STABLE_STEPS) &&
      gtk_widget_get_mapped(GTK_WIDGET(self)))
    return G_SOURCE_CONTINUE;
  self->scroll_source_id = 0;
  return G_SOURCE_REMOVE;
}

static gboolean on_validation_finished(gpointer self) {
  ((EgSourceView *)self)->validation_source_id = 0;
  return G_SOURCE_REMOVE;
}

static void stop_scrolling(EgSourceView *self) {
  g_clear_handle_id(&self->validation_source_id, g_source_remove);
  g_clear_handle_id(&self->scroll_source_id, g_source_remove);
  self->stable_step_count = 0;
}

void eg_source_view_go_to_line(EgSourceView *self, guint32 line) {
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line(get_buffer(self), &start,
                                   (int)MIN(line, eg_source_view_get_line_count(self)) - 1);
  gtk_text_buffer_place_cursor(get_buffer(self), &start);
  gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)), 0);
  stop_scrolling(self);
  self->validation_source_id =
      g_idle_add_full(GTK_TEXT_VIEW_PRIORITY_VALIDATE + 1, on_validation_finished, self, NULL);
  /* The timeout outranks drawing: with software GL, a blinking cursor can delay validation for seconds. */
  if (scroll_to_cursor(self))
    self->scroll_source_id = eg_busy_add_timeout(SCROLL_STEP_MS, scroll_to_cursor, self);
}

void eg_source_view_clear_weights(EgSourceView *self) {
  eg_source_gutter_set_weights(self->gutter, NULL);
  g_clear_pointer(&self->weights, eg_line_weights_free);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void eg_source_view_set_content(EgSourceView *self, const char *path, char *text, EgLineWeights *weights,
                                guint32 line, bool keeps_cursor) {
  GtkTextBuffer *buffer = get_buffer(self);
  bool is_same_text = g_strcmp0(text, self->text) == 0;
  eg_source_view_clear_weights(self);
  g_free(self->text);
  self->text = text;
  if (!is_same_text) {
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer), NULL);
    gtk_text_buffer_set_text(buffer, text, -1);
    if (strlen(text) <= MAX_HIGHLIGHTED_BYTES)
      gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer), guess_language(path));
  }
  self->weights = weights;
  eg_source_gutter_set_weights(self->gutter, weights);

  if (!keeps_cursor || !is_same_text)
    eg_source_view_go_to_line(self, line);
  g_signal_emit(self, signals[LINE_CHANGED], 0);
}

typedef struct {
  GtkAdjustment *adjustment;
  GtkWidget *range;
  double value;
  double upper;
} BlockedScrollbar;

static BlockedScrollbar block_scrollbar(GtkWidget *scrollbar) {
  GtkAdjustment *adjustment = gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(scrollbar));
  BlockedScrollbar blocked = {adjustment, gtk_widget_get_first_child(scrollbar),
                              gtk_adjustment_get_value(adjustment), gtk_adjustment_get_upper(adjustment)};
  g_signal_handlers_block_matched(adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, blocked.range);
  return blocked;
}

static void emit_adjustment_changed(gpointer adjustment) {
  g_signal_emit_by_name(adjustment, "changed");
  g_object_unref(adjustment);
}

static void unblock_scrollbar(const BlockedScrollbar *blocked) {
  g_signal_handlers_unblock_matched(blocked->adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL,
                                    blocked->range);
  if (blocked->value != gtk_adjustment_get_value(blocked->adjustment) ||
      blocked->upper != gtk_adjustment_get_upper(blocked->adjustment))
    g_idle_add_once(emit_adjustment_changed, g_object_ref(blocked->adjustment));
}

/* Highlighting runs during the snapshot, and can validate more lines. The scrollbars are notified after the
 * frame; otherwise they would lose their allocation in it, with a warning. */
static void snapshot_view(GtkWidget *widget, GtkSnapshot *snapshot) {
  GtkScrolledWindow *window = GTK_SCROLLED_WINDOW(gtk_widget_get_parent(widget));
  BlockedScrollbar horizontal = block_scrollbar(gtk_scrolled_window_get_hscrollbar(window));
  BlockedScrollbar vertical = block_scrollbar(gtk_scrolled_window_get_vscrollbar(window));
  GTK_WIDGET_CLASS(eg_source_view_parent_class)->snapshot(widget, snapshot);
  unblock_scrollbar(&horizontal);
  unblock_scrollbar(&vertical);
}

static void snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot) {
  GTK_TEXT_VIEW_CLASS(eg_source_view_parent_class)->snapshot_layer(view, layer, snapshot);
  if (layer == GTK_TEXT_VIEW_LAYER_ABOVE_TEXT && EG_SOURCE_VIEW(view)->weights)
    eg_draw_call_chips(view, EG_SOURCE_VIEW(view)->weights, snapshot);
}

/* Returns the index of the inlined call at the widget coordinates (`x`, `y`), or EG_INVALID_INDEX. Sets
 * `*start` to the start of that line, unless `start` is NULL. */
static guint32 hit_test(EgSourceView *self, double x, double y, GtkTextIter *start) {
  GtkTextView *view = GTK_TEXT_VIEW(self);
  int buffer_x;
  int buffer_y;
  gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_WIDGET, (int)x, (int)y, &buffer_x, &buffer_y);
  if (start)
    gtk_text_view_get_line_at_y(view, start, buffer_y, NULL);
  return self->weights ? eg_hit_test_call_chips(view, self->weights, buffer_x, buffer_y) : EG_INVALID_INDEX;
}

static void on_pressed(EgSourceView *self, int press_count, double x, double y, GtkGesture *gesture) {
  GtkTextIter start;
  guint32 call = hit_test(self, x, y, &start);
  bool opens_editor =
      (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) & GDK_CONTROL_MASK) != 0;
  bool is_in_gutter = x < gtk_widget_get_width(GTK_WIDGET(self->gutter));
  const EgSourceLine *line =
      self->weights ? eg_line_weights_find(self->weights, (guint32)gtk_text_iter_get_line(&start) + 1) : NULL;
  if (!opens_editor && call == EG_INVALID_INDEX && !(line && (is_in_gutter || press_count == 2)))
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_text_buffer_place_cursor(get_buffer(self), &start);
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (opens_editor)
    g_signal_emit(self, signals[EDIT_REQUESTED], 0);
  else if (call != EG_INVALID_INDEX)
    g_signal_emit(self, signals[CALL_ACTIVATED], 0, call);
  else
    g_signal_emit(self, signals[LINE_ACTIVATED], 0);
}

static void on_motion(EgSourceView *self, double x, double y) {
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                  hit_test(self, x, y, NULL) == EG_INVALID_INDEX ? "text" : "pointer");
}

static void on_cursor_moved(EgSourceView *self) {
  stop_scrolling(self);
  g_signal_emit(self, signals[LINE_CHANGED], 0);
}

static void update_style_scheme(EgSourceView *self) {
  GtkSourceStyleScheme *scheme =
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 eg_get_current_theme().is_dark ? "Adwaita-dark" : "Adwaita");
  gtk_source_buffer_set_style_scheme(GTK_SOURCE_BUFFER(get_buffer(self)), scheme);
}

static void constructed(GObject *object) {
  EgSourceView *self = EG_SOURCE_VIEW(object);
  G_OBJECT_CLASS(eg_source_view_parent_class)->constructed(object);
  g_object_set(self, "editable", false, "monospace", true, "show-line-numbers", true,
               "highlight-current-line", true, "accepts-tab", false, "left-margin", 6, "right-margin",
               RIGHT_MARGIN, "pixels-above-lines", 1, "pixels-below-lines", 1, NULL);
  g_object_set(get_buffer(self), "enable-undo", false, "highlight-matching-brackets", false, NULL);
  self->resizing_tag = gtk_text_buffer_create_tag(get_buffer(self), NULL, "scale", 1.0, NULL);
  self->gutter = g_object_new(EG_TYPE_SOURCE_GUTTER, NULL);
  gtk_source_gutter_insert(gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self), GTK_TEXT_WINDOW_LEFT),
                           GTK_SOURCE_GUTTER_RENDERER(self->gutter),
                           GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
  g_signal_connect_object(get_buffer(self), "cursor-moved", G_CALLBACK(on_cursor_moved), self,
                          G_CONNECT_SWAPPED);
  eg_connect_theme_changed(self, G_CALLBACK(update_style_scheme));
  update_style_scheme(self);
}

/* In GtkSourceView 5.6, the gutter renderers hold references to the view, which would leak it and its
 * text. */
void eg_source_view_destroy(EgSourceView *self) {
  GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self));
  if (!parent)
    return;
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(parent), NULL);
  GtkSourceGutter *gutter = gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self), GTK_TEXT_WINDOW_LEFT);
  for (GtkWidget *renderer; (renderer = gtk_widget_get_first_child(GTK_WIDGET(gutter)));)
    gtk_source_gutter_remove(gutter, GTK_SOURCE_GUTTER_RENDERER(renderer));
  g_object_run_dispose(G_OBJECT(self));
}

static void dispose(GObject *object) {
  stop_scrolling(EG_SOURCE_VIEW(object));
  g_clear_pointer(&EG_SOURCE_VIEW(object)->weights, eg_line_weights_free);
  g_clear_pointer(&EG_SOURCE_VIEW(object)->text, g_free);
  G_OBJECT_CLASS(eg_source_view_parent_class)->dispose(object);
}

static guint add_signal(const char *name, guint parameter_count) {
  return g_signal_new(name, EG_TYPE_SOURCE_VIEW, G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, 0, NULL, NULL, NULL,
                      G_TYPE_NONE, parameter_count, G_TYPE_UINT);
}

static void eg_source_view_class_init(EgSourceViewClass *class) {
  G_OBJECT_CLASS(class)->constructed = constructed;
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot_view;
  GTK_TEXT_VIEW_CLASS(class)->snapshot_layer = snapshot_layer;
  signals[LINE_CHANGED] = add_signal("line-changed", 0);
  signals[LINE_ACTIVATED] = add_signal("line-activated", 0);
  signals[EDIT_REQUESTED] = add_signal("edit-requested", 0);
  signals[CALL_ACTIVATED] = add_signal("call-activated", 1);
}

static void add_return_shortcut(GtkEventController *shortcuts, GdkModifierType modifiers,
                                const char *signal) {
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(shortcuts),
      gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Return, modifiers), gtk_signal_action_new(signal)));
}

/* The controllers use the capture phase, because GtkTextView would consume the events. */
static void eg_source_view_init(EgSourceView *self) {
  GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
  gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), click);

  GtkEventController *shortcuts = gtk_shortcut_controller_new();
  gtk_event_controller_set_propagation_phase(shortcuts, GTK_PHASE_CAPTURE);
  add_return_shortcut(shortcuts, 0, "line-activated");
  add_return_shortcut(shortcuts, GDK_CONTROL_MASK, "edit-requested");
  gtk_widget_add_controller(GTK_WIDGET(self), shortcuts);

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);
}
