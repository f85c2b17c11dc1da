#include "app/record/record-picker.h"

#include "app/document/job.h"
#include "app/widgets/widgets.h"

constexpr guint MAX_ROWS = 100;

struct _EgRecordPicker {
  AdwBin parent_instance;
  GCancellable *listing;
  GArray *processes; /* of EgProcess; NULL until the first listing completes */
  GtkEditable *search;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(EgRecordPicker, eg_record_picker, ADW_TYPE_BIN)

static guint changed_signal;
static guint activated_signal;

const EgProcess *eg_record_picker_get_process(EgRecordPicker *self) {
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  return row ? g_object_get_data(G_OBJECT(row), "process") : NULL;
}

void eg_record_picker_search(EgRecordPicker *self, const char *text) {
  gtk_editable_set_text(self->search, text);
}

static void add_row(EgRecordPicker *self, const EgProcess *process) {
  g_autofree char *pid = g_strdup_printf("%d", process->pid);
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 12, NULL);
  GtkLabel *command = eg_label_new(process->command, PANGO_ELLIPSIZE_END, "dim-label");
  g_object_set(command, "hexpand", true, "max-width-chars", 1, NULL);
  gtk_box_append(box, GTK_WIDGET(eg_label_new(process->name, PANGO_ELLIPSIZE_END, NULL)));
  gtk_box_append(box, GTK_WIDGET(command));
  gtk_box_append(box, GTK_WIDGET(eg_label_new(pid, PANGO_ELLIPSIZE_NONE, "numeric")));
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", process->command, NULL);
  gtk_widget_add_css_class(row, "frame-row");
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, process->name, -1);
  g_object_set_data_full(G_OBJECT(row), "process", g_memdup2(process, sizeof *process), g_free);
  gtk_list_box_append(self->list, row);
}

/* Lists matches of the name or pid before matches of the command line. */
static void show_matches(EgRecordPicker *self) {
  g_autofree char *query = g_ascii_strdown(gtk_editable_get_text(self->search), -1);
  guint row_count = 0;
  eg_list_remove_from(self->list, 0);
  for (int by_name = true; self->processes && by_name >= false; by_name--)
    for (guint i = 0; i < self->processes->len && row_count < MAX_ROWS; i++) {
      const EgProcess *process = &g_array_index(self->processes, EgProcess, i);
      g_autofree char *pid = g_strdup_printf("%d", process->pid);
      bool matches_name = strcasestr(process->name, query) || g_str_equal(pid, query);
      if (by_name ? matches_name : !matches_name && strcasestr(process->command, query)) {
        add_row(self, process);
        row_count++;
      }
    }
  if (*query)
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, 0));
  g_signal_emit(self, changed_signal, 0);
}

static void run_listing(gpointer processes, GCancellable *) {
  *(GArray **)processes = eg_list_processes();
}

static void complete_listing(gpointer owner, gpointer processes) {
  EgRecordPicker *self = owner;
  g_clear_pointer(&self->processes, g_array_unref);
  self->processes = g_steal_pointer((GArray **)processes);
  show_matches(self);
}

static void clear_listing(gpointer processes) {
  g_clear_pointer((GArray **)processes, g_array_unref);
}

static void on_map(EgRecordPicker *self) {
  static const EgJobClass job_class = {run_listing, complete_listing, clear_listing, sizeof(GArray *)};
  eg_job_start(self, &self->listing, &job_class, &(GArray *){NULL});
}

static void on_selected(EgRecordPicker *self) {
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    g_signal_emit(self, changed_signal, 0);
}

static void on_activated(EgRecordPicker *self) {
  g_signal_emit(self, activated_signal, 0);
}

static void on_escape(EgRecordPicker *self) {
  gtk_widget_activate_action(GTK_WIDGET(self), "window.close", NULL);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(EG_RECORD_PICKER(widget)->search));
}

static void dispose(GObject *object) {
  eg_job_cancel(&EG_RECORD_PICKER(object)->listing);
  g_clear_pointer(&EG_RECORD_PICKER(object)->processes, g_array_unref);
  G_OBJECT_CLASS(eg_record_picker_parent_class)->dispose(object);
}

static void eg_record_picker_class_init(EgRecordPickerClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  widget_class->grab_focus = grab_focus;
  changed_signal =
      g_signal_new("changed", EG_TYPE_RECORD_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  activated_signal = g_signal_new("activated", EG_TYPE_RECORD_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("record/record-picker"));
  gtk_widget_class_bind_template_child(widget_class, EgRecordPicker, search);
  gtk_widget_class_bind_template_child(widget_class, EgRecordPicker, list);
  gtk_widget_class_bind_template_callback(widget_class, show_matches);
  gtk_widget_class_bind_template_callback(widget_class, on_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_escape);
}

static void eg_record_picker_init(EgRecordPicker *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_after(self, "map", G_CALLBACK(on_map), NULL);
}
