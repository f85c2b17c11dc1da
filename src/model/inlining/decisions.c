#include "model/inlining/decisions.h"

bool eg_profile_has_only_decisions(const EgProfile *profile) {
  return profile->samples.count == 0 && profile->metadata.compiler == EG_COMPILER_TRUFFLE;
}

static int compare_calls(const EgRemark *first, const EgRemark *second) {
  int order = g_strcmp0(first->caller, second->caller);
  order = order ? order : strcmp(first->callee, second->callee);
  return order ? order : EG_COMPARE(first->tier, second->tier);
}

static int compare_decisions(gconstpointer a, gconstpointer b) {
  const EgRemark *first = *(const EgRemark *const *)a;
  const EgRemark *second = *(const EgRemark *const *)b;
  int order = compare_calls(first, second);
  order = order ? order : EG_COMPARE(second->compilation, first->compilation);
  return order ? order : strcmp(second->reason, first->reason);
}

GPtrArray *eg_list_decisions(const EgProfile *profile) {
  const EgRemarks *remarks = eg_profile_get_remarks(profile);
  bool lists_all = eg_profile_has_only_decisions(profile);
  GPtrArray *list = g_ptr_array_new();
  for (guint32 i = 0; remarks && i < remarks->items->len; i++)
    if (eg_remarks_get_item(remarks, i)->compiler == EG_COMPILER_TRUFFLE &&
        (lists_all || eg_profile_matches_remark(profile, i)))
      g_ptr_array_add(list, (gpointer)eg_remarks_get_item(remarks, i));
  if (lists_all)
    return list;

  g_ptr_array_sort(list, compare_decisions);
  int n_kept = 0;
  for (guint i = 0; i < list->len; i++) {
    const EgRemark *decision = list->pdata[i];
    const EgRemark *kept = n_kept ? list->pdata[n_kept - 1] : NULL;
    if (!kept || compare_calls(kept, decision) != 0 ||
        (kept->compilation == decision->compilation && kept->reason != decision->reason))
      list->pdata[n_kept++] = (gpointer)decision;
  }
  g_ptr_array_set_size(list, n_kept);
  return list;
}
