#include "model/view/inlining-change.h"

#include "base/id-map.h"

#include <math.h>

constexpr double MIN_FRACTION_CHANGE = 0.5;

void eg_status_tally_add(EgStatusTally *self, const EgProfile *profile, const EgCallNode *call_node) {
  const EgFrame *frame = &profile->frames[call_node->frame];
  const guint64 totals[] = {[EG_EVENT_BEFORE] = call_node->total_before, [EG_EVENT_AFTER] = call_node->total};
  for (guint side = 0; side < 2; side++) {
    self->weights[side][frame->status] += totals[side];
    if (totals[side] && frame->module != EG_INVALID_INDEX)
      self->modules[side] = &profile->modules[frame->module];
  }
}

double eg_compute_inlined_fraction(const guint64 by_status[EG_N_STATUSES]) {
  guint64 known = by_status[EG_STATUS_CALLED] + by_status[EG_STATUS_INLINED];
  return known ? eg_compute_fraction(by_status[EG_STATUS_INLINED], known + by_status[EG_STATUS_UNKNOWN]) : -1;
}

EgInliningChange eg_status_tally_get_change(const EgStatusTally *self) {
  double before = eg_compute_inlined_fraction(self->weights[EG_EVENT_BEFORE]);
  double after = eg_compute_inlined_fraction(self->weights[EG_EVENT_AFTER]);
  if (before < 0 || after < 0 || fabs(after - before) < MIN_FRACTION_CHANGE ||
      (self->modules[0] && self->modules[1] && eg_module_is_same_build(self->modules[0], self->modules[1])))
    return EG_INLINING_SAME;
  return (after > before ? EG_NOW_INLINED : EG_NOW_CALLED) |
         (fabs(after - before) < 1 ? EG_INLINING_CHANGE_PARTIAL : 0);
}

bool eg_status_tally_needs_merge(const EgStatusTally *self) {
  for (guint side = 0; side < 2; side++)
    if (self->weights[side][EG_STATUS_UNKNOWN] && eg_compute_inlined_fraction(self->weights[side]) < 0)
      return true;
  return eg_status_tally_get_change(self) != EG_INLINING_SAME;
}

typedef struct {
  guint32 callee;
  EgStatusTally tally;
} CallSiteTally;

guint8 *eg_find_inlining_changes(const EgProfile *profile, const EgCallTree *call_tree) {
  g_autofree EgStatusTally *function_tallies = g_new0(EgStatusTally, profile->n_functions + 1);
  g_autoptr(GArray) sites = g_array_new(false, false, sizeof(CallSiteTally));
  g_auto(EgIdMap) indices;
  eg_id_map_init(&indices);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    guint32 callee = profile->frames[call_node->frame].function;
    guint32 caller = call_node->parent ? profile->frames[call_tree->items[call_node->parent].frame].function
                                       : EG_INVALID_INDEX;
    guint32 site = eg_id_map_intern(&indices, caller, callee, sites->len);
    if (site == sites->len)
      g_array_append_vals(sites, &(CallSiteTally){callee}, 1);
    eg_status_tally_add(&g_array_index(sites, CallSiteTally, site).tally, profile, call_node);
    eg_status_tally_add(&function_tallies[callee], profile, call_node);
  }

  guint8 *changes = g_new(guint8, profile->n_functions + 1);
  for (guint32 i = 0; i < profile->n_functions; i++) {
    /* A share also moves when work goes from one caller to another, which is no change of inlining. */
    EgInliningChange overall = eg_status_tally_get_change(&function_tallies[i]);
    changes[i] = overall & EG_INLINING_CHANGE_PARTIAL ? EG_INLINING_SAME : overall;
  }
  for (guint i = 0; i < sites->len; i++) {
    const CallSiteTally *site = &g_array_index(sites, CallSiteTally, i);
    EgInliningChange change = eg_status_tally_get_change(&site->tally);
    if (change && (!changes[site->callee] || changes[site->callee] & EG_INLINING_CHANGE_PARTIAL))
      changes[site->callee] |= change | EG_INLINING_CHANGE_PARTIAL;
  }
  return changes;
}
