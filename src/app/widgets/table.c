#include "app/widgets/table.h"

#include "app/widgets/widgets.h"

constexpr int MAX_TOOLTIP_CHARACTERS = 600;

typedef struct {
  char *text;
  double value;
} Cell;

G_DEFINE_FINAL_TYPE(EgTableRow, eg_table_row, G_TYPE_OBJECT)

static void clear_cell(gpointer cell) {
  g_free(((Cell *)cell)->text);
}

static void finalize_row(GObject *object) {
  g_array_unref(EG_TABLE_ROW(object)->cells);
  g_free(EG_TABLE_ROW(object)->tooltip);
  G_OBJECT_CLASS(eg_table_row_parent_class)->finalize(object);
}

static void eg_table_row_class_init(EgTableRowClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize_row;
}

static void eg_table_row_init(EgTableRow *self) {
  self->cells = g_array_new(false, false, sizeof(Cell));
  g_array_set_clear_func(self->cells, clear_cell);
}

EgTableRow *eg_table_row_new(guint32 function, guint32 line, const char *tooltip) {
  EgTableRow *self = g_object_new(EG_TYPE_TABLE_ROW, NULL);
  self->function = function;
  self->line = line;
  self->tooltip = eg_ellipsize_text(tooltip, MAX_TOOLTIP_CHARACTERS);
  return self;
}

void eg_table_row_add_number(EgTableRow *self, char *text, double value) {
  g_array_append_vals(self->cells, &(Cell){text ? text : g_strdup(""), value}, 1);
}

void eg_table_row_add_text(EgTableRow *self, char *text) {
  eg_table_row_add_number(self, text, 0);
}

EgTableData eg_table_data_new(guint text_column_count) {
  return (EgTableData){g_ptr_array_new_null_terminated(8, g_free, true), text_column_count,
                       g_ptr_array_new_with_free_func(g_object_unref)};
}

void eg_table_data_add_title(EgTableData *self, const char *title) {
  g_ptr_array_add(self->titles, g_strdup(title));
}

void eg_table_data_clear(EgTableData *self) {
  g_clear_pointer(&self->titles, g_ptr_array_unref);
  g_clear_pointer(&self->rows, g_ptr_array_unref);
}

struct _EgTable {
  AdwBin parent_instance;
  GStrv titles;
  guint sorted_column;        /* as last set by this file; GTK 4.8 does not report header clicks */
  bool is_updating_selection; /* the program, not the user, is changing the selection */
  bool requires_activation;
  guint frames_until_scroll;

  GtkColumnView *view;
  GtkSingleSelection *selection;
  GListStore *store;
  GtkLabel *placeholder;
};

G_DEFINE_FINAL_TYPE(EgTable, eg_table, ADW_TYPE_BIN)

static guint row_chosen_signal;

static const Cell *get_cell(gconstpointer row, gpointer column) {
  return &g_array_index(((const EgTableRow *)row)->cells, Cell, GPOINTER_TO_UINT(column));
}

static int compare_texts(gconstpointer a, gconstpointer b, gpointer column) {
  return g_ascii_strcasecmp(get_cell(a, column)->text, get_cell(b, column)->text);
}

/* Orders by descending value, so that the first click on a header puts the largest first. */
static int compare_numbers(gconstpointer a, gconstpointer b, gpointer column) {
  return EG_COMPARE(get_cell(b, column)->value, get_cell(a, column)->value);
}

static void setup_text_cell(GtkListItemFactory *, GtkListItem *item, gpointer column) {
  GtkWidget *text = g_object_new(
      GTK_TYPE_INSCRIPTION, "min-chars", column ? 13 : 18, "nat-chars", column ? 13 : 18, "text-overflow",
      column ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
  eg_set_css_class(text, "dim-label", GPOINTER_TO_UINT(column) == 1);
  gtk_list_item_set_child(item, text);
}

static void setup_number_cell(GtkListItemFactory *, GtkListItem *item, gpointer character_count) {
  GtkWidget *text =
      g_object_new(GTK_TYPE_INSCRIPTION, "xalign", 1.0, "min-chars", GPOINTER_TO_UINT(character_count), NULL);
  gtk_widget_add_css_class(text, "numeric");
  gtk_list_item_set_child(item, text);
}

static char *describe_row(const EgTableRow *row) {
  GString *text = g_string_new(get_cell(row, 0)->text);
  for (guint i = 1; i < row->cells->len; i++)
    if (*get_cell(row, GUINT_TO_POINTER(i))->text)
      g_string_append_printf(text, ", %s", get_cell(row, GUINT_TO_POINTER(i))->text);
  return g_string_free(text, false);
}

static void bind_cell(GtkListItemFactory *, GtkListItem *item, gpointer column) {
  const EgTableRow *row = gtk_list_item_get_item(item);
  GtkWidget *text = gtk_list_item_get_child(item);
  gtk_inscription_set_text(GTK_INSCRIPTION(text), get_cell(row, column)->text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(text), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 get_cell(row, column)->text, -1);
  if (column && !gtk_widget_has_css_class(text, "numeric"))
    gtk_widget_set_tooltip_text(text, get_cell(row, column)->text);
  if (!column) {
    g_autofree char *description = describe_row(row);
    eg_set_list_row_accessible_name(text, description);
    gtk_widget_set_tooltip_text(text, row->tooltip);
    eg_set_css_class(text, "inlined", row->is_inlined);
  }
}

static guint get_column_character_count(const EgTableData *data, guint column) {
  glong max_length = 0;
  for (guint i = 0; i < MIN(data->rows->len, 500); i++)
    max_length =
        MAX(max_length, g_utf8_strlen(get_cell(data->rows->pdata[i], GUINT_TO_POINTER(column))->text, -1));
  return (guint)max_length + 1;
}

static void add_column(EgTable *self, const EgTableData *data, guint index) {
  gpointer id = GUINT_TO_POINTER(index);
  bool is_text = index < data->text_column_count;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(is_text ? setup_text_cell : setup_number_cell),
                   is_text ? id : GUINT_TO_POINTER(get_column_character_count(data, index)));
  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), id);
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(data->titles->pdata[index], factory);
  g_autoptr(GtkCustomSorter) sorter =
      gtk_custom_sorter_new(is_text ? compare_texts : compare_numbers, id, NULL);
  g_object_set(column, "sorter", sorter, "expand", is_text, "resizable", is_text, NULL);
  gtk_column_view_append_column(self->view, column);
}

/* GTK has no API to align a title, so this accesses the header's internal widgets. */
static void align_number_titles(EgTable *self, guint text_column_count) {
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->view)));
  for (guint i = 0; title; i++, title = gtk_widget_get_next_sibling(title)) {
    GtkWidget *content = gtk_widget_get_first_child(title);
    if (i >= text_column_count && GTK_IS_BOX(content)) {
      gtk_widget_set_halign(content, GTK_ALIGN_END);
      gtk_widget_add_css_class(content, "numbers");
      gtk_box_reorder_child_after(GTK_BOX(content), gtk_widget_get_last_child(content),
                                  NULL); /* the sort arrow */
    }
  }
}

static bool is_sorted_descending(const EgTableData *data, gpointer column) {
  gpointer *rows = data->rows->pdata;
  for (guint i = 1; i < data->rows->len; i++)
    if (compare_numbers(rows[i - 1], rows[i], column) > 0)
      return false;
  return data->rows->len > 1 && compare_numbers(rows[0], rows[data->rows->len - 1], column) < 0;
}

static void sort_by_column(EgTable *self, guint index) {
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(self->view), index);
  gtk_column_view_sort_by_column(self->view, column, GTK_SORT_ASCENDING);
  self->sorted_column = index;
}

/* `data` is already sorted. Shows the sort indicator on the first numeric column that has its order. */
static void show_sort_indicator(EgTable *self, const EgTableData *data) {
  guint index = data->text_column_count;
  while (index < data->titles->len && !is_sorted_descending(data, GUINT_TO_POINTER(index)))
    index++;
  sort_by_column(self, index);
}

/* Headers are not focusable, so Ctrl+Left and Ctrl+Right change the sort column. */
static gboolean on_key_pressed(EgTable *self, guint key, guint, GdkModifierType modifiers) {
  guint count = self->titles ? g_strv_length(self->titles) : 0;
  if (count == 0 || !(modifiers & GDK_CONTROL_MASK) || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return GDK_EVENT_PROPAGATE;
  self->is_updating_selection = true;
  sort_by_column(self, (self->sorted_column + (key == GDK_KEY_Left ? count - 1 : 1)) % count);
  self->is_updating_selection = false;
  return GDK_EVENT_STOP;
}

static void replace_columns(EgTable *self, const EgTableData *data) {
  g_list_store_remove_all(self->store);
  GListModel *columns = gtk_column_view_get_columns(self->view);
  while (g_list_model_get_n_items(columns) > 0) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, 0);
    gtk_column_view_remove_column(self->view, column);
  }
  for (guint i = 0; i < data->titles->len; i++)
    add_column(self, data, i);
  align_number_titles(self, data->text_column_count);
  show_sort_indicator(self, data);
  g_strfreev(self->titles);
  self->titles = g_strdupv((char **)data->titles->pdata);
}

void eg_table_set_data(EgTable *self, const EgTableData *data, const char *placeholder) {
  self->is_updating_selection = true;
  if (!self->titles ||
      !g_strv_equal((const char *const *)self->titles, (const char *const *)data->titles->pdata))
    replace_columns(self, data);
  g_list_store_remove_all(self->store); /* A separate removal resets the scroll position. */
  g_list_store_splice(self->store, 0, 0, data->rows->pdata, data->rows->len);

  gtk_label_set_text(self->placeholder, placeholder);
  gtk_widget_set_visible(GTK_WIDGET(self->placeholder), data->rows->len == 0);
  self->is_updating_selection = false;
}

static void scroll_to_row(EgTable *self, guint position) {
#if GTK_CHECK_VERSION(4, 12, 0)
  gtk_column_view_scroll_to(self->view, position, NULL, GTK_LIST_SCROLL_NONE, NULL);
#else
  gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->view)), "list.scroll-to-item", "u",
                             position);
#endif
}

/* New rows have no heights until a frame has laid them out, and GTK cannot scroll to them before that. */
static gboolean scroll_when_laid_out(GtkWidget *widget, GdkFrameClock *, gpointer) {
  EgTable *self = EG_TABLE(widget);
  if (--self->frames_until_scroll > 0)
    return G_SOURCE_CONTINUE;
  guint position = gtk_single_selection_get_selected(self->selection);
  if (position != GTK_INVALID_LIST_POSITION && gtk_widget_get_mapped(widget))
    scroll_to_row(self, position);
  return G_SOURCE_REMOVE;
}

void eg_table_select_function(EgTable *self, guint32 function) {
  GListModel *rows = G_LIST_MODEL(self->selection);
  guint position = GTK_INVALID_LIST_POSITION;
  for (guint i = 0; function != EG_INVALID_INDEX && position == GTK_INVALID_LIST_POSITION &&
                    i < g_list_model_get_n_items(rows);
       i++) {
    g_autoptr(EgTableRow) row = g_list_model_get_item(rows, i);
    position = row->function == function ? i : position;
  }
  self->is_updating_selection = true;
  gtk_single_selection_set_selected(self->selection, position);
  self->is_updating_selection = false;
  if (self->frames_until_scroll == 0)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_when_laid_out, NULL, NULL);
  self->frames_until_scroll = 2;
}

static void on_row_activated(EgTable *self, guint position) {
  g_autoptr(EgTableRow) row = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
  if (row)
    g_signal_emit(self, row_chosen_signal, 0, row);
}

static void on_selection_changed(EgTable *self) {
  if (!self->is_updating_selection && !self->requires_activation)
    on_row_activated(self, gtk_single_selection_get_selected(self->selection));
}

void eg_table_require_activation(EgTable *self) {
  self->requires_activation = true;
  gtk_column_view_set_single_click_activate(self->view, true);
}

static void finalize(GObject *object) {
  g_strfreev(EG_TABLE(object)->titles);
  G_OBJECT_CLASS(eg_table_parent_class)->finalize(object);
}

static void eg_table_class_init(EgTableClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->focus = eg_focus_as_single_tab_stop;
  row_chosen_signal = g_signal_new("row-chosen", EG_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, EG_TYPE_TABLE_ROW);
  gtk_widget_class_set_template_from_resource(widget_class, EG_TEMPLATE("widgets/table"));
  gtk_widget_class_bind_template_child(widget_class, EgTable, view);
  gtk_widget_class_bind_template_child(widget_class, EgTable, placeholder);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void eg_table_init(EgTable *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->store = g_list_store_new(EG_TYPE_TABLE_ROW);
  GtkSortListModel *sorted = gtk_sort_list_model_new(G_LIST_MODEL(self->store),
                                                     g_object_ref(gtk_column_view_get_sorter(self->view)));
  g_autoptr(GtkSingleSelection) selection = self->selection = gtk_single_selection_new(G_LIST_MODEL(sorted));
  g_object_set(selection, "autoselect", false, "can-unselect", true, NULL);
  g_signal_connect_object(selection, "notify::selected-item", G_CALLBACK(on_selection_changed), self,
                          G_CONNECT_SWAPPED);
  gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(selection));
}
