#include "model/view/search.h"

#include "base/error.h"
#include "base/text.h"
#include "model/profile/names.h"

typedef struct {
  GRegex *regex;
  GHashTable *cached_results; /* an interned string -> whether it matches */
} Matcher;

static GRegex *compile_query(const EgQuery *query, GError **error) {
  g_autofree char *text = g_utf8_make_valid(query->text, -1);
  bool has_capital = false;
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    has_capital |=
        g_unichar_isupper(g_utf8_get_char(at)) && !(query->is_regex && at > text && at[-1] == '\\');
  g_autofree char *pattern = query->is_regex ? g_strdup(text) : g_regex_escape_string(text, -1);
  g_autoptr(GError) failure = NULL;
  GRegex *regex = g_regex_new(pattern, G_REGEX_OPTIMIZE | (has_capital ? 0 : G_REGEX_CASELESS), 0, &failure);
  if (!regex)
    eg_set_error(error, EG_ERROR_USAGE, "%s", failure->message);
  return regex;
}

static bool is_string_match(Matcher *matcher, const char *text) {
  gpointer result;
  if (!text)
    return false;
  if (!g_hash_table_lookup_extended(matcher->cached_results, text, NULL, &result)) {
    result = GINT_TO_POINTER(g_regex_match(matcher->regex, text, 0, NULL));
    g_hash_table_insert(matcher->cached_results, (gpointer)text, result);
  }
  return GPOINTER_TO_INT(result);
}

/* Parameters and template arguments are searched only if the text looks like them: else `string` would light
 * up every function that takes one. Directories likewise: else the project's name would match all its code.
 */
static bool frame_matches(Matcher *matcher, const EgProfile *profile, const EgQuery *query,
                          const EgFrame *frame, guint8 *by_function) {
  bool is_everywhere = query->field == EG_SEARCH_EVERYWHERE;
  bool searches_directories = !is_everywhere || strchr(query->text, '/');
  if (is_everywhere || query->field == EG_SEARCH_NAMES) {
    guint8 *result = &by_function[frame->function];
    if (!*result) {
      const char *name = eg_frame_get_function(profile, frame)->name;
      g_autofree char *stripped_name = eg_name_strip_arguments(name);
      bool searches_arguments = strpbrk(query->text, query->is_regex ? "<>, " : "<>(),&* ") != NULL;
      *result = 1 + (g_regex_match(matcher->regex, stripped_name, 0, NULL) ||
                     (searches_arguments && g_regex_match(matcher->regex, name, 0, NULL)));
    }
    if (*result == 2)
      return true;
  }
  const char *module = frame->module == EG_INVALID_INDEX ? NULL : profile->modules[frame->module].path;
  return ((is_everywhere || query->field == EG_SEARCH_FILES) && frame->file &&
          is_string_match(matcher, searches_directories ? frame->file : eg_path_get_basename(frame->file))) ||
         ((is_everywhere || query->field == EG_SEARCH_MODULES) && module &&
          is_string_match(matcher, searches_directories ? module : eg_path_get_basename(module)));
}

static guint8 *search_frames(const EgProfile *profile, const EgQuery *query, GError **error) {
  g_autoptr(GRegex) regex = compile_query(query, error);
  if (!regex)
    return NULL;
  g_autoptr(GHashTable) cached_results = g_hash_table_new(NULL, NULL);
  g_autofree guint8 *by_function =
      g_new0(guint8, profile->n_functions + 1); /* 0 for unknown, 2 for a match */
  guint8 *is_match = g_new(guint8, profile->n_frames + 1);
  for (guint32 i = 0; i < profile->n_frames; i++)
    is_match[i] = (guint8)frame_matches(&(Matcher){regex, cached_results}, profile, query,
                                        &profile->frames[i], by_function);
  return is_match;
}

guint8 *eg_search_functions(const EgProfile *profile, const EgQuery *query, GError **error) {
  g_autofree guint8 *frames = search_frames(profile, query, error);
  guint8 *functions = frames ? g_new0(guint8, profile->n_functions + 1) : NULL;
  for (guint32 i = 0; frames && i < profile->n_frames; i++)
    functions[profile->frames[i].function] |= frames[i];
  return functions;
}

static void weigh_matches(EgMatches *self, const EgCallTree *call_tree, const guint8 *frames) {
  g_autofree guint8 *is_covered = g_new0(guint8, call_tree->count);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    is_covered[i] = is_covered[call_node->parent] || frames[call_node->frame];
    self->weight += is_covered[i] ? call_node->self : 0;
    self->weight_before += is_covered[i] ? call_node->self_before : 0;
    self->samples += is_covered[i] ? call_node->self_samples : 0;
  }
}

typedef struct {
  guint64 span;
  guint32 node;
  bool is_exact;
} Result;

static int compare_results(gconstpointer a, gconstpointer b) {
  const Result *first = a;
  const Result *second = b;
  return first->is_exact != second->is_exact ? second->is_exact - first->is_exact
                                             : EG_COMPARE(second->span, first->span);
}

static void find_nodes(EgMatches *self, const EgFlameGraph *graph, const guint8 *frames, const char *text) {
  enum { UNDER_MATCH = 1, UNDER_EXACT = 2 };
  g_autofree guint8 *cover = g_new0(guint8, graph->n_nodes);
  g_autofree guint8 *exactness =
      g_new0(guint8, graph->profile->n_functions + 1); /* 0 for unknown, 2 for exact */
  g_autoptr(GArray) stops = g_array_new(false, false, sizeof(Result));
  for (guint32 index = 1; index < graph->n_nodes; index++) {
    const EgNode *node = &graph->nodes[index];
    for (guint32 i = 0; i < node->n_call_nodes && !self->is_match[index]; i++)
      self->is_match[index] =
          frames[graph->call_tree.items[graph->grouped_call_nodes[node->first_call_node + i]].frame];
    cover[index] = cover[node->parent];
    if (!self->is_match[index])
      continue;
    guint8 *exact = &exactness[eg_flame_graph_get_frame(graph, index)->function];
    *exact = *exact ? *exact
                    : 1 + (guint8)eg_function_matches_name(eg_flame_graph_get_function(graph, index), text);
    if (!(cover[index] & (*exact == 2 ? UNDER_EXACT : UNDER_MATCH)))
      g_array_append_vals(stops, &(Result){node->span, index, *exact == 2}, 1);
    cover[index] |= UNDER_MATCH | (*exact == 2 ? UNDER_EXACT : 0);
  }
  g_array_sort(stops, compare_results);
  for (guint i = 0; i < stops->len; i++)
    g_array_append_val(self->outermost_nodes, g_array_index(stops, Result, i).node);
}

EgMatches *eg_search_flame_graph(const EgFlameGraph *graph, const EgQuery *query, GError **error) {
  g_autofree guint8 *frames = search_frames(graph->profile, query, error);
  if (!frames)
    return NULL;
  EgMatches *self = g_atomic_rc_box_new0(EgMatches);
  self->is_match = g_new0(guint8, graph->n_nodes);
  self->outermost_nodes = g_array_new(false, false, sizeof(guint32));
  weigh_matches(self, &graph->call_tree, frames);
  find_nodes(self, graph, frames, query->text);
  return self;
}

EgMatches *eg_matches_ref(EgMatches *self) {
  return g_atomic_rc_box_acquire(self);
}

static void clear_matches(gpointer self) {
  g_free(((EgMatches *)self)->is_match);
  g_array_unref(((EgMatches *)self)->outermost_nodes);
}

void eg_matches_unref(EgMatches *self) {
  g_atomic_rc_box_release_full(self, clear_matches);
}
