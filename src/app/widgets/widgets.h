#pragma once

#include "render/palette.h"

#include <adwaita.h>

/* Helper functions for widgets. */

/* Expands to the resource path of ui/`name`.ui. */
#define EG_TEMPLATE(name) "/org/emberglass/Emberglass/" name ".ui"

/* Returns the dark and high-contrast state of the application's style manager. */
EgTheme eg_get_current_theme(void);

/* Calls `callback` with `widget` as its first argument whenever the theme changes, until `widget` is
 * disposed. */
void eg_connect_theme_changed(gpointer widget, GCallback callback);

/* Returns a toast with the plain text `title`, which need not be valid UTF-8. The caller owns the
 * reference. */
AdwToast *eg_toast_new(const char *title);

/* Shows `toast` in the window of `widget`, if it has one. Takes ownership of `toast`. */
void eg_show_toast(gpointer widget, AdwToast *toast);

/* Puts `text` on the clipboard of `widget`, and confirms that with a toast. */
void eg_copy_to_clipboard(gpointer widget, const char *text);

/* Sets the accessible description of `widget` to `text`. From GTK 4.14, also announces it if `widget` lacks
 * the focus. */
void eg_set_accessible_description(gpointer widget, const char *text);

/* A GtkWidgetClass.focus method for the `container` of a long list, with which Tab leaves the list and does
 * not visit each row. Returns whether the focus is now inside `container`. */
gboolean eg_focus_as_single_tab_stop(GtkWidget *container, GtkDirectionType direction);

/* Sets the accessible name of the list row that contains `cell` to `name`. GTK 4.8 has no API for that. */
void eg_set_list_row_accessible_name(GtkWidget *cell, const char *name);

/* Returns Pango markup for the plain `text`, with the spans between backticks in monospace. The caller frees
 * the result with g_free(). */
char *eg_format_code_markup(const char *text);

/* Removes all children of `box`. */
void eg_box_remove_all(GtkBox *box);

/* Removes the row of `list` at `index`, and all later rows. */
void eg_list_remove_from(GtkListBox *list, guint index);

/* Returns `text` ellipsized, with its underscores escaped so that they are not mnemonics. The caller frees
 * the result with g_free(). */
char *eg_escape_menu_label(const char *text);

/* Returns a floating reference to a left-aligned label with `text` and `ellipsize_mode`. `css_class` may be
 * NULL. */
GtkLabel *eg_label_new(const char *text, PangoEllipsizeMode ellipsize_mode, const char *css_class);

/* Receives one chosen `file`, which is borrowed. */
typedef void (*EgFileChosenFunc)(gpointer widget, GFile *file);

/* Returns a modal file chooser for the window of `widget`. When the user accepts, it calls `callback` for
 * each file, unless `widget` has been disposed. The chooser frees itself after its response. */
GtkFileChooser *eg_file_chooser_new(gpointer widget, const char *title, GtkFileChooserAction action,
                                    EgFileChosenFunc callback);

/* Shows a `chooser` from eg_file_chooser_new(), and returns at once. */
void eg_file_chooser_show(GtkFileChooser *chooser);

/* Returns a copy of `text`, truncated with an ellipsis to at most `max_characters` characters. The caller
 * frees the result with g_free(). */
char *eg_ellipsize_text(const char *text, glong max_characters);

/* Sets `label` to the plain `text`, which then wraps without hyphens and never at the colon of
 * "file:line". */
void eg_label_set_code(GtkLabel *label, const char *text);

/* Sets `label` to `markup` and resets its attributes. In GTK 4.8, a selectable label can otherwise keep those
 * of its previous markup. */
void eg_label_set_markup(GtkLabel *label, const char *markup);

/* Adds the CSS class `name` to `widget` if `is_set`, and otherwise removes it. */
void eg_set_css_class(gpointer widget, const char *name, bool is_set);
