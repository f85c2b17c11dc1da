#include "app/window/frame-log.h"

#define DOMAIN "frames"

typedef struct {
  EgFrameContentFunc get_content;
  gint64 start_time;
  bool has_painted;
} FrameLog;

static FrameLog *get_log(GtkWidget *window) {
  return g_object_get_data(G_OBJECT(window), "frame-log");
}

static void on_before_paint(GtkWidget *window) {
  get_log(window)->start_time = g_get_monotonic_time();
  get_log(window)->has_painted = false;
}

static void on_paint(GtkWidget *window) {
  get_log(window)->has_painted = true;
}

static void on_after_paint(GtkWidget *window) {
  const FrameLog *log = get_log(window);
  if (log->has_painted)
    g_log(DOMAIN, G_LOG_LEVEL_DEBUG, "%s in %" G_GINT64_FORMAT " us", log->get_content(window),
          g_get_monotonic_time() - log->start_time);
}

static void on_realize(GtkWidget *window) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
  g_signal_connect_object(clock, "before-paint", G_CALLBACK(on_before_paint), window, G_CONNECT_SWAPPED);
  g_signal_connect_object(clock, "paint", G_CALLBACK(on_paint), window, G_CONNECT_SWAPPED);
  g_signal_connect_object(clock, "after-paint", G_CALLBACK(on_after_paint), window, G_CONNECT_SWAPPED);
}

void eg_log_frames(GtkWidget *window, EgFrameContentFunc get_content) {
  if (g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, DOMAIN))
    return;
  g_object_set_data_full(G_OBJECT(window), "frame-log", g_memdup2(&(FrameLog){get_content}, sizeof(FrameLog)),
                         g_free);
  g_signal_connect(window, "realize", G_CALLBACK(on_realize), NULL);
}
