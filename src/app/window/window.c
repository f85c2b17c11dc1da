#include "app/window/window-private.h"

#include "app/document/document-loading.h"
#include "app/document/document-view.h"
#include "app/document/paste.h"
#include "app/document/profile-source.h"
#include "app/document/settings.h"
#include "app/widgets/widgets.h"
#include "app/window/frame-log.h"
#include "app/window/recent.h"
#include "describe/view-text.h"
#include "model/profile/call-counts.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(EgWindow, eg_window, ADW_TYPE_APPLICATION_WINDOW)

EgPage *eg_window_get_current_page(EgWindow *self) {
  AdwTabPage *tab = adw_tab_view_get_selected_page(self->tabs);
  return tab ? EG_PAGE(adw_tab_page_get_child(tab)) : NULL;
}

static EgDocument *get_tab_document(AdwTabPage *tab) {
  return eg_page_get_document(EG_PAGE(adw_tab_page_get_child(tab)));
}

/* Returns the number of events that have samples. */
static int fill_event_menu(EgWindow *self, const EgProfile *profile) {
  g_autoptr(GMenu) menu = g_menu_new();
  for (guint32 i = 0; i < profile->n_events; i++) {
    if (profile->events[i].n_samples == 0)
      continue;
    g_autofree char *label = eg_escape_menu_label(profile->events[i].name);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, "page.event", "u", i);
    g_menu_append_item(menu, item);
  }
  gtk_menu_button_set_menu_model(self->event_button, G_MENU_MODEL(menu));
  return g_menu_model_get_n_items(G_MENU_MODEL(menu));
}

static void update_header(EgWindow *self, EgChanges changes) {
  EgPage *page = eg_window_get_current_page(self);
  const EgDocument *document = page ? eg_page_get_document(page) : NULL;
  const EgProfile *profile = document ? eg_document_get_profile(document) : NULL;
  bool is_single_profile = profile && !eg_document_get_options(document)->is_diff;
  if (changes & EG_CHANGED_PROFILE)
    gtk_widget_set_visible(GTK_WIDGET(self->event_button),
                           is_single_profile && fill_event_menu(self, profile) > 1);
  const char *event = profile ? eg_view_get_event_name(profile, eg_document_get_options(document)) : "";
  bool shows_event_name = profile && !profile->metadata.rows_are_totals && profile->samples.count > 0 &&
                          !gtk_widget_get_visible(GTK_WIDGET(self->event_button));
  gtk_window_set_title(GTK_WINDOW(self), document ? eg_document_get_name(document) : _("Emberglass"));
  if (profile && eg_profile_has_estimated_callers(profile))
    adw_window_title_set_subtitle(self->title, _("Callers estimated"));
  else
    adw_window_title_set_subtitle(self->title, shows_event_name ? event : "");
  gtk_label_set_text(self->event_label, event);
  gtk_widget_set_visible(self->view_controls, profile != NULL);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), "compare")),
                              is_single_profile);
}

static void update_tab_titles(AdwTabView *tabs) {
  for (int i = 0; i < adw_tab_view_get_n_pages(tabs); i++) {
    AdwTabPage *tab = adw_tab_view_get_nth_page(tabs, i);
    const EgDocument *document = get_tab_document(tab);
    GFile *same_name_file = NULL;
    for (int j = 0; !eg_document_get_baseline(document) && j < adw_tab_view_get_n_pages(tabs); j++) {
      const EgDocument *other = get_tab_document(adw_tab_view_get_nth_page(tabs, j));
      same_name_file = j != i && g_str_equal(eg_document_get_name(other), eg_document_get_name(document))
                           ? eg_document_get_file(other)
                           : same_name_file;
    }
    g_autofree char *distinct_name =
        same_name_file ? eg_format_distinct_name(eg_document_get_file(document), same_name_file) : NULL;
    adw_tab_page_set_title(tab, distinct_name ? distinct_name : eg_document_get_name(document));
  }
}

static void on_tab_selected(EgWindow *self) {
  /* A page that was hidden during a resize may gain a scrollbar during its allocation. Unless its ancestors
   * are also allocated, GTK loses that resize request and leaves the window blank. */
  gtk_widget_queue_resize(GTK_WIDGET(self->tabs));
  update_tab_titles(self->tabs);
  EgPage *page = eg_window_get_current_page(self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "page", page ? eg_page_get_actions(page) : NULL);
  gtk_stack_set_visible_child_name(self->content, page ? "tabs" : "welcome");
  update_header(self, EG_CHANGED_PROFILE);
  if (page)
    gtk_widget_grab_focus(GTK_WIDGET(page));
}

static void update_tab_tooltip(AdwTabPage *tab) {
  const EgDocument *document = get_tab_document(tab);
  GFile *file = eg_document_get_file(document);
  g_autofree char *location =
      eg_paste_get_name(file) ? g_strdup(eg_document_get_name(document)) : g_file_get_parse_name(file);
  g_autofree char *tooltip = g_markup_escape_text(location, -1);
  adw_tab_page_set_tooltip(tab, tooltip);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  AdwTabPage *tab = observer;
  GFile *file = eg_document_get_file(get_tab_document(tab));
  GtkRoot *window = gtk_widget_get_root(adw_tab_page_get_child(tab));
  if (window && (changes & EG_CHANGED_LOAD_STATE))
    update_tab_titles(EG_WINDOW(window)->tabs);
  if ((changes & EG_CHANGED_PROFILE) && !eg_paste_get_name(file))
    eg_add_recent_file(file);
  if (window && adw_tab_page_get_selected(tab) &&
      (changes & (EG_CHANGED_SOURCE | EG_CHANGED_PROFILE | EG_CHANGED_OPTIONS)))
    update_header(EG_WINDOW(window), changes);
}

void eg_window_add_document(EgWindow *self, EgDocument *document) {
  AdwTabPage *tab = adw_tab_view_append(self->tabs, GTK_WIDGET(eg_page_new(document)));
  update_tab_tooltip(tab);
  g_signal_connect_object(document, "notify::file", G_CALLBACK(update_tab_tooltip), tab, G_CONNECT_SWAPPED);
  g_object_bind_property(document, "loading", tab, "loading", G_BINDING_SYNC_CREATE);
  eg_document_connect_changed(document, on_document_changed, tab);
  adw_tab_view_set_selected_page(self->tabs, tab);
}

void eg_window_open_file(EgWindow *self, GFile *file) {
  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    AdwTabPage *tab = adw_tab_view_get_nth_page(self->tabs, i);
    if (!eg_document_get_baseline(get_tab_document(tab)) &&
        g_file_equal(eg_document_get_file(get_tab_document(tab)), file)) {
      adw_tab_view_set_selected_page(self->tabs, tab);
      eg_document_reload(get_tab_document(tab));
      return;
    }
  }
  g_autoptr(EgDocument) document = eg_document_new(file);
  eg_window_add_document(self, document);
}

static AdwTabView *on_create_window(EgWindow *self) {
  EgWindow *window = eg_window_new(gtk_window_get_application(GTK_WINDOW(self)));
  gtk_window_present(GTK_WINDOW(window));
  return window->tabs;
}

static gboolean focus_page(gpointer window) {
  EgWindow *self = window;
  GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
  if (self->tabs && eg_window_get_current_page(self) &&
      (!focus || !gtk_widget_is_ancestor(focus, GTK_WIDGET(self->tabs))))
    gtk_widget_grab_focus(GTK_WIDGET(eg_window_get_current_page(self)));
  return G_SOURCE_REMOVE;
}

/* GTK leaves the focus in a closed submenu, where no key reaches the window. */
static void on_menu_closed(EgWindow *self) {
  g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, focus_page, g_object_ref(self), g_object_unref);
}

static void on_copy_command(EgWindow *self) {
  eg_copy_to_clipboard(self, gtk_label_get_text(self->record_command));
}

EgWindow *eg_window_new(GtkApplication *application) {
  return g_object_new(EG_TYPE_WINDOW, "application", application, NULL);
}

static gboolean close_request(GtkWindow *window) {
  int width;
  int height;
  gtk_window_get_default_size(window, &width, &height);
  g_settings_set(eg_get_settings(), "window-size", "(ii)", width, height);
  g_settings_set_boolean(eg_get_settings(), "window-maximized", gtk_window_is_maximized(window));
  return GTK_WINDOW_CLASS(eg_window_parent_class)->close_request(window);
}

static void dispose(GObject *object) {
  EgWindow *self = EG_WINDOW(object);
  if (self->tabs)
    g_signal_handlers_disconnect_by_data(self->tabs, self);
  gtk_widget_dispose_template(GTK_WIDGET(self), EG_TYPE_WINDOW);
  G_OBJECT_CLASS(eg_window_parent_class)->dispose(object);
}

static void eg_window_class_init(EgWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WINDOW_CLASS(class)->close_request = close_request;
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("window/window"));
  gtk_widget_class_bind_template_child(widget_class, EgWindow, title);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, event_button);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, event_label);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, view_controls);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, open_menu);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, content);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, tabs);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, record_command);
  gtk_widget_class_bind_template_child(widget_class, EgWindow, drop_hint);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_create_window);

  gtk_widget_class_bind_template_callback(widget_class, on_menu_closed);
  gtk_widget_class_bind_template_callback(widget_class, on_copy_command);
}

static const char *get_frame_content(GtkWidget *widget) {
  EgWindow *self = EG_WINDOW(widget);
  const EgPage *page = self->tabs ? eg_window_get_current_page(self) : NULL;
  const EgProfile *profile = page ? eg_document_get_profile(eg_page_get_document(page)) : NULL;
  return !profile ? "empty" : eg_profile_is_partial(profile) ? "draft" : "graph";
}

static void eg_window_init(EgWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  int width;
  int height;
  g_settings_get(eg_get_settings(), "window-size", "(ii)", &width, &height);
  g_object_set(self, "default-width", width, "default-height", height, "maximized",
               g_settings_get_boolean(eg_get_settings(), "window-maximized"), NULL);
  g_menu_prepend_section(self->open_menu, NULL, eg_get_recent_files_menu());
  eg_window_init_actions(self);
  eg_window_init_drop(self);
  eg_window_init_paste(self);
  eg_log_frames(GTK_WIDGET(self), get_frame_content);
}
