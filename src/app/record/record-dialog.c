#include "app/record/record-dialog.h"

#include "app/record/record-form.h"
#include "app/record/record-settings.h"
#include "app/widgets/widgets.h"
#include "record/record-failure.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

constexpr guint PROGRESS_INTERVAL_MS = 250;
constexpr gint64 STOP_TIMEOUT_MICROSECONDS = 2 * G_USEC_PER_SEC;

struct _EgRecordDialog {
  AdwWindow parent_instance;
  EgRecordRun *run;      /* the most recent run, or NULL */
  guint progress_source; /* not 0 while perf runs */
  gint64 stop_time;

  GtkStack *pages;
  GtkWidget *cancel;
  GtkWidget *back;
  GtkWidget *record;
  GtkWidget *open;
  EgRecordForm *form;
  GtkLabel *activity;
  GtkLabel *progress;
  GtkLabel *command_line;
  GtkWidget *stop;
  GtkWidget *force;
  GtkLabel *failure;
  GtkLabel *advice;
  GtkWidget *output_frame;
  GtkTextView *output;
};

G_DEFINE_FINAL_TYPE(EgRecordDialog, eg_record_dialog, ADW_TYPE_WINDOW)

static guint recorded_signal;

static void show_page(EgRecordDialog *self, const char *name) {
  bool is_form = g_str_equal(name, "form");
  bool is_failure = g_str_equal(name, "failure");
  /* The stack would pass the focus to a label, and so select its text. */
  gtk_window_set_focus(GTK_WINDOW(self), NULL);
  gtk_stack_set_visible_child_name(self->pages, name);
  gtk_widget_set_visible(self->cancel, is_form);
  gtk_widget_set_visible(self->record, is_form);
  gtk_widget_set_visible(self->back, is_failure);
  gtk_widget_set_visible(self->open, is_failure && self->run && eg_record_run_has_recording(self->run));
  adw_header_bar_set_show_end_title_buttons(
      ADW_HEADER_BAR(gtk_widget_get_ancestor(self->cancel, ADW_TYPE_HEADER_BAR)), !is_form);
  gtk_widget_grab_focus(is_form ? GTK_WIDGET(self->form) : is_failure ? self->back : self->stop);
}

static void show_form(EgRecordDialog *self) {
  show_page(self, "form");
}

/* Takes ownership of `failure.advice`. */
static void show_failure(EgRecordDialog *self, EgRecordFailure failure) {
  g_autofree char *advice = failure.advice;
  g_autofree char *markup = eg_format_code_markup(advice);
  g_autofree char *output = self->run ? eg_record_run_format_output(self->run) : g_strdup("");
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->output);
  gtk_label_set_text(self->failure, failure.title);
  gtk_label_set_markup(self->advice, markup);
  gtk_text_buffer_set_text(buffer, output, -1);
  gtk_widget_set_visible(self->output_frame, *output != '\0');
  show_page(self, "failure");
  /* A failed program's error is at the end of the output, and perf's own is at the start. */
  if (self->run && eg_record_run_has_recording(self->run))
    gtk_text_view_scroll_mark_onscreen(self->output, gtk_text_buffer_get_insert(buffer));
}

/* Abbreviates the home directory to ~, so that the file name fits. */
static void show_saved_toast(EgRecordDialog *self) {
  GtkWindow *window = gtk_window_get_transient_for(GTK_WINDOW(self));
  g_autoptr(GFile) home = g_file_new_for_path(g_get_home_dir());
  g_autoptr(GFile) file = g_file_new_for_path(eg_record_run_get_path(self->run));
  g_autofree char *relative = g_file_get_relative_path(home, file);
  g_autofree char *path =
      relative ? g_build_filename("~", relative, NULL) : g_strdup(eg_record_run_get_path(self->run));
  g_autofree char *text = g_strdup_printf(_("Saved as %s"), path);
  if (window)
    eg_show_toast(window, eg_toast_new(text));
}

static void open_recording(EgRecordDialog *self) {
  g_autoptr(GFile) file = g_file_new_for_path(eg_record_run_get_path(self->run));
  g_signal_emit(self, recorded_signal, 0, file);
  gtk_window_close(GTK_WINDOW(self));
}

static void on_finished(EgRecordDialog *self) {
  g_clear_handle_id(&self->progress_source, g_source_remove);
  EgRecordFailure failure = eg_describe_record_failure(self->run);
  if (failure.title)
    show_failure(self, failure);
  else
    open_recording(self);
}

static gboolean show_progress(gpointer data) {
  EgRecordDialog *self = data;
  const EgRecordRun *run = self->run;
  gint64 now = g_get_monotonic_time();
  guint seconds =
      (guint)(((eg_record_run_was_stopped(run) ? self->stop_time : now) - eg_record_run_get_start_time(run)) /
              G_USEC_PER_SEC);
  struct stat status;
  g_autofree char *size =
      g_format_size(stat(eg_record_run_get_path(run), &status) == 0 ? (guint64)status.st_size : 0);
  g_autofree char *progress = g_strdup_printf("%u:%02u · %s", seconds / 60, seconds % 60, size);
  bool has_stop_timed_out = eg_record_run_was_stopped(run) &&
                            now - self->stop_time > STOP_TIMEOUT_MICROSECONDS &&
                            !eg_record_form_get_request(self->form)->is_attaching;
  gtk_label_set_text(self->progress, progress);
  gtk_label_set_text(self->activity, eg_record_run_was_stopped(run) ? _("Finishing…") : _("Recording…"));
  gtk_widget_set_sensitive(self->stop, !eg_record_run_was_stopped(run));
  gtk_widget_set_visible(self->stop, !has_stop_timed_out);
  gtk_widget_set_visible(self->force, has_stop_timed_out);
  return G_SOURCE_CONTINUE;
}

static void start_recording(EgRecordDialog *self) {
  if (self->progress_source || !eg_record_form_has_target(self->form))
    return;
  const EgRecordRequest *request = eg_record_form_get_request(self->form);
  g_autofree char *perf = g_find_program_in_path("perf");
  g_autoptr(GError) error = NULL;
  g_clear_object(&self->run);
  if (!perf) {
    show_failure(self, eg_describe_missing_perf());
    return;
  }
  if (!eg_record_request_validate(request, &error) || !(self->run = eg_record_run_start(request, &error))) {
    eg_record_form_show_error(self->form, error->message);
    return;
  }
  eg_record_settings_save_request(request);
  /* perf finishes its file even if the last window closes first. */
  g_application_hold(g_application_get_default());
  g_signal_connect_data(self->run, "finished", G_CALLBACK(g_application_release), g_application_get_default(),
                        NULL, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object(self->run, "finished", G_CALLBACK(on_finished), self, G_CONNECT_SWAPPED);
  g_autofree char *command_line =
      eg_record_request_format_command_line(request, eg_record_run_get_path(self->run));
  eg_label_set_command(self->command_line, command_line);
  self->progress_source = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, self);
  show_progress(self);
  show_page(self, "progress");
}

static void on_stop(EgRecordDialog *self) {
  self->stop_time = g_get_monotonic_time();
  eg_record_run_stop(self->run);
  show_progress(self);
}

static void on_force(EgRecordDialog *self) {
  eg_record_run_kill_program(self->run);
}

static void on_form_changed(EgRecordDialog *self) {
  gtk_widget_set_sensitive(self->record, eg_record_form_has_target(self->form));
}

EgRecordDialog *eg_record_dialog_new(GtkWindow *parent) {
  return g_object_new(EG_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);
}

void eg_record_dialog_present(EgRecordDialog *self, bool repeats_last) {
  on_form_changed(self);
  show_form(self);
  if (repeats_last)
    start_recording(self);
  gtk_window_present(GTK_WINDOW(self));
}

static gboolean close_request(GtkWindow *window) {
  EgRecordDialog *self = EG_RECORD_DIALOG(window);
  if (self->progress_source || (self->run && eg_record_run_has_recording(self->run)))
    show_saved_toast(self);
  return GTK_WINDOW_CLASS(eg_record_dialog_parent_class)->close_request(window);
}

/* Unlike close_request(), this also runs when the dialog is destroyed with its parent. */
static void unrealize(GtkWidget *widget) {
  EgRecordDialog *self = EG_RECORD_DIALOG(widget);
  g_clear_handle_id(&self->progress_source, g_source_remove);
  if (self->run) {
    g_signal_handlers_disconnect_by_data(self->run, self);
    eg_record_run_terminate(self->run);
    g_clear_object(&self->run);
  }
  GTK_WIDGET_CLASS(eg_record_dialog_parent_class)->unrealize(widget);
}

static void eg_record_dialog_class_init(EgRecordDialogClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->unrealize = unrealize;
  GTK_WINDOW_CLASS(class)->close_request = close_request;
  recorded_signal = g_signal_new("recorded", EG_TYPE_RECORD_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_FILE);
  g_type_ensure(EG_TYPE_RECORD_FORM);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("record/record-dialog"));
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, pages);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, cancel);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, back);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, record);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, open);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, form);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, activity);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, progress);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, command_line);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, stop);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, force);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, failure);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, advice);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, output_frame);
  gtk_widget_class_bind_template_child(widget_class, EgRecordDialog, output);
  gtk_widget_class_bind_template_callback(widget_class, start_recording);
  gtk_widget_class_bind_template_callback(widget_class, show_form);
  gtk_widget_class_bind_template_callback(widget_class, open_recording);
  gtk_widget_class_bind_template_callback(widget_class, on_stop);
  gtk_widget_class_bind_template_callback(widget_class, on_force);
  gtk_widget_class_bind_template_callback(widget_class, on_form_changed);
}

static void eg_record_dialog_init(EgRecordDialog *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
