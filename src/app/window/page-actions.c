/* The `page.` actions. Their states are derived from the document, never stored. */

#include "app/window/page-private.h"

#include "app/document/document-loading.h"
#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "app/document/settings.h"
#include "app/source/editor.h"
#include "app/widgets/widgets.h"
#include "describe/node-description.h"
#include "describe/view-text.h"
#include "model/view/transform.h"

static EgDocument *get_document(gpointer page) {
  return EG_PAGE(page)->document;
}

static EgViewOptions copy_options(gpointer page) {
  return eg_view_options_copy(eg_document_get_options(get_document(page)));
}

static void reload_document(GSimpleAction *, GVariant *, gpointer page) {
  eg_document_reload(get_document(page));
}

static void cancel_load(GSimpleAction *, GVariant *, gpointer page) {
  eg_document_cancel_load(get_document(page));
}

static void swap_sides(GSimpleAction *, GVariant *, gpointer page) {
  eg_document_swap_sides(get_document(page));
}

static void zoom_to_node(GSimpleAction *, GVariant *node_index, gpointer page) {
  if (g_variant_get_uint32(node_index) < eg_document_get_flame_graph(get_document(page))->n_nodes)
    eg_document_zoom_to(get_document(page), g_variant_get_uint32(node_index));
}

static void zoom_to_selection(GSimpleAction *, GVariant *, gpointer page) {
  eg_document_zoom_to(get_document(page), eg_document_get_selected_node(get_document(page)));
}

static void zoom_back(GSimpleAction *, GVariant *, gpointer page) {
  eg_flame_graph_view_zoom_back(EG_PAGE(page)->graph_view);
}

static void copy_name(GSimpleAction *, GVariant *, gpointer page) {
  eg_copy_to_clipboard(page, eg_flame_graph_get_name(eg_document_get_flame_graph(get_document(page)),
                                                     eg_document_get_selected_node(get_document(page))));
}

static void copy_line(GSimpleAction *, GVariant *, gpointer page) {
  g_autofree char *line = eg_node_format_location(eg_document_get_flame_graph(get_document(page)),
                                                  eg_document_get_selected_node(get_document(page)));
  eg_copy_to_clipboard(page, line);
}

static void copy_stack(GSimpleAction *, GVariant *, gpointer page) {
  g_autofree char *stack = eg_node_format_stack(eg_document_get_flame_graph(get_document(page)),
                                                eg_document_get_selected_node(get_document(page)));
  eg_copy_to_clipboard(page, stack);
}

static void open_in_editor(GSimpleAction *, GVariant *, gpointer page) {
  const EgFrame *frame = eg_document_get_selected_frame(get_document(page));
  eg_open_in_editor(page, get_document(page), frame->file, frame->line);
}

static void export_view(GSimpleAction *, GVariant *exporter_name, gpointer page) {
  eg_page_export_view(page, eg_find_exporter_by_name(g_variant_get_string(exporter_name, NULL)));
}

static void copy_image(GSimpleAction *, GVariant *, gpointer page) {
  eg_page_copy_image(page);
}

static bool has_name(GSimpleAction *action, const char *name) {
  return g_str_equal(g_action_get_name(G_ACTION(action)), name);
}

static void add_remarks(GSimpleAction *action, GVariant *, gpointer page) {
  eg_page_choose_remarks(page, has_name(action, "add-remarks-folder"));
}

static void remove_remarks(GSimpleAction *, GVariant *, gpointer page) {
  eg_document_remove_remarks(get_document(page));
}

static void navigate_history(GSimpleAction *action, GVariant *, gpointer page) {
  eg_document_navigate(get_document(page), has_name(action, "forward"));
}

static const char *const transform_names[] = {"focus", "hide", "hide-module", "drop", "drop-module"};

static void add_transform(GSimpleAction *action, GVariant *, gpointer page) {
  EgDocument *document = get_document(page);
  EgTransformKind kind = 0;
  while (kind < EG_TRANSFORM_DROP_MODULE && !has_name(action, transform_names[kind]))
    kind++;
  EgTransform added = eg_make_frame_transform(kind, eg_document_get_profile(document),
                                              eg_document_get_selected_frame(document));
  EgViewOptions options = copy_options(page);
  eg_view_options_add_transform(&options, &added);
  eg_document_set_options(document, options);
}

static void remove_view_filter(GSimpleAction *, GVariant *filter_index, gpointer page) {
  EgViewOptions options = copy_options(page);
  eg_remove_view_filter(&options, g_variant_get_uint32(filter_index));
  eg_document_set_options(get_document(page), options);
}

static void set_inline_mode(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.inlined = g_variant_get_uint32(value);
  eg_document_set_options(get_document(page), options);
}

static void set_weigh_by_samples(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.weigh_by_samples = g_variant_get_boolean(value);
  eg_document_set_options(get_document(page), options);
}

static void set_inverted(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.is_inverted = g_variant_get_boolean(value);
  eg_document_set_options(get_document(page), options);
}

static void set_normalized(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.is_normalized = g_variant_get_boolean(value);
  eg_document_set_options(get_document(page), options);
}

static void set_event(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.event = g_variant_get_uint32(value);
  eg_document_set_options(get_document(page), options);
}

static void set_grouping(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.grouping = g_variant_get_uint32(value);
  g_settings_set_enum(eg_get_settings(), "grouping", options.grouping);
  eg_document_set_options(get_document(page), options);
}

static void set_recursion(GSimpleAction *, GVariant *value, gpointer page) {
  EgViewOptions options = copy_options(page);
  options.recursion = g_variant_get_uint32(value);
  eg_document_set_options(get_document(page), options);
}

static void toggle_grouping(GSimpleAction *, GVariant *, gpointer page) {
  g_action_group_change_action_state(
      eg_page_get_actions(page), "grouping",
      g_variant_new_uint32(!eg_document_get_options(get_document(page))->grouping));
}

static void toggle_inlined(GSimpleAction *, GVariant *setting, gpointer page) {
  bool is_set = eg_document_get_options(get_document(page))->inlined == g_variant_get_uint32(setting);
  g_action_group_change_action_state(eg_page_get_actions(page), "inlined",
                                     is_set ? g_variant_new_uint32(EG_INLINED_ALL) : setting);
}

static void set_color_mode(GSimpleAction *, GVariant *value, gpointer page) {
  eg_document_set_color_mode(get_document(page), g_variant_get_uint32(value));
}

static void set_icicle(GSimpleAction *, GVariant *value, gpointer page) {
  eg_document_set_icicle(get_document(page), g_variant_get_boolean(value));
}

static void set_search_visible(GSimpleAction *, GVariant *value, gpointer page) {
  bool is_open = !value || g_variant_get_boolean(value);
  eg_search_bar_set_open(EG_PAGE(page)->search_bar, is_open);
  if (!is_open)
    gtk_widget_grab_focus(page);
  eg_page_update_actions(page);
}

static void set_query_option(GSimpleAction *action, GVariant *value, gpointer page) {
  EgQuery query = *eg_document_get_query(get_document(page));
  if (has_name(action, "regex"))
    query.is_regex = g_variant_get_boolean(value);
  else
    query.field = g_variant_get_uint32(value);
  eg_document_set_query(get_document(page), &query);
}

static void select_next_match(GSimpleAction *, GVariant *direction, gpointer page) {
  eg_search_bar_select_next_match(EG_PAGE(page)->search_bar, g_variant_get_int32(direction));
}

static void set_timeline_visible(GSimpleAction *, GVariant *is_visible, gpointer page) {
  gtk_widget_set_visible(GTK_WIDGET(EG_PAGE(page)->timeline), g_variant_get_boolean(is_visible));
  eg_page_update_actions(page);
}

static const char *get_open_pane(const EgPage *self) {
  return gtk_widget_get_visible(GTK_WIDGET(self->panes)) ? gtk_stack_get_visible_child_name(self->panes) : "";
}

static void toggle_pane(GSimpleAction *, GVariant *pane, gpointer page) {
  const char *name = g_variant_get_string(pane, NULL);
  if (!eg_document_get_options(get_document(page))->is_diff ||
      !(g_str_equal(name, "source") || g_str_equal(name, "inlining")))
    eg_page_show_pane(page, g_str_equal(name, get_open_pane(page)) ? "" : name);
}

typedef enum : uint8_t {
  NEEDS_NOTHING,
  NEEDS_LOAD,
  NEEDS_PROFILE,
  NEEDS_BACK_ENTRY,
  NEEDS_FORWARD_ENTRY,
  NEEDS_TIMESTAMPS,
  NEEDS_SINGLE_PROFILE,
  NEEDS_COMPARISON,
  NEEDS_BASELINE,
  NEEDS_REMARKS,
  NEEDS_MATCHES,
  NEEDS_SELECTION,
  NEEDS_FRAME,
  NEEDS_LINE,
  NEEDS_MODULE,
  PRECONDITION_COUNT,
} Precondition;

static const struct {
  Precondition precondition;
  GActionEntry entry;
} actions[] = {
    {NEEDS_NOTHING, {"reload", reload_document}},
    {NEEDS_LOAD, {"cancel", cancel_load}},
    {NEEDS_PROFILE, {"zoom-to", zoom_to_node, "u"}},
    {NEEDS_PROFILE, {"zoom-back", zoom_back}},
    {NEEDS_PROFILE, {"export", export_view, "s"}},
    {NEEDS_PROFILE, {"copy-picture", copy_image}},
    {NEEDS_PROFILE, {"remove-tweak", remove_view_filter, "u"}},
    {NEEDS_PROFILE, {"inlined", NULL, "u", "uint32 0", set_inline_mode}},
    {NEEDS_PROFILE, {"toggle-inlined", toggle_inlined, "u"}},
    {NEEDS_PROFILE, {"count-samples", NULL, NULL, "false", set_weigh_by_samples}},
    {NEEDS_PROFILE, {"bottom-up", NULL, NULL, "false", set_inverted}},
    {NEEDS_PROFILE, {"recursion", NULL, "u", "uint32 0", set_recursion}},
    {NEEDS_PROFILE, {"icicle", NULL, NULL, "false", set_icicle}},
    {NEEDS_PROFILE, {"search", NULL, NULL, "false", set_search_visible}},
    {NEEDS_PROFILE, {"find", set_search_visible}},
    {NEEDS_PROFILE, {"regex", NULL, NULL, "false", set_query_option}},
    {NEEDS_PROFILE, {"search-in", NULL, "u", "uint32 0", set_query_option}},
    {NEEDS_PROFILE, {"pane", toggle_pane, "s", "''"}},
    {NEEDS_BACK_ENTRY, {"back", navigate_history}},
    {NEEDS_FORWARD_ENTRY, {"forward", navigate_history}},
    {NEEDS_TIMESTAMPS, {"timeline", NULL, NULL, "false", set_timeline_visible}},
    {NEEDS_SINGLE_PROFILE, {"event", NULL, "u", "uint32 0", set_event}},
    {NEEDS_SINGLE_PROFILE, {"grouping", NULL, "u", "uint32 0", set_grouping}},
    {NEEDS_SINGLE_PROFILE, {"toggle-grouping", toggle_grouping}},
    {NEEDS_SINGLE_PROFILE, {"colouring", NULL, "u", "uint32 0", set_color_mode}},
    {NEEDS_SINGLE_PROFILE, {"add-remarks", add_remarks}},
    {NEEDS_SINGLE_PROFILE, {"add-remarks-folder", add_remarks}},
    {NEEDS_REMARKS, {"remove-remarks", remove_remarks}},
    {NEEDS_COMPARISON, {"normalise", NULL, NULL, "false", set_normalized}},
    {NEEDS_BASELINE, {"swap-sides", swap_sides}},
    {NEEDS_MATCHES, {"step", select_next_match, "i"}},
    {NEEDS_SELECTION, {"zoom-to-selection", zoom_to_selection}},
    {NEEDS_SELECTION, {"copy-name", copy_name}},
    {NEEDS_SELECTION, {"copy-line", copy_line}},
    {NEEDS_FRAME, {"copy-stack", copy_stack}},
    {NEEDS_FRAME, {"focus", add_transform}},
    {NEEDS_FRAME, {"hide", add_transform}},
    {NEEDS_FRAME, {"drop", add_transform}},
    {NEEDS_LINE, {"edit", open_in_editor}},
    {NEEDS_MODULE, {"hide-module", add_transform}},
    {NEEDS_MODULE, {"drop-module", add_transform}},
};

static GSimpleAction *find_action(const EgPage *self, const char *name) {
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

static void enable_actions(EgPage *self) {
  const EgDocument *document = self->document;
  const EgFrame *frame = eg_document_get_selected_frame(document);
  const EgProfile *profile = eg_document_get_profile(document);
  const EgMatches *matches = eg_document_get_matches(document);
  bool is_diff = eg_document_get_options(document)->is_diff;
  const bool is_met[PRECONDITION_COUNT] = {
      [NEEDS_NOTHING] = true,
      [NEEDS_LOAD] = eg_document_is_loading(document),
      [NEEDS_PROFILE] = profile != NULL,
      [NEEDS_BACK_ENTRY] = eg_document_can_go_back(document),
      [NEEDS_FORWARD_ENTRY] = eg_document_can_go_forward(document),
      [NEEDS_TIMESTAMPS] = profile && profile->time_span.end,
      [NEEDS_SINGLE_PROFILE] = profile && !is_diff,
      [NEEDS_COMPARISON] = is_diff,
      [NEEDS_BASELINE] = eg_document_get_baseline(document) != NULL,
      [NEEDS_REMARKS] = eg_document_has_remark_paths(document),
      [NEEDS_MATCHES] = matches && matches->outermost_nodes->len > 0,
      [NEEDS_SELECTION] = eg_document_get_selected_node(document) != EG_INVALID_INDEX,
      [NEEDS_FRAME] = frame != NULL,
      [NEEDS_LINE] = frame && frame->line,
      [NEEDS_MODULE] = frame && frame->module != EG_INVALID_INDEX,
  };
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    g_simple_action_set_enabled(find_action(self, actions[i].entry.name), is_met[actions[i].precondition]);
}

static void set_state(const EgPage *self, const char *action_name, GVariant *state) {
  g_simple_action_set_state(find_action(self, action_name), state);
}

void eg_page_update_actions(EgPage *self) {
  const EgViewOptions *options = eg_document_get_options(self->document);
  const EgQuery *query = eg_document_get_query(self->document);
  enable_actions(self);
  set_state(self, "inlined", g_variant_new_uint32(options->inlined));
  set_state(self, "count-samples", g_variant_new_boolean(options->weigh_by_samples));
  set_state(self, "bottom-up", g_variant_new_boolean(options->is_inverted));
  set_state(self, "normalise", g_variant_new_boolean(options->is_normalized));
  set_state(self, "event", g_variant_new_uint32(options->event));
  set_state(self, "grouping", g_variant_new_uint32(options->grouping));
  set_state(self, "recursion", g_variant_new_uint32(options->recursion));
  set_state(self, "icicle", g_variant_new_boolean(eg_document_is_icicle(self->document)));
  set_state(self, "colouring", g_variant_new_uint32(eg_document_get_color_mode(self->document)));
  set_state(self, "search", g_variant_new_boolean(eg_search_bar_is_open(self->search_bar)));
  set_state(self, "regex", g_variant_new_boolean(query->is_regex));
  set_state(self, "search-in", g_variant_new_uint32(query->field));
  set_state(self, "timeline", g_variant_new_boolean(gtk_widget_get_visible(GTK_WIDGET(self->timeline))));
  set_state(self, "pane", g_variant_new_string(get_open_pane(self)));
}

void eg_page_init_actions(EgPage *self) {
  self->actions = g_simple_action_group_new();
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), &actions[i].entry, 1, self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "page", G_ACTION_GROUP(self->actions));
  eg_page_update_actions(self);
}
