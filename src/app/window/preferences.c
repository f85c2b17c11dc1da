#include "app/window/preferences.h"

#include "app/document/settings.h"
#include "app/source/source-settings.h"
#include "app/widgets/widgets.h"

#include <glib/gi18n.h>

struct _EgPreferences {
  AdwPreferencesWindow parent_instance;
  GtkListBox *directories;
  AdwActionRow *sysroot;
  GtkWidget *clear_sysroot;
  AdwEntryRow *editor;
  GtkListBox *mappings;
};

G_DEFINE_FINAL_TYPE(EgPreferences, eg_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static guint symbol_paths_changed_signal;

static char *format_path_markup(const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  return g_markup_escape_text(name, -1);
}

static void on_remove_directory(GtkWidget *button, EgPreferences *) {
  eg_settings_update_path_list("symbol-paths", g_object_get_data(G_OBJECT(button), "path"), false);
}

/* Returns the row's Remove button. */
static GObject *add_removable_row(GtkListBox *list, const char *path, const char *subtitle) {
  g_autofree char *title = format_path_markup(path);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, NULL);
  GtkWidget *remove = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-delete-symbolic", "tooltip-text",
                                   _("Remove"), "has-frame", false, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(remove), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Remove"), -1);
  g_object_set_data_full(G_OBJECT(remove), "path", g_strdup(path), g_free);
  adw_action_row_add_suffix(row, remove);
  gtk_list_box_append(list, GTK_WIDGET(row));
  return G_OBJECT(remove);
}

static void on_remove_mapping(GObject *button) {
  eg_source_mapping_remove(g_object_get_data(button, "from"), g_object_get_data(button, "path"));
}

static void update_mappings(EgPreferences *self) {
  g_autoptr(GVariantIter) mappings = NULL;
  g_settings_get(eg_get_settings(), "source-mappings", "a(ayay)", &mappings);
  eg_list_remove_from(self->mappings, 0);
  for (const char *from, *to; g_variant_iter_next(mappings, "(^&ay^&ay)", &from, &to);) {
    g_autofree char *recorded = format_path_markup(from);
    g_autofree char *subtitle =
        *from ? g_strdup_printf(_("In place of %s"), recorded) : g_strdup(_("For relative paths"));
    GObject *remove = add_removable_row(self->mappings, to, subtitle);
    g_object_set_data_full(remove, "from", g_strdup(from), g_free);
    g_signal_connect(remove, "clicked", G_CALLBACK(on_remove_mapping), NULL);
  }
}

static void update_symbol_paths(EgPreferences *self) {
  g_auto(GStrv) paths = NULL;
  g_autofree char *sysroot = NULL;
  g_settings_get(eg_get_settings(), "symbol-paths", "^aay", &paths);
  g_settings_get(eg_get_settings(), "sysroot", "^ay", &sysroot);
  eg_list_remove_from(self->directories, 0);
  for (char **path = paths; *path; path++)
    g_signal_connect(add_removable_row(self->directories, *path, ""), "clicked",
                     G_CALLBACK(on_remove_directory), self);
  g_autofree char *subtitle = format_path_markup(sysroot);
  adw_action_row_set_subtitle(self->sysroot, *sysroot ? subtitle : _("None"));
  gtk_widget_set_visible(self->clear_sysroot, *sysroot != '\0');
}

static void on_settings_changed(EgPreferences *self) {
  update_symbol_paths(self);
  g_signal_emit(self, symbol_paths_changed_signal, 0);
}

static void add_directory(gpointer, GFile *directory) {
  if (g_file_peek_path(directory))
    eg_settings_update_path_list("symbol-paths", g_file_peek_path(directory), true);
}

static void on_add_directory(EgPreferences *self) {
  eg_file_chooser_show(eg_file_chooser_new(self, _("Add a Symbol Folder"),
                                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, add_directory));
}

static void set_sysroot(gpointer, GFile *directory) {
  if (g_file_peek_path(directory))
    g_settings_set(eg_get_settings(), "sysroot", "^ay", g_file_peek_path(directory));
}

static void on_choose_sysroot(EgPreferences *self) {
  eg_file_chooser_show(eg_file_chooser_new(self, _("Choose the System Root"),
                                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, set_sysroot));
}

static void on_clear_sysroot(EgPreferences *) {
  g_settings_reset(eg_get_settings(), "sysroot");
}

static void eg_preferences_class_init(EgPreferencesClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  symbol_paths_changed_signal = g_signal_new("symbol-paths-changed", EG_TYPE_PREFERENCES, G_SIGNAL_RUN_LAST,
                                             0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("window/preferences"));
  gtk_widget_class_bind_template_child(widget_class, EgPreferences, directories);
  gtk_widget_class_bind_template_child(widget_class, EgPreferences, sysroot);
  gtk_widget_class_bind_template_child(widget_class, EgPreferences, clear_sysroot);
  gtk_widget_class_bind_template_child(widget_class, EgPreferences, editor);
  gtk_widget_class_bind_template_child(widget_class, EgPreferences, mappings);
  gtk_widget_class_bind_template_callback(widget_class, on_add_directory);
  gtk_widget_class_bind_template_callback(widget_class, on_choose_sysroot);
  gtk_widget_class_bind_template_callback(widget_class, on_clear_sysroot);
}

static void eg_preferences_init(EgPreferences *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_object(eg_get_settings(), "changed::symbol-paths", G_CALLBACK(on_settings_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(eg_get_settings(), "changed::sysroot", G_CALLBACK(on_settings_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(eg_get_settings(), "changed::source-mappings", G_CALLBACK(update_mappings), self,
                          G_CONNECT_SWAPPED);
  g_settings_bind(eg_get_settings(), "editor-command", self->editor, "text", G_SETTINGS_BIND_DEFAULT);
  update_symbol_paths(self);
  update_mappings(self);
}
