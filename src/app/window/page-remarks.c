/* The file chooser for compiler remarks, and the messages about their outcome. */

#include "app/window/page-private.h"

#include "app/document/document-loading.h"
#include "app/widgets/widgets.h"
#include "describe/remark-text.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>

static void on_remarks_chosen(gpointer page, GFile *file) {
  if (g_file_peek_path(file))
    eg_document_add_remarks(EG_PAGE(page)->document, g_file_peek_path(file));
  else
    eg_show_toast(page,
                  eg_toast_new(_("The file is not on this computer. Copy it here, then open the copy.")));
}

void eg_page_choose_remarks(EgPage *self, bool selects_directory) {
  GtkFileChooser *chooser = eg_file_chooser_new(
      self, selects_directory ? _("Add Remarks From a Build Folder") : _("Add Remarks or a Build Log"),
      selects_directory ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
      on_remarks_chosen);
  g_autoptr(GFile) directory = eg_document_get_directory(self->document);
  if (directory)
    gtk_file_chooser_set_current_folder(chooser, directory, NULL);
  gtk_file_chooser_set_select_multiple(chooser, !selects_directory);
  eg_file_chooser_show(chooser);
}

static bool is_selected_tab(EgPage *self) {
  GtkWidget *tabs = gtk_widget_get_ancestor(GTK_WIDGET(self), ADW_TYPE_TAB_VIEW);
  return tabs && adw_tab_page_get_selected(adw_tab_view_get_page(ADW_TAB_VIEW(tabs), GTK_WIDGET(self)));
}

void eg_page_present_remarks(EgPage *self) {
  const EgProfile *profile = eg_document_get_profile(self->document);
  const EgRemarks *remarks = eg_profile_has_only_decisions(profile) ? NULL : eg_profile_get_remarks(profile);
  if (remarks && eg_document_is_adding_remarks(self->document)) {
    eg_inlining_panel_show_hot_calls(self->inlining);
    eg_page_show_pane(self, "inlining");
  }
  /* A toast from a background tab would be attributed to the selected tab. */
  for (guint32 i = 0, remark_count; remarks && is_selected_tab(self) && i < remarks->sources->len; i++) {
    if (eg_count_matching_remarks(profile, i, &remark_count) > 0)
      continue;
    g_autofree char *name = g_path_get_basename(g_array_index(remarks->sources, EgRemarkSource, i).path);
    g_autofree char *title = g_strdup_printf(_("No remark in “%s” matches this profile"), name);
    eg_show_toast(self, eg_toast_new(title));
  }
}

/* `message` includes build instructions, which are too long for a toast. */
void eg_page_show_remarks_error(EgPage *self, const char *message) {
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                                             _("Remarks Not Added"), message);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}
