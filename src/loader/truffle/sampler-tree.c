#include "loader/truffle/sampler-tree.h"

#include "base/error.h"
#include "base/id-map.h"
#include "base/limits.h"
#include "loader/truffle/tiers.h"

#include <glib/gi18n.h>
#include <stdckdint.h>

bool eg_sampler_tree_append_node(GArray *nodes, const EgSamplerNode *sampler_node, GError **error) {
  if (nodes->len == EG_MAX_STACK_NODES)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The call tree has more than the limit of %u rows."),
                        EG_MAX_STACK_NODES);
  g_array_append_vals(nodes, sampler_node, 1);
  return true;
}

guint32 eg_sampler_tree_intern_function(EgBuilder *builder, const char *name, const char *file,
                                        guint32 line) {
  return eg_builder_intern_function(builder, &(EgFunction){name && *name ? name : "[unnamed]", file, line},
                                    file, line);
}

guint32 eg_sampler_tree_intern_thread(EgBuilder *builder, const char *name) {
  return eg_builder_add_thread(builder, 0, (gint32)eg_builder_peek_profile(builder)->n_threads + 1,
                               name ? name : "");
}

/* A node, and the tiers that it may have been running in. */
typedef struct {
  guint32 node;
  EgTiers tiers;
} State;

typedef struct {
  EgBuilder *builder;
  const EgSamplerNode *nodes;
  EgTierInfo *tier_info; /* for each node; NULL without decisions */
  EgIdMap stacks;        /* by state */
  EgIdMap locations;     /* by function and status */
  GArray *pending_states;
  guint32 marker_location;
} Converter;

/* The sampler knows where a function is defined, but not which of its lines was running. */
static guint32 intern_location(Converter *self, State state) {
  guint32 function = self->nodes[state.node].function;
  EgInlineStatus status = self->tier_info ? eg_tier_info_get_status(&self->tier_info[state.node], state.tiers)
                                          : EG_STATUS_UNKNOWN;
  guint32 new_location = eg_builder_peek_profile(self->builder)->n_locations;
  guint32 location = eg_id_map_intern(&self->locations, function, status, new_location);
  if (location != new_location)
    return location;
  EgFrame frame = {
      .function = function, .module = EG_INVALID_INDEX, .diagnostic = EG_INVALID_INDEX, .status = status};
  if (self->tier_info)
    frame.inference = EG_INFERENCE_TRUFFLE_TIER;
  eg_builder_set_frames(self->builder, eg_builder_add_location(self->builder), &frame, 1);
  return location;
}

static guint32 intern_stack(Converter *self, State state) {
  guint32 stack = 0;
  g_array_set_size(self->pending_states, 0);
  while (state.node != EG_INVALID_INDEX) {
    guint32 cached_stack = eg_id_map_lookup(&self->stacks, state.node, state.tiers);
    if (cached_stack != EG_INVALID_INDEX) {
      stack = cached_stack;
      break;
    }
    g_array_append_val(self->pending_states, state);
    guint32 parent = self->nodes[state.node].parent;
    state = (State){parent, self->tier_info && parent != EG_INVALID_INDEX
                                ? eg_tier_info_get_caller_tiers(&self->tier_info[state.node], state.tiers) &
                                      self->tier_info[parent].possible
                                : EG_ALL_TIERS};
  }
  for (guint i = self->pending_states->len; i-- > 0;) {
    state = g_array_index(self->pending_states, State, i);
    stack = eg_builder_extend_stack(self->builder, stack, intern_location(self, state));
    eg_id_map_intern(&self->stacks, state.node, state.tiers, stack);
  }
  return stack;
}

/* Samples that are not `is_listed` belong to callees below the print threshold, or in a truncated part of the
 * file. */
static void add_samples(Converter *self, State state, guint32 count, bool is_listed) {
  const EgSamplerNode *sampler_node = &self->nodes[state.node];
  if (count == 0)
    return;
  guint32 stack = intern_stack(self, state);
  if (!is_listed && self->marker_location == EG_INVALID_INDEX)
    self->marker_location =
        eg_builder_add_label(self->builder, "[not listed]", EG_CODE_MARKER, EG_INVALID_INDEX);
  EgSample sample = {
      .stack = is_listed ? stack : eg_builder_extend_stack(self->builder, stack, self->marker_location),
      .thread = sampler_node->thread,
      .repeats = count - 1};
  if (ckd_mul(&sample.weight, count, sampler_node->period * 1000000ULL))
    sample.weight = G_MAXUINT64;
  eg_builder_add_sample(self->builder, &sample);
  eg_builder_add_recorded_count(self->builder, count);
}

static void add_node(Converter *self, guint32 node, guint64 callee_samples) {
  const EgSamplerNode *sampler_node = &self->nodes[node];
  guint32 remaining_count = sampler_node->self;
  for (guint tier = 0; self->tier_info && tier < EG_N_TIERS; tier++) {
    guint32 count = MIN(sampler_node->self_by_tier[tier], remaining_count);
    add_samples(self, (State){node, 1U << tier}, count, true);
    remaining_count -= count;
  }
  State unknown_tier_state = {node, self->tier_info ? self->tier_info[node].possible : EG_ALL_TIERS};
  add_samples(self, unknown_tier_state, remaining_count, true);
  if (sampler_node->total > sampler_node->self + callee_samples)
    add_samples(self, unknown_tier_state,
                (guint32)(sampler_node->total - sampler_node->self - callee_samples), false);
}

bool eg_sampler_tree_finish(EgBuilder *builder, const GArray *nodes, const EgRemarks *remarks,
                            GError **error) {
  const EgSamplerNode *items = (const EgSamplerNode *)nodes->data;
  g_autofree guint64 *callee_samples = g_new0(guint64, nodes->len + 1);
  g_autofree guint32 *depths = g_new0(guint32, nodes->len + 1);
  for (guint i = 0; i < nodes->len; i++) {
    if (items[i].parent == EG_INVALID_INDEX)
      continue;
    callee_samples[items[i].parent] += items[i].total;
    if ((depths[i] = depths[items[i].parent] + 1) == EG_MAX_DEPTH)
      return eg_set_error(error, EG_ERROR_LIMIT, _("The call tree is deeper than the limit of %u frames."),
                          EG_MAX_DEPTH);
  }
  eg_builder_add_event(builder, "time", EG_UNIT_NANOSECONDS);
  g_autofree EgTierInfo *tier_info =
      remarks ? eg_find_tier_info(eg_builder_peek_profile(builder), nodes, remarks) : NULL;
  g_autoptr(GArray) pending_states = g_array_new(false, false, sizeof(State));
  Converter converter = {builder, items, tier_info, .pending_states = pending_states,
                         .marker_location = EG_INVALID_INDEX};
  eg_id_map_init(&converter.stacks);
  eg_id_map_init(&converter.locations);
  for (guint i = 0; i < nodes->len; i++)
    add_node(&converter, i, callee_samples[i]);
  eg_id_map_clear(&converter.stacks);
  eg_id_map_clear(&converter.locations);
  return eg_builder_peek_profile(builder)->samples.count > 0 ||
         eg_set_error(error, EG_ERROR_UNRECOGNIZED,
                      _("The sampler recorded no samples. Let the program run for longer."));
}
