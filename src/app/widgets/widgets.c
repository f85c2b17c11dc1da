#include "app/widgets/widgets.h"

#include <glib/gi18n.h>

EgTheme eg_get_current_theme(void) {
  AdwStyleManager *style = adw_style_manager_get_default();
  return (EgTheme){adw_style_manager_get_dark(style), adw_style_manager_get_high_contrast(style)};
}

void eg_connect_theme_changed(gpointer widget, GCallback callback) {
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", callback, widget,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::high-contrast", callback, widget,
                          G_CONNECT_SWAPPED);
}

AdwToast *eg_toast_new(const char *title) {
  g_autofree char *valid = g_utf8_make_valid(title, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  return adw_toast_new(markup);
}

void eg_show_toast(gpointer widget, AdwToast *toast) {
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  if (ADW_IS_APPLICATION_WINDOW(widget))
    overlay = adw_application_window_get_content(widget);
  if (overlay)
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
  else
    g_object_unref(toast);
}

void eg_copy_to_clipboard(gpointer widget, const char *text) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  AdwToast *toast = eg_toast_new(_("Copied to clipboard"));
  adw_toast_set_timeout(toast, 1);
  eg_show_toast(widget, toast);
}

void eg_set_accessible_description(gpointer widget, const char *text) {
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
#if GTK_CHECK_VERSION(4, 14, 0)
  /* A new description is read out only for the widget that has the focus. */
  if (gtk_widget_get_mapped(widget) && !gtk_widget_has_focus(widget))
    gtk_accessible_announce(widget, text, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
#endif
}

gboolean eg_focus_as_single_tab_stop(GtkWidget *container, GtkDirectionType direction) {
  bool is_tab = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD;
  if (is_tab && gtk_widget_get_focus_child(container))
    return false;
  /* Shift+Tab would otherwise enter at the last row. */
  return gtk_widget_child_focus(gtk_widget_get_first_child(container),
                                is_tab ? GTK_DIR_TAB_FORWARD : direction);
}

void eg_set_list_row_accessible_name(GtkWidget *cell, const char *name) {
  GtkWidget *row = cell;
  while (row && !g_str_equal(gtk_widget_get_css_name(row), "row"))
    row = gtk_widget_get_parent(row);
  if (row)
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

char *eg_format_code_markup(const char *text) {
  g_autofree char *escaped = g_markup_escape_text(text, -1);
  g_auto(GStrv) parts = g_strsplit(escaped, "`", -1);
  GString *markup = g_string_new(NULL);
  for (guint i = 0; parts[i]; i++)
    g_string_append_printf(markup,
                           i % 2 ? "<span font_family='monospace' size='95%%' allow_breaks='false' "
                                   "insert_hyphens='false'>%s</span>"
                                 : "%s",
                           parts[i]);
  return g_string_free(markup, false);
}

void eg_box_remove_all(GtkBox *box) {
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
    gtk_box_remove(box, child);
}

void eg_list_remove_from(GtkListBox *list, guint index) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, (int)index));)
    gtk_list_box_remove(list, GTK_WIDGET(row));
}

char *eg_escape_menu_label(const char *text) {
  g_autofree char *short_text = eg_ellipsize_text(text, 100);
  GString *label = g_string_new(short_text);
  g_string_replace(label, "_", "__", 0);
  return g_string_free(label, false);
}

GtkLabel *eg_label_new(const char *text, PangoEllipsizeMode ellipsize_mode, const char *css_class) {
  GtkLabel *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", ellipsize_mode, "xalign", 0.0, NULL);
  if (css_class)
    gtk_widget_add_css_class(GTK_WIDGET(label), css_class);
  return label;
}

static void on_chooser_response(gpointer widget, int response, GtkFileChooser *chooser) {
  EgFileChosenFunc callback = (EgFileChosenFunc)g_object_get_data(G_OBJECT(chooser), "callback");
  g_autoptr(GListModel) files = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
  for (guint i = 0; files && i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    callback(widget, file);
  }
}

/* GTK 4.8's GtkPathBar allocates no child until its asynchronous query of the directory has finished, and an
 * earlier frame warns about its two slider buttons. Its first complete allocation makes them child-visible
 * again. */
static void hide_path_bar_sliders(GtkWidget *widget) {
  bool is_path_bar = g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkPathBar");
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    if (is_path_bar && G_OBJECT_TYPE(child) == GTK_TYPE_BUTTON)
      gtk_widget_set_child_visible(child, false);
    else
      hide_path_bar_sliders(child);
}

/* A GtkFileChooserNative creates a hidden dialog, which it shows if there is no portal. */
static void prepare_fallback_dialog(void) {
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *link = windows; link; link = link->next)
    if (GTK_IS_FILE_CHOOSER_DIALOG(link->data) && !gtk_widget_get_visible(link->data))
      hide_path_bar_sliders(link->data);
}

GtkFileChooser *eg_file_chooser_new(gpointer widget, const char *title, GtkFileChooserAction action,
                                    EgFileChosenFunc callback) {
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(widget)), action, NULL, NULL);
  prepare_fallback_dialog();
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), true);
  g_object_set_data(G_OBJECT(chooser), "callback", (gpointer)callback);
  g_signal_connect_object(chooser, "response", G_CALLBACK(on_chooser_response), widget, G_CONNECT_SWAPPED);
  g_signal_connect_after(chooser, "response", G_CALLBACK(g_object_unref), NULL);
  return GTK_FILE_CHOOSER(chooser);
}

void eg_file_chooser_show(GtkFileChooser *chooser) {
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

char *eg_ellipsize_text(const char *text, glong max_characters) {
  if (g_utf8_strlen(text, 4 * (max_characters + 1)) <= max_characters)
    return g_strdup(text);
  g_autofree char *start = g_utf8_substring(text, 0, max_characters - 1);
  return g_strconcat(start, "…", NULL);
}

void eg_label_set_code(GtkLabel *label, const char *text) {
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
  for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
    if (colon == text || !g_ascii_isdigit(colon[1]))
      continue;
    PangoAttribute *no_break = pango_attr_allow_breaks_new(false);
    no_break->start_index = (guint)(colon - text);
    no_break->end_index = no_break->start_index + 2;
    pango_attr_list_insert(attributes, no_break);
  }
  gtk_label_set_text(label, text);
  gtk_label_set_attributes(label, attributes);
}

void eg_label_set_markup(GtkLabel *label, const char *markup) {
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
  gtk_label_set_markup(label, markup);
  gtk_label_set_attributes(label, attributes);
}

void eg_set_css_class(gpointer widget, const char *name, bool is_set) {
  (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, name);
}
