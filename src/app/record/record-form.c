#include "app/record/record-form.h"

#include "app/record/record-picker.h"
#include "app/record/record-settings.h"
#include "app/widgets/widgets.h"

#include <glib/gi18n.h>

enum : uint8_t { STACKS_DWARF, STACKS_FRAME_POINTERS };

struct _EgRecordForm {
  AdwBin parent_instance;
  EgRecordRequest request;
  bool is_initialized; /* the widgets have their initial values */

  GtkStack *targets;
  GtkEditable *command;
  AdwActionRow *directory;
  EgRecordPicker *picker;
  GtkLabel *error_label;
  AdwComboRow *stacks;
  GtkSpinButton *frequency;
  GtkLabel *command_line;
};

G_DEFINE_FINAL_TYPE(EgRecordForm, eg_record_form, ADW_TYPE_BIN)

static guint changed_signal;
static guint activated_signal;

const EgRecordRequest *eg_record_form_get_request(const EgRecordForm *self) {
  return &self->request;
}

bool eg_record_form_has_target(const EgRecordForm *self) {
  return self->request.is_attaching ? self->request.process.pid != 0 : *self->request.command != '\0';
}

void eg_record_form_show_error(EgRecordForm *self, const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  gtk_label_set_text(self->error_label, valid);
  gtk_widget_set_visible(GTK_WIDGET(self->error_label), *message != '\0');
}

void eg_label_set_command(GtkLabel *label, const char *command) {
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
  for (const char *space = strstr(command, " -"); space; space = strstr(space + 1, " -")) {
    PangoAttribute *no_breaks = pango_attr_allow_breaks_new(false);
    no_breaks->start_index = (guint)(space + 1 - command);
    no_breaks->end_index = no_breaks->start_index + (guint)strspn(space + 1, "-" G_CSET_a_2_z G_CSET_A_2_Z);
    pango_attr_list_insert(attributes, no_breaks);
  }
  gtk_label_set_text(label, command);
  gtk_label_set_attributes(label, attributes);
}

static void show_request(EgRecordForm *self) {
  const EgRecordRequest *request = &self->request;
  g_autofree char *output_path = eg_record_request_choose_output(request);
  g_autofree char *command_line = eg_record_request_format_command_line(request, output_path);
  g_autofree char *directory = g_filename_display_name(request->directory);
  g_autofree char *markup = g_markup_escape_text(directory, -1);
  eg_label_set_command(self->command_line, command_line);
  adw_action_row_set_subtitle(self->directory, markup);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->stacks),
                              request->uses_frame_pointers ? _("Small files; needs -fno-omit-frame-pointer")
                                                           : _("Works with any build; large files"));
}

static void read_widgets(EgRecordForm *self) {
  EgRecordRequest *request = &self->request;
  if (!self->is_initialized)
    return;
  const EgProcess *process = eg_record_picker_get_process(self->picker);
  g_free(request->command);
  request->command = g_strstrip(g_strdup(gtk_editable_get_text(self->command)));
  request->is_attaching = gtk_stack_get_visible_child(self->targets) == GTK_WIDGET(self->picker);
  request->process = process ? *process : (EgProcess){0};
  request->uses_frame_pointers = adw_combo_row_get_selected(self->stacks) == STACKS_FRAME_POINTERS;
  request->frequency = (guint)gtk_spin_button_get_value_as_int(self->frequency);
  show_request(self);
  g_signal_emit(self, changed_signal, 0);
}

static void on_edited(EgRecordForm *self) {
  if (self->is_initialized)
    eg_record_form_show_error(self, "");
  read_widgets(self);
}

static gboolean grab_focus(GtkWidget *widget) {
  EgRecordForm *self = EG_RECORD_FORM(widget);
  if (self->request.is_attaching)
    return gtk_widget_grab_focus(GTK_WIDGET(self->picker));
  /* Focusing the text itself selects it, so that typing replaces the last command. */
  return gtk_widget_grab_focus(GTK_WIDGET(gtk_editable_get_delegate(self->command)));
}

static void on_target_switched(EgRecordForm *self) {
  on_edited(self);
  if (self->is_initialized)
    grab_focus(GTK_WIDGET(self));
}

static void on_activated(EgRecordForm *self) {
  g_signal_emit(self, activated_signal, 0);
}

static void set_directory(gpointer widget, GFile *directory) {
  EgRecordForm *self = widget;
  if (!g_file_peek_path(directory))
    return;
  g_free(self->request.directory);
  self->request.directory = g_file_get_path(directory);
  on_edited(self);
}

static void on_choose_directory(EgRecordForm *self) {
  eg_file_chooser_show(eg_file_chooser_new(self, _("Choose the Working Folder"),
                                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, set_directory));
}

static void on_copy(EgRecordForm *self) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), gtk_label_get_text(self->command_line));
}

static void dispose(GObject *object) {
  EG_RECORD_FORM(object)->is_initialized = false;
  eg_record_request_clear(&EG_RECORD_FORM(object)->request);
  G_OBJECT_CLASS(eg_record_form_parent_class)->dispose(object);
}

static void eg_record_form_class_init(EgRecordFormClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  widget_class->grab_focus = grab_focus;
  changed_signal =
      g_signal_new("changed", EG_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  activated_signal =
      g_signal_new("activated", EG_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure(EG_TYPE_RECORD_PICKER);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("record/record-form"));
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, targets);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, command);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, directory);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, picker);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, error_label);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, stacks);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, frequency);
  gtk_widget_class_bind_template_child(widget_class, EgRecordForm, command_line);
  gtk_widget_class_bind_template_callback(widget_class, read_widgets);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_target_switched);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_choose_directory);
  gtk_widget_class_bind_template_callback(widget_class, on_copy);
}

static void eg_record_form_init(EgRecordForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->request = eg_record_settings_load_request();
  gtk_editable_set_text(self->command, self->request.command);
  eg_record_picker_search(self->picker, self->request.process.name);
  gtk_stack_set_visible_child_name(self->targets, self->request.is_attaching ? "attach" : "launch");
  adw_combo_row_set_selected(self->stacks,
                             self->request.uses_frame_pointers ? STACKS_FRAME_POINTERS : STACKS_DWARF);
  gtk_spin_button_set_value(self->frequency, self->request.frequency);
  self->is_initialized = true;
  show_request(self);
}
