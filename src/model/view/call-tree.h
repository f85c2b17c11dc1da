#pragma once

#include "model/profile/weights.h"
#include "model/view/view-options.h"

/* The samples of a view as a prefix tree of frames, before any grouping into bars. Node 0 is the root and has
 * no frame, parents precede their children, and a node may have no samples. */

/* In a comparison, `self` and `total` are of the later side, and the sample counts are of both. */
typedef struct {
  guint32 parent;
  guint32 frame;
  guint32 self_samples;
  guint32 samples;
  guint64 self;
  guint64 total;
  guint64 self_before;
  guint64 total_before;
} EgCallNode;

typedef struct {
  EgCallNode *items;
  guint32 count;
  EgScale scale;
} EgCallTree;

/* Returns `call_node->total`, or for a row of a flat report, which has no callees, the inclusive count that
 * it states. */
static inline guint64 eg_call_node_get_inclusive_weight(const EgProfile *profile,
                                                        const EgCallNode *call_node) {
  return MAX(call_node->total, eg_profile_get_reported_inclusive_count(profile, call_node->frame));
}

void eg_call_tree_clear(EgCallTree *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgCallTree, eg_call_tree_clear)
