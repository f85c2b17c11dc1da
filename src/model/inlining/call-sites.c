#include "model/inlining/inlining-private.h"

/* A site is a position in a host. Template instances that pass the call on from there are one site. */
static guint32 intern_site(EgInlining *self, EgInterner *ids, guint32 index, guint32 concrete_function) {
  const EgProfile *profile = self->profile;
  const EgCallNode *call_node = &self->call_tree.items[index];
  const EgFrame *frame = &profile->frames[call_node->frame];
  const EgFrame *caller =
      call_node->parent ? &profile->frames[self->call_tree.items[call_node->parent].frame] : NULL;
  guint64 key[] = {(guint64)frame->function << 32 | concrete_function, frame->status,
                   caller ? (gsize)caller->file : 0,
                   !caller        ? 0
                   : caller->line ? (guint64)caller->line << 32 | caller->column
                                  : caller->function};
  guint32 id = eg_interner_add(ids, key, sizeof key);
  if (id == self->sites->len)
    g_array_append_vals(self->sites,
                        &(EgCallSite){.function = frame->function,
                                      .concrete_function = concrete_function,
                                      .status = frame->status,
                                      .call_node = index},
                        1);
  return id;
}

static int compare_sites(gconstpointer a, gconstpointer b) {
  const EgCallSite *first = a;
  const EgCallSite *second = b;
  int order = EG_COMPARE(first->function, second->function);
  order = order ? order : EG_COMPARE(second->weight, first->weight);
  return order ? order : EG_COMPARE(second->nested, first->nested);
}

static void complete_site(EgInlining *self, guint32 index, const EgCallNodeInfo *info) {
  EgCallSite *site = &g_array_index(self->sites, EgCallSite, index);
  const EgCallNode *call_node = &self->call_tree.items[site->call_node];
  site->frame = call_node->frame;
  site->caller = call_node->parent ? self->call_tree.items[call_node->parent].frame : EG_INVALID_INDEX;
  if (call_node->parent)
    site->call = eg_resolve_call(self->profile, site->caller, site->frame);
  site->call.is_startup = info->is_startup[site->call_node];
  site->call.flags |=
      site->nested > 0 && !(site->call.flags & EG_CALL_FLAG_SPLIT) ? EG_CALL_FLAG_RECURSIVE : 0;

  EgCallSiteSummary *summary = &self->summaries[site->function];
  if (summary->n_sites++ == 0)
    summary->first_site = index;
  summary->n_by_status[site->status]++;
  summary->is_inferred |= self->profile->frames[site->frame].inference != EG_INFERENCE_NONE;
  summary->total += site->weight;
  summary->inlined += site->status == EG_STATUS_INLINED ? site->weight : 0;
}

void eg_inlining_find_call_sites(EgInlining *self, const EgCallNodeInfo *info) {
  const EgCallTree *call_tree = &self->call_tree;
  self->sites = g_array_new(false, false, sizeof(EgCallSite));
  g_autoptr(EgInterner) ids = eg_interner_new();
  g_autofree guint32 *site_ids = g_new(guint32, call_tree->count);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    const EgFrame *frame = &self->profile->frames[call_node->frame];
    bool is_copy = !frame->is_reinlined_part || info->is_outermost[i];
    site_ids[i] = eg_call_node_get_inclusive_weight(self->profile, call_node) > 0 && is_copy &&
                          eg_function_is_code(eg_frame_get_function(self->profile, frame))
                      ? intern_site(self, ids, i, info->concrete_functions[call_node->parent])
                      : EG_INVALID_INDEX;
  }

  g_autofree guint8 *is_first_at_site = eg_find_outermost_call_nodes(call_tree, site_ids, self->sites->len);
  for (guint32 i = 1; i < call_tree->count; i++) {
    if (!is_first_at_site[i])
      continue;
    const EgCallNode *call_node = &call_tree->items[i];
    EgCallSite *site = &g_array_index(self->sites, EgCallSite, site_ids[i]);
    *(info->is_outermost[i] ? &site->weight : &site->nested) +=
        eg_call_node_get_inclusive_weight(self->profile, call_node);
    site->samples += info->is_outermost[i] ? call_node->samples : 0;
    if (call_node->total > call_tree->items[site->call_node].total)
      site->call_node = i;
  }

  g_array_sort(self->sites, compare_sites);
  self->summaries = g_new0(EgCallSiteSummary, self->profile->n_functions + 1);
  for (guint32 i = 0; i < self->sites->len; i++)
    complete_site(self, i, info);
  for (guint32 i = 1; i < call_tree->count; i++)
    if (eg_call_node_calls_split_part(self->profile, call_tree, i) &&
        info->is_outermost[call_tree->items[i].parent])
      self->summaries[self->profile->frames[call_tree->items[i].frame].function].inlined -=
          call_tree->items[i].total;
}

EgCall eg_call_site_get_call(const EgInlining *self, const EgCallSite *site) {
  return site->call.is_real && site->call.flags & EG_CALL_FLAG_TAIL
             ? eg_resolve_tail_call(self->profile, site->caller, site->frame)
             : site->call;
}

EgReason eg_call_site_find_reason(const EgInlining *self, const EgCallSite *site) {
  bool is_inlined = site->status == EG_STATUS_INLINED;
  if (!is_inlined && !site->call.is_real)
    return (EgReason){0};
  EgCall call = eg_call_site_get_call(self, site);
  return eg_find_reason(self->profile, &self->call_tree, self->call_tree.items[site->call_node].parent, &call,
                        is_inlined);
}
