#pragma once

#include "app/window/window.h"

struct _EgWindow {
  AdwApplicationWindow parent_instance;
  AdwWindowTitle *title;
  GtkMenuButton *event_button;
  GtkLabel *event_label;
  GtkWidget *view_controls;
  GMenu *open_menu;
  GtkStack *content;
  GtkLabel *record_command;
  AdwTabView *tabs;
  GtkWidget *drop_hint;
};

/* Returns the page of the selected tab, or NULL if there are no tabs. `self` owns the result. */
EgPage *eg_window_get_current_page(EgWindow *self);

/* window-actions.c */

/* Adds the `win.` actions to `self`. */
void eg_window_init_actions(EgWindow *self);

/* window-drop.c */

/* Makes `self` a drop target for files. */
void eg_window_init_drop(EgWindow *self);

/* window-paste.c */

/* Adds the action `win.paste` and its shortcut to `self`. */
void eg_window_init_paste(EgWindow *self);
