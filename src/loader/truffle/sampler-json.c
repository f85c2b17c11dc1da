/* `--cpusampler=json`. Members come in any order, so a node is completed when it closes. */

#include "base/error.h"
#include "base/json.h"
#include "loader/common/format.h"
#include "loader/truffle/sampler-tree.h"

#include <glib/gi18n.h>

typedef struct {
  guint32 node;
  char *name;
  char *file;
  guint32 line;
} OpenNode;

typedef struct {
  EgJson *json;
  EgBuilder *builder;
  GArray *nodes;
  GArray *open_nodes;
  GError *error;
} Reader;

static void clear_open_node(gpointer node) {
  g_free(((OpenNode *)node)->name);
  g_free(((OpenNode *)node)->file);
}

static guint32 read_count(Reader *self) {
  gint64 count = eg_json_read_integer(self->json, -1);
  if (count >= 0 && count <= G_MAXINT32)
    return (guint32)count;
  if (!self->error)
    eg_set_error(&self->error, EG_ERROR_CORRUPT,
                 _("A number in the sampler’s output is negative, too large or no number."));
  return 0;
}

static void replace_string(EgJson *json, char **text) {
  const char *value = eg_json_read_string(json);
  if (value) {
    g_free(*text);
    *text = g_strdup(value);
  }
}

static void read_source_section(EgJson *json, OpenNode *node) {
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "path") || (eg_json_key_equals(json, "source_name") && !node->file))
      replace_string(json, &node->file);
    else if (eg_json_key_equals(json, "start_line"))
      node->line = (guint32)MIN((guint64)eg_json_read_integer(json, 0), G_MAXINT32);
}

/* Releases before 21.2 distinguish only interpreted from compiled code. */
static void read_member(Reader *self, OpenNode *node) {
  EgJson *json = self->json;
  EgSamplerNode *sampler_node = &g_array_index(self->nodes, EgSamplerNode, node->node);
  if (eg_json_key_equals(json, "root_name"))
    replace_string(json, &node->name);
  else if (eg_json_key_equals(json, "hit_count"))
    sampler_node->total = read_count(self);
  else if (eg_json_key_equals(json, "self_hit_count"))
    sampler_node->self = read_count(self);
  else if (eg_json_key_equals(json, "self_interpreted_hit_count"))
    sampler_node->self_by_tier[0] = read_count(self);
  else if (eg_json_key_equals(json, "self_compiled_hit_count"))
    sampler_node->self_by_tier[EG_N_TIERS - 1] = read_count(self);
  else if (eg_json_key_equals(json, "source_section") && eg_json_enter_object(json))
    read_source_section(json, node);
  else if (eg_json_key_equals(json, "self_tier_count") && eg_json_enter_array(json))
    for (guint tier = 0; eg_json_read_next_item(json); tier++)
      if (tier < EG_N_TIERS)
        sampler_node->self_by_tier[tier] = read_count(self);
}

static OpenNode *get_innermost_node(const Reader *self) {
  return self->open_nodes->len ? &g_array_index(self->open_nodes, OpenNode, self->open_nodes->len - 1) : NULL;
}

static void enter_node(Reader *self) {
  if (self->error || !eg_json_enter_object(self->json))
    return;
  EgSamplerNode sampler_node = {.parent = get_innermost_node(self) ? get_innermost_node(self)->node
                                                                   : EG_INVALID_INDEX};
  if (eg_sampler_tree_append_node(self->nodes, &sampler_node, &self->error))
    g_array_append_vals(self->open_nodes, &(OpenNode){self->nodes->len - 1}, 1);
  else
    while (eg_json_read_next_member(self->json))
      continue;
}

/* The array of roots has been entered. */
static void read_tree(Reader *self) {
  for (bool is_in_list = true;;) {
    guint depth = self->open_nodes->len;
    if (is_in_list && eg_json_read_next_item(self->json)) {
      enter_node(self);
      is_in_list = self->open_nodes->len == depth;
    } else if (depth == 0) {
      return;
    } else if (!eg_json_read_next_member(self->json)) {
      const OpenNode *node = get_innermost_node(self);
      g_array_index(self->nodes, EgSamplerNode, node->node).function =
          eg_sampler_tree_intern_function(self->builder, node->name, node->file, node->line);
      g_array_set_size(self->open_nodes, depth - 1);
      is_in_list = true;
    } else if (eg_json_key_equals(self->json, "children")) {
      is_in_list = eg_json_enter_array(self->json);
    } else {
      read_member(self, get_innermost_node(self));
      is_in_list = false;
    }
  }
}

static void read_thread(Reader *self) {
  guint first = self->nodes->len;
  g_autofree char *name = NULL;
  while (eg_json_read_next_member(self->json))
    if (eg_json_key_equals(self->json, "thread"))
      replace_string(self->json, &name);
    else if (eg_json_key_equals(self->json, "samples") && eg_json_enter_array(self->json))
      read_tree(self);
  guint32 thread =
      first < self->nodes->len ? eg_sampler_tree_intern_thread(self->builder, name) : EG_INVALID_INDEX;
  for (guint i = first; i < self->nodes->len; i++)
    g_array_index(self->nodes, EgSamplerNode, i).thread = thread;
}

static void read_context_member(Reader *self, guint32 *period) {
  if (eg_json_key_equals(self->json, "period"))
    *period = read_count(self);
  else if (eg_json_key_equals(self->json, "profile") && eg_json_enter_array(self->json))
    while (eg_json_read_next_item(self->json))
      if (eg_json_enter_object(self->json))
        read_thread(self);
}

static void set_period(Reader *self, guint first, guint32 period) {
  for (guint i = first; i < self->nodes->len; i++) {
    guint32 *node_period = &g_array_index(self->nodes, EgSamplerNode, i).period;
    if (!*node_period && !(*node_period = period) && !self->error)
      eg_set_error(&self->error, EG_ERROR_CORRUPT, _("The sampler’s output gives no period."));
  }
}

static void read_contexts(Reader *self) {
  while (eg_json_read_next_item(self->json)) {
    guint first = self->nodes->len;
    guint32 period = 0;
    if (eg_json_enter_object(self->json))
      while (eg_json_read_next_member(self->json))
        read_context_member(self, &period);
    set_period(self, first, period);
  }
}

/* In older releases the whole document is one context. */
static bool read_document(const EgReaderContext *context, GError **error) {
  g_autoptr(EgJson) json = eg_json_new(context->input, context->progress);
  g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(EgSamplerNode));
  g_autoptr(GArray) open_nodes = g_array_new(false, false, sizeof(OpenNode));
  g_array_set_clear_func(open_nodes, clear_open_node);
  Reader reader = {json, context->builder, nodes, open_nodes};
  eg_builder_set_compiler(context->builder, EG_COMPILER_TRUFFLE);
  guint32 period = 0;
  for (bool is_object = eg_json_enter_object(json); is_object && eg_json_read_next_member(json);)
    if (!eg_json_key_equals(json, "contexts"))
      read_context_member(&reader, &period);
    else if (eg_json_enter_array(json))
      read_contexts(&reader);
  set_period(&reader, 0, period);
  g_autoptr(GError) failure = reader.error;
  if (!eg_json_finish(json, error))
    return false;
  if (!failure)
    return eg_sampler_tree_finish(context->builder, nodes, context->remarks, error);
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static bool probe_sampler_json(const char *prefix, gsize length) {
  return eg_json_prefix_has_member(prefix, length, (const char *[]){"contexts", "profile", NULL}) &&
         (memmem(prefix, length, "\"self_hit_count\"", 16) || memmem(prefix, length, "\"cpusampler\"", 12));
}

const EgFormat eg_truffle_json_format = {"truffle-json", probe_sampler_json, read_document};
