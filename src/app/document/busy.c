#include "app/document/busy.h"

/* Below every idle source of GTK and of the application. */
constexpr int CHECK_PRIORITY = G_PRIORITY_LOW + 1;

typedef struct {
  bool is_frame_pending;
} WindowState;

static struct {
  GSimpleAction *action; /* NULL until the application starts */
  guint hold_count;
  guint check_source;
  bool is_busy;
  bool has_activity;  /* since the last request for frames */
  bool syncs_display; /* the action was activated during this busy period */
} monitor;

static gboolean check_idle(gpointer);

static void schedule_check(void) {
  if (monitor.action && monitor.is_busy && monitor.hold_count == 0 && !monitor.check_source)
    monitor.check_source = g_idle_add_full(CHECK_PRIORITY, check_idle, NULL, NULL);
}

static void set_busy(bool is_busy) {
  monitor.is_busy = is_busy;
  if (monitor.action)
    g_simple_action_set_state(monitor.action, g_variant_new_boolean(is_busy));
}

static void record_activity(void) {
  monitor.has_activity = true;
}

static WindowState *get_window_state(GtkWidget *window) {
  return g_object_get_data(G_OBJECT(gtk_widget_get_frame_clock(window)), "busy-state");
}

static void on_after_paint(WindowState *state) {
  state->is_frame_pending = false;
  schedule_check();
}

static void watch_window(GtkWidget *window) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
  GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
  WindowState *state = g_new0(WindowState, 1);
  g_object_set_data_full(G_OBJECT(clock), "busy-state", state, g_free);
  /* The clock emits each of these three signals only in a frame for which that phase was requested. */
  g_signal_connect(clock, "update", record_activity, NULL);
  g_signal_connect(clock, "layout", record_activity, NULL);
  g_signal_connect(clock, "paint", record_activity, NULL);
  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_after_paint), state);
  /* The pending frame of a window that is hidden or minimized never runs. */
  g_signal_connect(window, "unmap", schedule_check, NULL);
  g_signal_connect(surface, "notify::state", schedule_check, NULL);
  record_activity();
}

static bool is_window_shown(GtkWidget *window) {
  GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
  return gtk_widget_get_mapped(window) &&
         !(gdk_toplevel_get_state(GDK_TOPLEVEL(surface)) & GDK_TOPLEVEL_STATE_MINIMIZED);
}

static bool is_any_frame_pending(GList *windows) {
  for (GList *link = windows; link; link = link->next) {
    if (!is_window_shown(link->data))
      continue;
    if (!get_window_state(link->data))
      watch_window(link->data);
    if (get_window_state(link->data)->is_frame_pending)
      return true;
  }
  return false;
}

static void request_frames(GList *windows) {
  for (GList *link = windows; link; link = link->next) {
    if (!is_window_shown(link->data))
      continue;
    get_window_state(link->data)->is_frame_pending = true;
    gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(link->data), GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  }
}

/* Requests a frame of every window, repeatedly, until one such round has passed without activity. */
static gboolean check_idle(gpointer) {
  monitor.check_source = 0;
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  if (monitor.hold_count > 0 || is_any_frame_pending(windows))
    return G_SOURCE_REMOVE;
  if (!monitor.has_activity) {
    monitor.syncs_display = false;
    set_busy(false);
    return G_SOURCE_REMOVE;
  }
  monitor.has_activity = false;
  /* Afterwards every earlier event is in GDK's queue, which is dispatched before the next check. */
  if (monitor.syncs_display)
    gdk_display_sync(gdk_display_get_default());
  request_frames(windows);
  schedule_check();
  return G_SOURCE_REMOVE;
}

void eg_busy_hold(void) {
  monitor.hold_count++;
  record_activity();
  set_busy(true);
}

void eg_busy_release(void) {
  g_return_if_fail(monitor.hold_count > 0);
  monitor.hold_count--;
  schedule_check();
}

void eg_busy_track_task(GTask *task) {
  eg_busy_hold();
  g_signal_connect(task, "notify::completed", eg_busy_release, NULL);
}

static void on_timeout_removed(gpointer) {
  eg_busy_release();
}

guint eg_busy_add_timeout(guint interval_ms, GSourceFunc function, gpointer data) {
  eg_busy_hold();
  return g_timeout_add_full(G_PRIORITY_DEFAULT, interval_ms, function, data, on_timeout_removed);
}

static void on_activate(void) {
  monitor.syncs_display = true;
  eg_busy_hold();
  eg_busy_release();
}

/* Without a handler, GSimpleAction would let a client overwrite the state. */
static void ignore_state_change(void) {}

void eg_busy_add_action(GtkApplication *application) {
  monitor.action = g_simple_action_new_stateful("busy", NULL, g_variant_new_boolean(monitor.is_busy));
  g_signal_connect(monitor.action, "activate", on_activate, NULL);
  g_signal_connect(monitor.action, "change-state", ignore_state_change, NULL);
  g_action_map_add_action(G_ACTION_MAP(application), G_ACTION(monitor.action));
  schedule_check();
}
