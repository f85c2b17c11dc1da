#include "loader/v8/nodes.h"

#include "base/id-map.h"
#include "base/limits.h"

struct EgV8Tree {
  EgBuilder *builder;
  GArray *nodes;
  GArray *lines;
  EgIdMap indices; /* by id */
  EgIdMap parents; /* by the child's id */
};

EgV8Tree *eg_v8_tree_new(EgBuilder *builder) {
  EgV8Tree *self = g_new(EgV8Tree, 1);
  self->builder = builder;
  self->nodes = g_array_new(false, false, sizeof(EgV8Node));
  self->lines = g_array_new(false, false, sizeof(EgV8Line));
  eg_id_map_init(&self->indices);
  eg_id_map_init(&self->parents);
  return self;
}

void eg_v8_tree_free(EgV8Tree *self) {
  g_array_unref(self->nodes);
  g_array_unref(self->lines);
  eg_id_map_clear(&self->indices);
  eg_id_map_clear(&self->parents);
  g_free(self);
}

static EgV8Node *get_node(const EgV8Tree *self, guint32 index) {
  return &g_array_index(self->nodes, EgV8Node, index);
}

static void read_lines(EgV8Tree *self, EgJson *json, EgV8Node *node) {
  node->first_line = self->lines->len;
  for (EgV8Line line = {0}; eg_json_read_next_item(json);) {
    if (!eg_json_enter_object(json))
      continue;
    while (eg_json_read_next_member(json))
      if (eg_json_key_equals(json, "line"))
        line.line = eg_json_read_index(json, 0);
      else if (eg_json_key_equals(json, "ticks"))
        line.cumulative_ticks += eg_json_read_index(json, 0);
    g_array_append_val(self->lines, line);
  }
  node->n_lines = self->lines->len - node->first_line;
}

/* `line_base` is 0 in a `callFrame`, and 1 in the older format, where these are members of the node. */
static void read_frame_member(EgV8Tree *self, EgJson *json, EgV8Node *node, guint32 line_base) {
  if (eg_json_key_equals(json, "functionName")) {
    node->name = eg_builder_intern_string(self->builder, eg_json_read_string(json));
  } else if (eg_json_key_equals(json, "url")) {
    node->url = eg_builder_intern_string(self->builder, eg_json_read_string(json));
  } else if (eg_json_key_equals(json, "lineNumber")) {
    guint32 line = eg_json_read_index(json, EG_INVALID_INDEX);
    node->line = line == EG_INVALID_INDEX ? 0 : line + 1 - line_base;
  } else if (eg_json_key_equals(json, "columnNumber")) {
    node->column = eg_json_read_index(json, 0);
  }
}

static void read_member(EgV8Tree *self, EgJson *json, guint32 index) {
  EgV8Node *node = get_node(self, index);
  if (eg_json_key_equals(json, "id"))
    eg_id_map_intern(&self->indices, 0, (guint64)(node->id = eg_json_read_integer(json, -1)), index);
  else if (eg_json_key_equals(json, "parent"))
    node->parent_id = eg_json_read_integer(json, -1);
  else if (eg_json_key_equals(json, "hitCount"))
    node->hits = eg_json_read_number(json, 0);
  else if (eg_json_key_equals(json, "selfSize"))
    node->bytes = eg_json_read_number(json, 0);
  else if (eg_json_key_equals(json, "positionTicks") && eg_json_enter_array(json))
    read_lines(self, json, node);
  else if (eg_json_key_equals(json, "callFrame") && eg_json_enter_object(json))
    while (eg_json_read_next_member(json))
      read_frame_member(self, json, node, 0);
  else
    read_frame_member(self, json, node, 1);
}

static guint32 add_node(EgV8Tree *self, guint32 parent) {
  g_array_append_vals(self->nodes, &(EgV8Node){.id = -1, .parent_id = -1, .parent = parent}, 1);
  return self->nodes->len - 1;
}

bool eg_v8_tree_read_node(EgV8Tree *self, EgJson *json, GError **error) {
  bool is_in_children_array = false;
  for (guint32 index = add_node(self, EG_INVALID_INDEX); index != EG_INVALID_INDEX;) {
    if (!eg_check_stack_node_limit(self->nodes->len + self->parents.count + self->lines->len, error))
      return false;
    if (is_in_children_array) {
      if (!eg_json_read_next_item(json)) {
        is_in_children_array = false;
      } else if (eg_json_peek(json) == EG_JSON_NUMBER) {
        eg_id_map_intern(&self->parents, 0, (guint64)eg_json_read_integer(json, -1), index);
      } else if (eg_json_enter_object(json)) {
        index = add_node(self, index);
        is_in_children_array = false;
      }
    } else if (!eg_json_read_next_member(json)) {
      index = get_node(self, index)->parent;
      is_in_children_array = true;
    } else if (eg_json_key_equals(json, "children")) {
      is_in_children_array = eg_json_enter_array(json);
    } else {
      read_member(self, json, index);
    }
  }
  return true;
}

const EgV8Node *eg_v8_tree_link_nodes(EgV8Tree *self, guint32 *n_nodes) {
  for (guint32 i = 0; i < self->nodes->len; i++) {
    EgV8Node *node = get_node(self, i);
    if (node->parent == EG_INVALID_INDEX)
      node->parent = node->parent_id >= 0 ? eg_v8_tree_find_node(self, node->parent_id)
                                          : eg_id_map_lookup(&self->parents, 0, (guint64)node->id);
  }
  *n_nodes = self->nodes->len;
  return (const EgV8Node *)self->nodes->data;
}

guint32 eg_v8_tree_find_node(const EgV8Tree *self, gint64 id) {
  return eg_id_map_lookup(&self->indices, 0, (guint64)id);
}

guint32 eg_v8_tree_find_line(const EgV8Tree *self, const EgV8Node *node, double fraction) {
  if (node->n_lines == 0)
    return 0;
  const EgV8Line *lines = &g_array_index(self->lines, EgV8Line, node->first_line);
  guint64 tick = (guint64)(fraction * (double)lines[node->n_lines - 1].cumulative_ticks);
  gsize n_before = EG_UPPER_BOUND(lines, node->n_lines, cumulative_ticks, tick);
  return n_before < node->n_lines ? lines[n_before].line : 0;
}
