#include "model/analysis/caller-callee.h"

#include "base/id-map.h"
#include "model/inlining/call-index.h"
#include "model/view/outermost.h"

static int compare_by_weight_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgCallEdge *)b)->weight, ((const EgCallEdge *)a)->weight);
}

GArray *eg_find_call_edges(const EgProfile *profile, const EgCallTree *calls, guint32 function,
                           bool finds_callers, bool by_line) {
  GArray *rows = g_array_new(false, false, sizeof(EgCallEdge));
  g_auto(EgIdMap) row_ids;
  eg_id_map_init(&row_ids);
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, calls->count);
  for (guint32 i = 0; i < calls->count; i++) {
    const EgCallNode *call_node = &calls->items[i];
    nodes[i] = (EgKeyedNode){call_node->parent, EG_INVALID_INDEX};
    if (i == 0 || call_node->parent == 0 || call_node->samples == 0)
      continue;
    guint32 call_frame = calls->items[call_node->parent].frame;
    guint32 caller = profile->frames[call_frame].function;
    guint32 callee = profile->frames[call_node->frame].function;
    if ((finds_callers ? callee : caller) != function)
      continue;
    EgCallEdge row = {.function = finds_callers ? caller : callee, .call_frame = call_frame};
    guint32 line = by_line ? profile->frame_ranks[call_frame].source_line : 0;
    nodes[i].key = eg_id_map_intern(&row_ids, row.function, line, rows->len);
    if (nodes[i].key == rows->len)
      g_array_append_val(rows, row);
  }

  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, calls->count, rows->len);
  for (guint32 i = 1; i < calls->count; i++) {
    if (!is_outermost[i])
      continue;
    const EgCallNode *call_node = &calls->items[i];
    EgCallEdge *row = &g_array_index(rows, EgCallEdge, nodes[i].key);
    row->weight += call_node->total;
    row->weight_before += call_node->total_before;
    row->inlined += profile->frames[call_node->frame].status == EG_STATUS_INLINED ? call_node->total : 0;
    row->has_tail_call |=
        (eg_resolve_call(profile, calls->items[call_node->parent].frame, call_node->frame).flags &
         EG_CALL_FLAG_TAIL) != 0;
    row->is_status_known |= profile->frames[call_node->frame].status != EG_STATUS_UNKNOWN;
  }
  g_array_sort(rows, compare_by_weight_descending);
  return rows;
}
