/* Pointer, touch and keyboard input of the flame graph view. */

#include "app/graph/flame-graph-view-private.h"

#include "app/document/document-view.h"
#include "app/widgets/widgets.h"
#include "describe/node-description.h"

#include <math.h>

constexpr int DRAG_THRESHOLD = 6;
constexpr double ZOOM_PER_STEP = 1.3;
constexpr int TOUCHPAD_PIXELS_PER_STEP = 30;

static guint32 hit_test(EgFlameGraphView *self, double x, double y) {
  if (!eg_document_get_flame_graph(self->document))
    return EG_INVALID_INDEX;
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  return eg_layout_hit_test(eg_document_get_flame_graph(self->document), &viewport, x, y);
}

static void set_hovered(EgFlameGraphView *self, guint32 node_index) {
  if (self->hovered_node != node_index)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->hovered_node = node_index;
}

static void on_motion(EgFlameGraphView *self, double x, double y) {
  self->pointer_x = x;
  set_hovered(self, self->is_panning ? EG_INVALID_INDEX : hit_test(self, x, y));
}

static void on_leave(EgFlameGraphView *self) {
  set_hovered(self, EG_INVALID_INDEX);
}

static GdkRectangle get_node_area(EgFlameGraphView *self, guint32 node_index) {
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  EgBar bar = eg_layout_get_bar(eg_document_get_flame_graph(self->document), &viewport, node_index);
  return (GdkRectangle){(int)bar.x, (int)bar.y, (int)ceil(bar.width) + 1, (int)bar.height};
}

static gboolean on_query_tooltip(EgFlameGraphView *self, int x, int y, gboolean is_keyboard_mode,
                                 GtkTooltip *tooltip) {
  guint32 node_index =
      is_keyboard_mode ? eg_document_get_selected_node(self->document) : hit_test(self, x, y);
  if (node_index == EG_INVALID_INDEX || self->is_panning || gtk_widget_get_visible(self->menu))
    return false;
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node_index);
  g_autofree char *name = eg_node_get_short_name(graph, node_index);
  g_autofree char *position = frame ? eg_format_short_position(frame->file, frame->line) : NULL;
  g_autofree char *total = eg_node_format_total(graph, node_index);
  g_autofree char *status = eg_node_explain_status(graph, node_index);
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s</b>  <span alpha='75%%'>%s</span>\n%s\n<span alpha='75%%'>%s</span>",
                              name, position ? position : "", total, status);
  GdkRectangle area = get_node_area(self, node_index);
  gtk_tooltip_set_markup(tooltip, markup);
  gtk_tooltip_set_tip_area(tooltip, &area);
  return true;
}

static void show_menu(EgFlameGraphView *self, const GdkRectangle *target_area) {
  gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), target_area);
  gtk_popover_popup(GTK_POPOVER(self->menu));
}

static void on_pressed(EgFlameGraphView *self, int press_count, double x, double y, GtkGesture *click) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  guint32 node_index = hit_test(self, x, y);
  /* `press_count` also includes a recent click on another bar. */
  self->is_double_click = press_count >= 2 && node_index == eg_document_get_selected_node(self->document) &&
                          !self->is_double_click;
  if (node_index == EG_INVALID_INDEX)
    return;
  if (gdk_event_triggers_context_menu(gtk_gesture_get_last_event(
          click, gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(click))))) {
    eg_document_select_node(self->document, node_index);
    show_menu(self, &(GdkRectangle){(int)x, (int)y, 1, 1});
  } else if (self->is_double_click) {
    eg_document_zoom_to(self->document, node_index);
  }
}

static void on_released(EgFlameGraphView *self, int, double x, double y, GtkGestureSingle *click) {
  if (eg_document_get_flame_graph(self->document) && !self->is_double_click && !self->is_panning &&
      gtk_gesture_single_get_current_button(click) == GDK_BUTTON_PRIMARY) {
    eg_document_select_node(self->document, hit_test(self, x, y));
    if (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(click)) & GDK_CONTROL_MASK)
      gtk_widget_activate_action(GTK_WIDGET(self), "page.edit", NULL);
  }
}

static void on_gesture_begin(EgFlameGraphView *self) {
  self->gesture_start = self->camera;
}

static void on_drag_update(EgFlameGraphView *self, double dx, double dy, GtkGesture *drag) {
  if (!eg_document_get_flame_graph(self->document) || (!self->is_panning && hypot(dx, dy) < DRAG_THRESHOLD))
    return;
  if (!self->is_panning) {
    gtk_gesture_set_state(drag, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
  }
  self->is_panning = true;
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  const EgCamera *start = &self->gesture_start;
  double shift = dx / viewport.width * (start->right - start->left);
  eg_flame_graph_view_move_camera(
      self, (EgCamera){start->left - shift, start->right - shift,
                       start->scroll_offset + (viewport.is_icicle ? -dy : dy) / viewport.row_height});
}

static void on_drag_end(EgFlameGraphView *self) {
  self->is_panning = false;
  gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
}

static void on_pinch(EgFlameGraphView *self, double scale, GtkGesture *pinch) {
  double x;
  double y;
  if (eg_document_get_flame_graph(self->document) && gtk_gesture_get_bounding_box_center(pinch, &x, &y))
    eg_flame_graph_view_zoom_by_factor(self, self->gesture_start, scale, x);
}

static gboolean on_scroll(EgFlameGraphView *self, double, double dy, GtkEventControllerScroll *scroll) {
  if (!eg_document_get_flame_graph(self->document) ||
      !(gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll)) & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  double steps = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL
                     ? dy
                     : dy / TOUCHPAD_PIXELS_PER_STEP;
  eg_flame_graph_view_zoom_by_factor(self, self->camera, pow(ZOOM_PER_STEP, -steps), self->pointer_x);
  return GDK_EVENT_STOP;
}

/* Returns the nearest node in `direction` in the row of `node_index` that is wide enough to see; or
 * EG_INVALID_INDEX if there is none under the zoom node. */
static guint32 find_adjacent_node(EgFlameGraphView *self, guint32 node_index, int direction) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  double min_span =
      MIN((viewport.right - viewport.left) / viewport.width, (double)graph->nodes[node_index].span);
  guint32 row = graph->nodes[node_index].depth;
  for (gint64 next = (gint64)node_index + direction;
       next >= graph->row_starts[row] && next < graph->row_starts[row + 1]; next += direction)
    if ((double)graph->nodes[next].span >= min_span)
      return eg_flame_graph_is_ancestor(graph, eg_document_get_zoom_node(self->document), (guint32)next)
                 ? (guint32)next
                 : EG_INVALID_INDEX;
  return EG_INVALID_INDEX;
}

static void move_selection(EgFlameGraphView *self, guint key) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  guint32 node_index = eg_document_get_selected_node(self->document);
  if (node_index == EG_INVALID_INDEX)
    node_index = eg_document_get_zoom_node(self->document);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    node_index = find_adjacent_node(self, node_index, key == GDK_KEY_Left ? -1 : 1);
  else
    node_index = (key == GDK_KEY_Up) != eg_document_is_icicle(self->document)
                     ? eg_flame_graph_find_max_weight_child(graph, node_index)
                     : graph->nodes[node_index].parent;
  if (node_index == EG_INVALID_INDEX)
    gtk_widget_error_bell(GTK_WIDGET(self));
  else
    eg_document_select_node(self->document, node_index);
}

void eg_flame_graph_view_zoom_back(EgFlameGraphView *self) {
  if (!eg_flame_graph_view_is_zoom_node_fitted(self))
    eg_flame_graph_view_fit_zoom_node(self, true);
  else if (!eg_document_zoom_back(self->document))
    eg_document_select_node(self->document, EG_INVALID_INDEX);
}

static void zoom_around_selection(EgFlameGraphView *self, double factor) {
  guint32 node_index = eg_document_get_selected_node(self->document);
  GdkRectangle area = node_index == EG_INVALID_INDEX
                          ? (GdkRectangle){.width = gtk_widget_get_width(GTK_WIDGET(self))}
                          : get_node_area(self, node_index);
  eg_flame_graph_view_zoom_by_factor(self, self->camera, factor, area.x + area.width / 2.0);
}

static gboolean on_key_pressed(EgFlameGraphView *self, guint key, guint, GdkModifierType modifiers) {
  guint32 selection = eg_document_get_selected_node(self->document);
  if (!eg_document_get_flame_graph(self->document) || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key >= GDK_KEY_Left && key <= GDK_KEY_Down) {
    move_selection(self, key);
  } else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add) {
    zoom_around_selection(self, 2);
  } else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract) {
    zoom_around_selection(self, 0.5);
  } else if (selection != EG_INVALID_INDEX && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)) {
    eg_document_zoom_to(self->document, selection);
  } else if (selection != EG_INVALID_INDEX && key == GDK_KEY_c && (modifiers & GDK_CONTROL_MASK)) {
    gtk_widget_activate_action(GTK_WIDGET(self), "page.copy-line", NULL);
  } else if (selection != EG_INVALID_INDEX &&
             (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))) {
    GdkRectangle area = get_node_area(self, selection);
    show_menu(self, &area);
  } else {
    return GDK_EVENT_PROPAGATE;
  }
  return GDK_EVENT_STOP;
}

static gpointer add_controller(EgFlameGraphView *self, gpointer controller, const char *signal,
                               GCallback handler) {
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

void eg_flame_graph_view_init_input(EgFlameGraphView *self) {
  gpointer motion = add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gpointer click = add_controller(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_pressed));
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
  gtk_gesture_single_set_button(click, 0);
  gpointer drag = add_controller(self, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag_update));
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_gesture_begin), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  gpointer pinch = add_controller(self, gtk_gesture_zoom_new(), "scale-changed", G_CALLBACK(on_pinch));
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_gesture_begin), self);
  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                 G_CALLBACK(on_scroll));
  add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key_pressed));

  gtk_widget_set_has_tooltip(GTK_WIDGET(self), true);
  g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);

  GMenu *model = gtk_application_get_menu_by_id(GTK_APPLICATION(g_application_get_default()), "bar-menu");
  self->menu = g_object_new(GTK_TYPE_POPOVER_MENU, "menu-model", model, "has-arrow", false, "halign",
                            GTK_ALIGN_START, "position", GTK_POS_BOTTOM, NULL);
  gtk_widget_set_parent(self->menu, GTK_WIDGET(self));
}
