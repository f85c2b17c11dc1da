#include "model/inlining/inlining-nodes.h"

typedef struct {
  guint32 frame;
  guint32 caller; /* these may be EG_INVALID_INDEX */
  guint32 origin;
  guint32 concrete_function;
} SiteKey;

/* The parts of a SiteKey that a call node confirms. A greater sum is a better match. */
enum { MATCHES_STATUS = 1, MATCHES_POSITION = 2, MATCHES_ORIGIN = 4, MATCHES_CONCRETE_FUNCTION = 8 };

/* Returns the key that the call node at `index` shows, as far as the view has its callers. Its `origin` is
 * `origin` if that frame is among the inlined callers. */
static SiteKey get_call_node_key(const EgFlameGraph *graph, guint32 index, guint32 origin) {
  const EgCallNode *call_nodes = graph->call_tree.items;
  SiteKey key = {call_nodes[index].frame, EG_INVALID_INDEX, EG_INVALID_INDEX, EG_INVALID_INDEX};
  index = graph->options.is_inverted ? 0 : call_nodes[index].parent;
  key.caller = call_nodes[index].frame;
  for (guint depth = 0; index != 0 && depth < EG_MAX_CALLERS; depth++, index = call_nodes[index].parent) {
    const EgFrame *frame = &graph->profile->frames[call_nodes[index].frame];
    if (call_nodes[index].frame == origin)
      key.origin = origin;
    if (frame->status != EG_STATUS_INLINED) {
      key.concrete_function = frame->function;
      break;
    }
  }
  return key;
}

/* The parts of a SiteKey other than its origin, as values that can be compared and hashed. */
typedef struct {
  guint64 parts, status, file, position, concrete_function;
} Signature;

/* Returns false if `key` lacks one of `parts`. */
static bool make_signature(const EgProfile *profile, const SiteKey *key, guint parts, Signature *signature) {
  *signature = (Signature){parts, profile->frames[key->frame].status};
  if (parts & MATCHES_POSITION) {
    if (key->caller == EG_INVALID_INDEX)
      return false;
    const EgFrame *caller = &profile->frames[key->caller];
    signature->file = (gsize)caller->file;
    signature->position = caller->line ? (guint64)caller->line << 32 | caller->column : caller->function;
  }
  if (parts & MATCHES_CONCRETE_FUNCTION)
    signature->concrete_function = key->concrete_function;
  return signature->concrete_function != EG_INVALID_INDEX;
}

static bool have_same_parts(const EgProfile *profile, const SiteKey *first, const SiteKey *second,
                            guint parts) {
  Signature signatures[2];
  return make_signature(profile, first, parts, &signatures[0]) &&
         make_signature(profile, second, parts, &signatures[1]) &&
         memcmp(&signatures[0], &signatures[1], sizeof *signatures) == 0;
}

/* Returns the sum of the parts of `site_key` that the call node at `index` confirms, or 0 if the status
 * differs. */
static guint score_call_node(const EgFlameGraph *graph, guint32 index, const SiteKey *site_key) {
  SiteKey key = get_call_node_key(graph, index, site_key->origin);
  if (!have_same_parts(graph->profile, &key, site_key, MATCHES_STATUS))
    return 0;
  return MATCHES_STATUS | (key.origin != EG_INVALID_INDEX ? MATCHES_ORIGIN : 0) |
         (have_same_parts(graph->profile, &key, site_key, MATCHES_POSITION) ? MATCHES_POSITION : 0) |
         (have_same_parts(graph->profile, &key, site_key, MATCHES_CONCRETE_FUNCTION)
              ? MATCHES_CONCRETE_FUNCTION
              : 0);
}

typedef struct {
  guint quality;
  guint64 weight; /* of the call nodes with that quality */
} Score;

static bool is_better(Score score, Score other) {
  return score.quality != other.quality ? score.quality > other.quality : score.weight > other.weight;
}

static Score score_node(const EgFlameGraph *graph, guint32 node, const SiteKey *site_key) {
  Score score = {0};
  for (guint32 i = 0; i < graph->nodes[node].n_call_nodes; i++) {
    guint32 call_node_index = graph->grouped_call_nodes[graph->nodes[node].first_call_node + i];
    guint quality = score_call_node(graph, call_node_index, site_key);
    if (quality > score.quality)
      score = (Score){quality, 0};
    score.weight += quality == score.quality ? graph->call_tree.items[call_node_index].total : 0;
  }
  return score;
}

static guint32 find_best_node(const EgFlameGraph *graph, const SiteKey *site_key) {
  const EgFrame *frames = graph->profile->frames;
  guint32 best = EG_INVALID_INDEX;
  Score best_score = {0};
  for (guint32 node = 1; site_key->frame != EG_INVALID_INDEX && node < graph->n_nodes; node++) {
    if (frames[graph->nodes[node].frame].function != frames[site_key->frame].function)
      continue;
    Score score = score_node(graph, node, site_key);
    if (score.quality > 0 && is_better(score, best_score)) {
      best = node;
      best_score = score;
    }
  }
  if (best == EG_INVALID_INDEX && site_key->caller != EG_INVALID_INDEX)
    best =
        eg_flame_graph_find_function(graph, frames[site_key->caller].function, frames[site_key->caller].line);
  return best == EG_INVALID_INDEX && site_key->concrete_function != EG_INVALID_INDEX
             ? eg_flame_graph_find_function(graph, site_key->concrete_function, 0)
             : best;
}

static SiteKey make_key(const EgCallSite *site) {
  return (SiteKey){site->frame, site->caller, EG_INVALID_INDEX, site->concrete_function};
}

guint32 eg_find_node_for_call_site(const EgFlameGraph *graph, const EgCallSite *site) {
  SiteKey site_key = make_key(site);
  return find_best_node(graph, &site_key);
}

guint32 eg_find_node_for_hot_call(const EgFlameGraph *graph, const EgHotCall *call) {
  return find_best_node(graph, &(SiteKey){call->callee, call->caller, call->origin, call->concrete_function});
}

/* Returns the site whose `parts` match the greatest weight of `node`, or NULL if none matches. */
static const EgCallSite *find_site_by_parts(const EgInlining *inlining, const EgFlameGraph *graph,
                                            guint32 node, guint parts) {
  g_autoptr(EgInterner) signatures = eg_interner_new();
  guint32 call_node_count = graph->nodes[node].n_call_nodes;
  g_autofree guint64 *weights = g_new0(guint64, call_node_count); /* by signature */
  Signature signature;
  for (guint32 i = 0; i < call_node_count; i++) {
    guint32 index = graph->grouped_call_nodes[graph->nodes[node].first_call_node + i];
    SiteKey key = get_call_node_key(graph, index, EG_INVALID_INDEX);
    if (make_signature(graph->profile, &key, parts, &signature))
      weights[eg_interner_add(signatures, &signature, sizeof signature)] +=
          graph->call_tree.items[index].total;
  }

  guint32 signature_count = eg_interner_get_count(signatures);
  guint32 function = eg_flame_graph_get_frame(graph, node)->function;
  const EgCallSite *best = NULL;
  guint64 best_weight = 0;
  for (guint32 i = 0; i < inlining->summaries[function].n_sites; i++) {
    const EgCallSite *site = eg_inlining_get_call_site(inlining, function, i);
    SiteKey key = make_key(site);
    guint32 id = make_signature(graph->profile, &key, parts, &signature)
                     ? eg_interner_add(signatures, &signature, sizeof signature)
                     : EG_INVALID_INDEX;
    if (id < signature_count && (!best || weights[id] > best_weight)) {
      best = site;
      best_weight = weights[id];
    }
  }
  return best;
}

const EgCallSite *eg_find_call_site_for_node(const EgInlining *inlining, const EgFlameGraph *graph,
                                             guint32 node) {
  static const guint parts_by_preference[] = {MATCHES_CONCRETE_FUNCTION | MATCHES_POSITION,
                                              MATCHES_CONCRETE_FUNCTION, MATCHES_POSITION, MATCHES_STATUS};
  const EgCallSite *site = NULL;
  for (gsize i = 0; node != 0 && !site && i < G_N_ELEMENTS(parts_by_preference); i++)
    site = find_site_by_parts(inlining, graph, node, parts_by_preference[i]);
  return site;
}
