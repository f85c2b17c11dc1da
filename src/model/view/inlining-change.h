#pragma once

#include "model/view/call-tree.h"

/* How inlining differs between the two builds of a comparison. */

typedef enum {
  EG_INLINING_SAME = 0,
  EG_NOW_CALLED = 1 << 0,
  EG_NOW_INLINED = 1 << 1,
  EG_INLINING_CHANGE_PARTIAL = 1 << 2, /* with either flag above: only some of the copies changed */
} EgInliningChange;

/* The weight of some copies of one function, by side and inline status. Initialize it with zeros. */
typedef struct {
  guint64 weights[2][EG_N_STATUSES];
  const EgModule *modules[2]; /* of the last copy on each side, or NULL */
} EgStatusTally;

/* Adds the total weights of `call_node` to `self`. */
void eg_status_tally_add(EgStatusTally *self, const EgProfile *profile, const EgCallNode *call_node);

/* Returns the inlined fraction of the weights `by_status`, or a negative number if no status is known. */
double eg_compute_inlined_fraction(const guint64 by_status[EG_N_STATUSES]);

/* Returns a change only if the inlined fraction differs by at least 0.5, since less may be sampling noise,
 * and only if the two sides are different builds. */
EgInliningChange eg_status_tally_get_change(const EgStatusTally *self);

/* Returns whether the copies of the two sides must share one node, whatever their status, to be compared. */
bool eg_status_tally_needs_merge(const EgStatusTally *self);

/* Returns an EgInliningChange for each function: over all its copies, or else within any one caller. The
 * caller frees the array with g_free(). */
guint8 *eg_find_inlining_changes(const EgProfile *profile, const EgCallTree *call_tree);
