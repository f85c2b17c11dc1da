#include "app/source/instruction-list.h"

#include "app/widgets/widgets.h"
#include "describe/node-description.h"

#include <math.h>

constexpr double ROW_ALIGNMENT = 0.45; /* a fraction of the height, as for the source view's cursor */

struct _EgInstructionList {
  AdwBin parent_instance;
  EgDisassembly *disassembly; /* or NULL */
  GtkSingleSelection *selection;
  GtkAdjustment *scroll;
  bool is_updating_selection; /* the program, not the user, is changing the selection */
  guint frames_until_scroll;
};

G_DEFINE_FINAL_TYPE(EgInstructionList, eg_instruction_list, ADW_TYPE_BIN)

/* A list model of `count` empty objects, created on demand. Rows are identified by their position. */
G_DECLARE_FINAL_TYPE(EgPlaceholderList, eg_placeholder_list, EG, PLACEHOLDER_LIST, GObject)

struct _EgPlaceholderList {
  GObject parent_instance;
  guint count;
};

static GType get_item_type(GListModel *) {
  return G_TYPE_OBJECT;
}

static guint get_item_count(GListModel *model) {
  return EG_PLACEHOLDER_LIST(model)->count;
}

static gpointer create_item(GListModel *model, guint position) {
  return position < get_item_count(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void init_list_model(GListModelInterface *interface) {
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_item_count;
  interface->get_item = create_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(EgPlaceholderList, eg_placeholder_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static void eg_placeholder_list_class_init(EgPlaceholderListClass *) {}

static void eg_placeholder_list_init(EgPlaceholderList *) {}

static guint row_chosen_signal;

static void add_cell(GtkBox *row, guint character_count, float alignment, const char *css_class) {
  GtkWidget *cell = g_object_new(
      GTK_TYPE_INSCRIPTION, "min-chars", MIN(character_count, 24), "nat-chars", character_count, "xalign",
      alignment, "hexpand", character_count == 0, "text-overflow",
      character_count ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
      "wrap-mode", PANGO_WRAP_CHAR, NULL);
  gtk_widget_add_css_class(cell, css_class);
  gtk_accessible_update_state(GTK_ACCESSIBLE(cell), GTK_ACCESSIBLE_STATE_HIDDEN, true,
                              -1); /* The row has the name. */
  gtk_box_append(row, cell);
}

static void setup_row(EgInstructionList *, GtkListItem *item) {
  GtkBox *row = g_object_new(GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, "spacing", 10, NULL);
  add_cell(row, 6, 1, "weight");
  add_cell(row, 7, 1, "address");
  add_cell(row, 38, 0, "code");
  add_cell(row, 0, 0, "location");
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

/* Omits the concrete function, which the heading row names, and the node's function, which the title
 * names. */
static char *format_row_location(const EgDisassemblyRow *row) {
  guint32 depth = row->depth == EG_INVALID_INDEX ? 0 : row->depth;
  g_autofree char *position =
      eg_format_short_position(row->instruction->frames[depth].file, row->instruction->frames[depth].line);
  g_autofree char *inner = eg_instruction_format_inline_frames(row->instruction, depth + 1);
  return g_strconcat(position ? position : "", position && *inner ? " › " : "", inner, NULL);
}

static const char *get_heat_class(const EgDisassembly *disassembly, const EgDisassemblyRow *row) {
  static const char *const classes[] = {NULL, "heat-1", "heat-2", "heat-3", "heat-4"};
  double heat =
      eg_compute_fraction(row->weight, eg_disassembly_get_row(disassembly, disassembly->hottest_row)->weight);
  return row->instruction ? classes[(int)ceil(4 * heat)] : NULL;
}

static void bind_row(EgInstructionList *self, GtkListItem *item) {
  const EgDisassemblyRow *row = eg_disassembly_get_row(self->disassembly, gtk_list_item_get_position(item));
  const EgDisassembledInstruction *line = row->instruction;
  g_autofree char *fraction =
      row->weight ? eg_format_percentage(eg_compute_fraction(row->weight, self->disassembly->total_weight))
                  : NULL;
  g_autofree char *address =
      line ? g_strdup_printf("%" G_GINT64_MODIFIER "x", line->address & 0xfffffff) : NULL;
  g_autofree char *code =
      line ? eg_instruction_format_text(line) : eg_disassembled_symbol_format_title(row->symbol);
  g_autofree char *location = line ? format_row_location(row) : NULL;
  const char *texts[] = {fraction, address, code, location};
  GtkWidget *box = gtk_list_item_get_child(item);
  GtkWidget *cell = gtk_widget_get_first_child(box);
  gtk_widget_set_css_classes(cell, (const char *[]){"weight", get_heat_class(self->disassembly, row), NULL});
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++, cell = gtk_widget_get_next_sibling(cell))
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), texts[i]);
  eg_set_css_class(box, "symbol", !line);
  eg_set_css_class(box, "marked", row->depth != EG_INVALID_INDEX);
  eg_set_css_class(box, "unmarked", line && row->depth == EG_INVALID_INDEX);
  g_autofree char *inline_frames = line ? eg_instruction_format_inline_frames(line, 0) : NULL;
  g_autofree char *tooltip = g_strjoin("\n", code, inline_frames, NULL);
  g_autofree char *accessible_name = g_strjoin(" ", fraction ? fraction : "", code, location, NULL);
  gtk_widget_set_tooltip_text(box, tooltip);
  eg_set_list_row_accessible_name(box, accessible_name);
}

/* New rows have no heights until a frame has laid them out. After that, all have the same. */
static gboolean scroll_when_laid_out(GtkWidget *widget, GdkFrameClock *, gpointer) {
  EgInstructionList *self = EG_INSTRUCTION_LIST(widget);
  /* A hidden list is not laid out, and GTK warns if it is scrolled. */
  if (!gtk_widget_get_mapped(widget)) {
    self->frames_until_scroll = 0;
    return G_SOURCE_REMOVE;
  }
  if (--self->frames_until_scroll > 0)
    return G_SOURCE_CONTINUE;
  if (eg_instruction_list_get_selected_row(self)) {
    double y = gtk_adjustment_get_upper(self->scroll) *
               (gtk_single_selection_get_selected(self->selection) + 0.5) / self->disassembly->rows->len;
    gtk_adjustment_set_value(self->scroll,
                             round(y - ROW_ALIGNMENT * gtk_adjustment_get_page_size(self->scroll)));
  }
  return G_SOURCE_REMOVE;
}

static void select_row(EgInstructionList *self, guint32 row) {
  self->is_updating_selection = true;
  gtk_single_selection_set_selected(self->selection, row);
  self->is_updating_selection = false;
  if (self->frames_until_scroll == 0)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_when_laid_out, NULL, NULL);
  self->frames_until_scroll = 2;
}

void eg_instruction_list_set_disassembly(EgInstructionList *self, EgDisassembly *disassembly) {
  g_autoptr(EgPlaceholderList) placeholders = g_object_new(eg_placeholder_list_get_type(), NULL);
  placeholders->count = disassembly->rows->len;
  self->is_updating_selection = true;
  gtk_single_selection_set_model(self->selection, NULL);
  g_clear_pointer(&self->disassembly, eg_disassembly_free);
  self->disassembly = disassembly;
  gtk_single_selection_set_model(self->selection, G_LIST_MODEL(placeholders));
  select_row(self, disassembly->hottest_row);
}

const EgDisassemblyRow *eg_instruction_list_get_selected_row(EgInstructionList *self) {
  guint row = gtk_single_selection_get_selected(self->selection);
  return self->disassembly && row < self->disassembly->rows->len
             ? eg_disassembly_get_row(self->disassembly, row)
             : NULL;
}

static bool is_on_line(const EgDisassemblyRow *row, const char *file, guint32 line) {
  const EgCodeFrame *frame =
      row && row->depth != EG_INVALID_INDEX ? &row->instruction->frames[row->depth] : NULL;
  return frame && frame->line == line && g_strcmp0(frame->file, file) == 0;
}

void eg_instruction_list_select_line(EgInstructionList *self, const char *file, guint32 line) {
  if (!self->disassembly || is_on_line(eg_instruction_list_get_selected_row(self), file, line))
    return;
  guint32 best = EG_INVALID_INDEX;
  for (guint32 i = 0; i < self->disassembly->rows->len; i++) {
    const EgDisassemblyRow *row = eg_disassembly_get_row(self->disassembly, i);
    if (is_on_line(row, file, line) &&
        (best == EG_INVALID_INDEX || row->weight > eg_disassembly_get_row(self->disassembly, best)->weight))
      best = i;
  }
  if (best != EG_INVALID_INDEX)
    select_row(self, best);
}

static void on_selection_changed(EgInstructionList *self) {
  if (!self->is_updating_selection)
    g_signal_emit(self, row_chosen_signal, 0);
}

static void finalize(GObject *object) {
  g_clear_pointer(&EG_INSTRUCTION_LIST(object)->disassembly, eg_disassembly_free);
  G_OBJECT_CLASS(eg_instruction_list_parent_class)->finalize(object);
}

static void eg_instruction_list_class_init(EgInstructionListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->focus = eg_focus_as_single_tab_stop;
  row_chosen_signal = g_signal_new("row-chosen", EG_TYPE_INSTRUCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void eg_instruction_list_init(EgInstructionList *self) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect_object(factory, "setup", G_CALLBACK(setup_row), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(factory, "bind", G_CALLBACK(bind_row), self, G_CONNECT_SWAPPED);
  self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", false, NULL);
  g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selection_changed), self,
                          G_CONNECT_SWAPPED);
  GtkWidget *view = gtk_list_view_new(GTK_SELECTION_MODEL(self->selection), factory);
  gtk_widget_add_css_class(view, "instructions");
  GtkScrolledWindow *window = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "vexpand", true, NULL);
  self->scroll = gtk_scrolled_window_get_vadjustment(window);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(window));
}
