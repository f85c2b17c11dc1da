#include "loader/truffle/tiers.h"

#include "base/id-map.h"
#include "base/interner.h"

/* All compilations as one tree. The children of node `tier` are the functions compiled in that tier, and
 * those of node 0 the decisions without a tier or caller. A later compilation overrides an earlier one. */
typedef struct {
  EgInlineStatus status;
  guint32 compilation;
  bool is_decided;
} Decision;

typedef struct {
  EgInterner *names;
  EgIdMap children;
  GArray *nodes;
} Decisions;

static guint32 intern_name(const Decisions *self, const char *name) {
  return eg_interner_add(self->names, name, strlen(name));
}

static guint32 find_child(const Decisions *self, guint32 parent, guint32 name) {
  return parent == EG_INVALID_INDEX ? EG_INVALID_INDEX : eg_id_map_lookup(&self->children, parent, name);
}

static guint32 intern_child(Decisions *self, guint32 parent, const char *name) {
  guint32 node = eg_id_map_intern(&self->children, parent, intern_name(self, name), self->nodes->len);
  g_array_set_size(self->nodes, MAX(self->nodes->len, node + 1));
  return node;
}

/* Calls have no position, so conflicting decisions about one callee give EG_STATUS_UNKNOWN. */
static void record_decision(Decisions *self, guint32 node, const EgRemark *remark) {
  Decision *decision = &g_array_index(self->nodes, Decision, node);
  EgInlineStatus status = remark->kind == EG_REMARK_INLINED ? EG_STATUS_INLINED : EG_STATUS_CALLED;
  bool is_conflicting =
      decision->is_decided && decision->compilation == remark->compilation && decision->status != status;
  *decision = (Decision){is_conflicting ? EG_STATUS_UNKNOWN : status, remark->compilation, true};
}

static void add_remarks(Decisions *self, const EgRemarks *remarks) {
  g_autoptr(GArray) callers = g_array_new(false, false, sizeof(guint32)); /* the node at each depth, from 1 */
  for (guint32 i = 0; i < remarks->items->len; i++) {
    const EgRemark *remark = eg_remarks_get_item(remarks, i);
    if (remark->compiler != EG_COMPILER_TRUFFLE ||
        (remark->compilation && (remark->tier == 0 || remark->tier >= EG_N_TIERS)))
      continue;
    guint32 parent = remark->depth == 0   ? 0
                     : remark->depth == 1 ? intern_child(self, remark->tier, remark->caller)
                                          : g_array_index(callers, guint32, remark->depth - 2);
    /* The sampler omits built-in functions, so their callees appear directly under their caller. */
    bool is_skipped =
        g_str_has_prefix(remark->callee, "<builtin ") || g_str_has_prefix(remark->reason, "Removed");
    guint32 node = is_skipped ? parent : intern_child(self, parent, remark->callee);
    if (!is_skipped)
      record_decision(self, node, remark);
    if (remark->depth > 0)
      g_array_append_val(g_array_set_size(callers, remark->depth - 1), node);
  }
}

/* `decision_index` is the caller's node in `tier` on entry, and the callee's on return. The outermost
 * compilation that contains a call determines its status. */
static EgInlineStatus resolve_call_status(const Decisions *self, guint tier, guint32 name,
                                          guint32 *decision_index) {
  guint32 node = find_child(self, *decision_index, name);
  if (node == EG_INVALID_INDEX && (node = find_child(self, 0, name)) != EG_INVALID_INDEX) {
    *decision_index = node;
    return g_array_index(self->nodes, Decision, node).status;
  }
  EgInlineStatus status =
      node == EG_INVALID_INDEX ? EG_STATUS_CALLED : g_array_index(self->nodes, Decision, node).status;
  *decision_index = status == EG_STATUS_CALLED ? find_child(self, tier, name) : node;
  return status;
}

EgTierInfo *eg_find_tier_info(const EgProfile *profile, const GArray *nodes, const EgRemarks *remarks) {
  g_autoptr(EgInterner) names = eg_interner_new();
  g_autoptr(GArray) decision_nodes = g_array_set_size(g_array_new(false, true, sizeof(Decision)), EG_N_TIERS);
  Decisions decisions = {.names = names, .nodes = decision_nodes};
  eg_id_map_init(&decisions.children);
  add_remarks(&decisions, remarks);

  EgTierInfo *tier_info = decision_nodes->len > EG_N_TIERS ? g_new(EgTierInfo, nodes->len + 1) : NULL;
  g_autofree guint32 *decision_indices = g_new(guint32, (nodes->len + (gsize)1) * EG_N_TIERS);
  for (gsize i = 0; tier_info && i < nodes->len; i++) {
    const EgSamplerNode *sampler_node = &g_array_index(nodes, EgSamplerNode, i);
    guint32 name = intern_name(&decisions, profile->functions[sampler_node->function].name);
    tier_info[i] = (EgTierInfo){{EG_STATUS_CALLED}, 1};
    for (guint tier = 1; tier < EG_N_TIERS; tier++) {
      guint32 *decision_index = &decision_indices[i * EG_N_TIERS + tier];
      *decision_index = sampler_node->parent == EG_INVALID_INDEX
                            ? EG_INVALID_INDEX
                            : decision_indices[(gsize)sampler_node->parent * EG_N_TIERS + tier];
      tier_info[i].status[tier] = resolve_call_status(&decisions, tier, name, decision_index);
      tier_info[i].possible |= (EgTiers)(*decision_index != EG_INVALID_INDEX) << tier;
    }
  }
  eg_id_map_clear(&decisions.children);
  return tier_info;
}

EgInlineStatus eg_tier_info_get_status(const EgTierInfo *tier_info, EgTiers tiers) {
  guint status_bits = 0;
  for (guint tier = 0; tier < EG_N_TIERS; tier++)
    status_bits |= (tiers >> tier & 1) << tier_info->status[tier];
  return status_bits == 1U << EG_STATUS_CALLED    ? EG_STATUS_CALLED
         : status_bits == 1U << EG_STATUS_INLINED ? EG_STATUS_INLINED
                                                  : EG_STATUS_UNKNOWN;
}

/* Inlined code runs in its caller's tier. A real call can come from any tier that does not inline it. */
EgTiers eg_tier_info_get_caller_tiers(const EgTierInfo *tier_info, EgTiers tiers) {
  EgTiers inlining = 0;
  EgTiers calling = 0;
  for (guint tier = 0; tier < EG_N_TIERS; tier++) {
    inlining |= (EgTiers)(tier_info->status[tier] != EG_STATUS_CALLED) << tier;
    calling |= (EgTiers)(tier_info->status[tier] != EG_STATUS_INLINED) << tier;
  }
  return (tiers & inlining) | (tiers & calling ? calling : 0);
}
