/* The view is built again on an overlay of the profile, in which the function has a separate frame for each
 * occurrence in each location. */

#include "model/analysis/node-locations.h"

#include "model/profile/builder-import.h"
#include "model/view/call-tree-pipeline.h"
#include "model/view/outermost.h"

/* Appends an EgNodeLocation to `locations` for each occurrence of `function`. In the result, frame
 * `profile->n_frames + i` represents `locations[i]`. */
static EgProfile *create_overlay(EgProfile *profile, guint32 function, GArray *locations) {
  g_autoptr(GArray) entries = g_array_new(false, false, sizeof(guint32));
  for (guint32 i = 0; i < profile->n_locations; i++) {
    for (guint32 depth = 0; depth < profile->locations[i].n_frames; depth++) {
      guint32 entry = profile->locations[i].first + depth;
      if (profile->frames[profile->location_frames[entry]].function != function)
        continue;
      g_array_append_vals(locations, &(EgNodeLocation){i, depth}, 1);
      g_array_append_val(entries, entry);
    }
  }
  return eg_profile_new_overlay(profile, (guint32 *)entries->data, entries->len);
}

static void weigh_node(const EgFlameGraph *graph, EgProfile *overlay, guint32 node_index,
                       EgNodeLocation *locations) {
  g_autoptr(EgFlameGraph) overlay_graph = eg_flame_graph_new(overlay, &graph->options);
  const EgNode *node = &overlay_graph->nodes[node_index];
  for (guint32 i = 0; i < node->n_call_nodes; i++) {
    const EgCallNode *call_node =
        &overlay_graph->call_tree.items[overlay_graph->grouped_call_nodes[node->first_call_node + i]];
    locations[call_node->frame - graph->profile->n_frames].weight += call_node->total;
  }
}

static void weigh_all_copies(const EgFlameGraph *graph, const EgProfile *overlay, EgNodeLocation *locations) {
  guint32 first = graph->profile->n_frames;
  g_auto(EgCallTree) calls = eg_build_call_tree(overlay, &graph->options);
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, calls.count);
  for (guint32 i = 0; i < calls.count; i++) {
    const EgCallNode *call_node = &calls.items[i];
    nodes[i] = (EgKeyedNode){call_node->parent, i > 0 && call_node->frame >= first
                                                    ? locations[call_node->frame - first].location
                                                    : EG_INVALID_INDEX};
  }
  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, calls.count, overlay->n_locations);
  for (guint32 i = 1; i < calls.count; i++)
    if (is_outermost[i])
      locations[calls.items[i].frame - first].weight += calls.items[i].total;
}

GArray *eg_node_get_locations(const EgFlameGraph *graph, guint32 function, guint32 node_index) {
  GArray *array = g_array_new(false, false, sizeof(EgNodeLocation));
  g_autoptr(EgProfile) overlay = create_overlay(graph->profile, function, array);
  EgNodeLocation *locations = (EgNodeLocation *)array->data;
  if (node_index == EG_INVALID_INDEX)
    weigh_all_copies(graph, overlay, locations);
  else
    weigh_node(graph, overlay, node_index, locations);

  guint n_kept = 0;
  for (guint i = 0; i < array->len; i++)
    if (locations[i].weight > 0)
      locations[n_kept++] = locations[i];
  return g_array_set_size(array, n_kept);
}
