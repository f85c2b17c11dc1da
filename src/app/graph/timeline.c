#include "app/graph/timeline.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/document/job.h"
#include "app/widgets/widgets.h"
#include "describe/view-text.h"
#include "render/tracks.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr guint MAX_TRACKS = 60;
constexpr int DRAG_THRESHOLD = 3;
constexpr double KEY_STEP = 0.05; /* a fraction of the time span */
constexpr double FINE_KEY_STEP = 0.005;

struct _EgTimeline {
  AdwBin parent_instance;
  EgDocument *document; /* borrowed from the page */
  GCancellable *job_slot;
  guint32 event; /* shown or being computed; or EG_INVALID_INDEX */
  EgActivity activity;
  double drag[2]; /* start and end as fractions of the width; equal if there is no drag */

  GtkBox *track_buttons;
  GtkDrawingArea *ruler;
  GtkDrawingArea *tracks;
  GtkLabel *omitted_label;
};

G_DEFINE_FINAL_TYPE(EgTimeline, eg_timeline, ADW_TYPE_BIN)

static guint count_tracks(const EgTimeline *self) {
  return self->activity.tracks ? self->activity.tracks->len : 0;
}

static bool is_track_selected(const EgTimeline *self, const EgTrack *track) {
  for (guint i = 0; i < track->threads->len; i++)
    if (!eg_view_options_has_thread(eg_document_get_options(self->document),
                                    g_array_index(track->threads, guint32, i)))
      return false;
  return track->kind != EG_TRACK_ALL || !eg_document_get_options(self->document)->threads;
}

static double get_time_fraction(const EgTimeline *self, guint64 time) {
  return eg_compute_fraction(time - self->activity.span.start,
                             self->activity.span.end - self->activity.span.start);
}

static void draw_tracks(GtkDrawingArea *, cairo_t *cairo, int width, int height, gpointer data) {
  const EgTimeline *self = data;
  const EgViewOptions *options = eg_document_get_options(self->document);
  if (count_tracks(self) == 0)
    return;
  g_autofree bool *is_shown = g_new(bool, count_tracks(self));
  for (guint i = 0; i < count_tracks(self); i++)
    is_shown[i] = !options->threads || is_track_selected(self, self->activity.tracks->pdata[i]);
  EgTracksScene scene = {&self->activity, is_shown, eg_get_current_theme(), width, height, 0, 1};
  if (self->drag[0] != self->drag[1]) {
    scene.from = MIN(self->drag[0], self->drag[1]);
    scene.until = MAX(self->drag[0], self->drag[1]);
  } else if (options->until) {
    scene.from = get_time_fraction(self, options->from);
    scene.until = get_time_fraction(self, options->until);
  }
  eg_paint_tracks(cairo, &scene);
}

static void draw_ruler(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data) {
  const EgTimeline *self = data;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(area), NULL);
  if (count_tracks(self) > 0)
    eg_paint_ruler(cairo, layout, self->activity.span, eg_get_current_theme(), width, height);
}

static void update_track_buttons(EgTimeline *self) {
  GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->track_buttons));
  for (guint i = 0; i < count_tracks(self); i++, button = gtk_widget_get_next_sibling(button))
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button),
                                 is_track_selected(self, self->activity.tracks->pdata[i]));
  gtk_widget_queue_draw(GTK_WIDGET(self->tracks));
  gtk_widget_queue_draw(GTK_WIDGET(self->ruler));
}

static void on_track_button_clicked(GtkWidget *button, EgTimeline *self) {
  const EgTrack *track = g_object_get_data(G_OBJECT(button), "track");
  EgViewOptions options = eg_view_options_copy(eg_document_get_options(self->document));
  GArray *threads = g_array_new(false, false, sizeof(guint32));
  g_autofree guint8 *is_in_track = g_new0(guint8, eg_document_get_profile(self->document)->n_threads + 1);
  for (guint i = 0; i < track->threads->len; i++)
    is_in_track[g_array_index(track->threads, guint32, i)] = true;
  for (guint i = 0; track->kind != EG_TRACK_ALL && options.threads && i < options.threads->len; i++)
    if (!is_in_track[g_array_index(options.threads, guint32, i)])
      g_array_append_val(threads, g_array_index(options.threads, guint32, i));
  if (!is_track_selected(self, track))
    g_array_append_vals(threads, track->threads->data, track->threads->len);
  eg_view_options_set_threads(&options, threads);
  eg_document_set_options(self->document, options);
}

static char *format_track_name(const EgProfile *profile, const EgTrack *track) {
  if (track->kind == EG_TRACK_ALL)
    return g_strdup(_("All threads"));
  const EgThread *thread = &profile->threads[g_array_index(track->threads, guint32, 0)];
  return track->kind == EG_TRACK_PROCESS ? g_strdup_printf(_("%s, process %d"), thread->name, thread->pid)
                                         : g_strdup_printf("%s %d", thread->name, thread->tid);
}

static void add_track_button(EgTimeline *self, const EgTrack *track) {
  g_autofree char *name = format_track_name(eg_document_get_profile(self->document), track);
  GtkLabel *label = eg_label_new(name, PANGO_ELLIPSIZE_MIDDLE,
                                 track->kind == EG_TRACK_THREAD ? "caption" : "caption-heading");
  gtk_label_set_max_width_chars(label, 1);
  gtk_widget_set_margin_start(GTK_WIDGET(label), track->is_nested ? 12 : 0);
  GtkWidget *button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", label, "has-frame", false, "tooltip-text", name, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data(G_OBJECT(button), "track", (gpointer)track);
  g_signal_connect(button, "clicked", G_CALLBACK(on_track_button_clicked), self);
  gtk_box_append(self->track_buttons, button);
}

static void clear_activity(EgTimeline *self) {
  eg_box_remove_all(self->track_buttons);
  eg_activity_clear(&self->activity);
}

typedef struct {
  EgProfile *profile;
  guint32 event;
  EgActivity activity;
} Job;

static void run_job(gpointer data, GCancellable *) {
  Job *job = data;
  job->activity = eg_compute_activity(job->profile, job->event, MAX_TRACKS);
}

static void clear_job(gpointer data) {
  eg_profile_unref(((Job *)data)->profile);
  eg_activity_clear(&((Job *)data)->activity);
}

static void complete_job(gpointer owner, gpointer data) {
  EgTimeline *self = owner;
  Job *job = data;
  clear_activity(self);
  self->activity = job->activity;
  job->activity.tracks = NULL;
  for (guint i = 0; i < count_tracks(self); i++)
    add_track_button(self, self->activity.tracks->pdata[i]);
  guint omitted_count = self->activity.n_omitted_threads;
  g_autofree char *omitted_text =
      g_strdup_printf(ngettext("%'u less busy thread has no row of its own",
                               "%'u less busy threads have no rows of their own", omitted_count),
                      omitted_count);
  g_object_set(self->omitted_label, "label", omitted_text, "visible", omitted_count > 0, NULL);
  update_track_buttons(self);
}

static void update_activity(EgTimeline *self) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  if (self->event != eg_document_get_options(self->document)->event) {
    self->event = eg_document_get_options(self->document)->event;
    eg_job_start(self, &self->job_slot, &job_class,
                 &(Job){eg_profile_ref(eg_document_get_profile(self->document)), self->event});
  }
  update_track_buttons(self);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgTimeline *self = observer;
  if (changes & EG_CHANGED_PROFILE) {
    eg_job_cancel(&self->job_slot);
    clear_activity(self);
    self->event = EG_INVALID_INDEX;
  }
  if (changes & EG_CHANGED_OPTIONS)
    update_activity(self);
}

static void on_drag_update(EgTimeline *self, double dx, double, GtkGestureDrag *drag) {
  double x;
  double width = MAX(gtk_widget_get_width(GTK_WIDGET(self->tracks)), 1);
  gtk_gesture_drag_get_start_point(drag, &x, NULL);
  self->drag[0] = CLAMP(x / width, 0, 1);
  self->drag[1] = fabs(dx) < DRAG_THRESHOLD ? self->drag[0] : CLAMP((x + dx) / width, 0, 1);
  gtk_widget_queue_draw(GTK_WIDGET(self->tracks));
}

/* `from` and `until` are fractions of the time span. An empty range removes the time filter. */
static void select_time_range(EgTimeline *self, double from, double until) {
  EgTimeSpan span = self->activity.span;
  double length = (double)(span.end - span.start);
  bool has_range = from < until;
  if (count_tracks(self) == 0 || (!has_range && !eg_document_get_options(self->document)->until))
    return;
  EgViewOptions options = eg_view_options_copy(eg_document_get_options(self->document));
  options.from = has_range ? span.start + (guint64)(from * length) : 0;
  options.until = has_range ? span.start + (guint64)ceil(until * length) : 0;
  g_autofree char *description =
      eg_describe_view_filter(eg_document_get_profile(self->document), &options, EG_VIEW_FILTER_TIME);
  eg_set_accessible_description(self->tracks, description ? description : _("The whole time"));
  eg_document_set_options(self->document, options);
}

static void on_drag_end(EgTimeline *self, double dx, double dy, GtkGestureDrag *drag) {
  on_drag_update(self, dx, dy, drag);
  double from = MIN(self->drag[0], self->drag[1]);
  double until = MAX(self->drag[0], self->drag[1]);
  self->drag[0] = self->drag[1] = 0;
  select_time_range(self, from, until);
}

/* Left and Right move the range, or with Shift its end. */
static gboolean on_key_pressed(EgTimeline *self, guint key, guint, GdkModifierType modifiers) {
  const EgViewOptions *options = eg_document_get_options(self->document);
  if (key == GDK_KEY_Escape && options->until) {
    select_time_range(self, 0, 0);
    return GDK_EVENT_STOP;
  }
  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  double step = modifiers & GDK_CONTROL_MASK ? FINE_KEY_STEP : KEY_STEP;
  double offset = key == GDK_KEY_Left ? -step : step;
  double from = get_time_fraction(self, options->from);
  double until = get_time_fraction(self, options->until);
  if (!options->until) {
    from = offset > 0 ? 0 : 1 - step;
    select_time_range(self, from, from + step);
  } else if (modifiers & GDK_SHIFT_MASK) {
    select_time_range(self, from, MIN(MAX(until + offset, from + FINE_KEY_STEP), 1));
  } else {
    offset = CLAMP(offset, -from, 1 - until);
    select_time_range(self, from + offset, until + offset);
  }
  return GDK_EVENT_STOP;
}

void eg_timeline_set_document(EgTimeline *self, EgDocument *document) {
  self->document = document;
  eg_document_connect_changed(document, on_document_changed, self);
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_TIMELINE(object)->job_slot);
  eg_activity_clear(&EG_TIMELINE(object)->activity);
  G_OBJECT_CLASS(eg_timeline_parent_class)->dispose(object);
}

static void eg_timeline_class_init(EgTimelineClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("graph/timeline"));
  gtk_widget_class_bind_template_child(widget_class, EgTimeline, track_buttons);
  gtk_widget_class_bind_template_child(widget_class, EgTimeline, ruler);
  gtk_widget_class_bind_template_child(widget_class, EgTimeline, tracks);
  gtk_widget_class_bind_template_child(widget_class, EgTimeline, omitted_label);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void eg_timeline_init(EgTimeline *self) {
  self->event = EG_INVALID_INDEX;
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(self->tracks, draw_tracks, self, NULL);
  gtk_drawing_area_set_draw_func(self->ruler, draw_ruler, self, NULL);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self->tracks), "text");
  g_signal_connect_after(self, "map", G_CALLBACK(update_activity), NULL);
  eg_connect_theme_changed(self, G_CALLBACK(update_track_buttons));
}
