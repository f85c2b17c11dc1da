#include "model/diff/tail-calls.h"

#include "base/id-map.h"
#include "model/diff/shared-modules.h"
#include "model/inlining/call-index.h"
#include "model/profile/library-code.h"
#include "model/profile/names.h"
#include "model/view/call-tree-pipeline.h"

constexpr guint MAX_RESTORED_FRAMES = 32;

/* What may lie between a caller and the function that follows it on a stack. */
typedef struct {
  bool is_jump; /* or else the caller has no debug information, and library code may be inlined in it */
  const char *tail_callers; /* if a call through a pointer may have led to one of these; or NULL */
  guint32 pair;             /* the first gap between the same two functions */
  bool is_shared;           /* in that one: the other build has no frames between them either */
  guint32
      functions[MAX_RESTORED_FRAMES]; /* what all of the other build's call nodes between them start with */
  guint32 count;
  guint32 inlined;  /* a bit for each of them that the other build inlines, the first the lowest */
  guint32 location; /* or EG_INVALID_INDEX */
} MissingFrames;

typedef struct {
  EgInterner *ids;
  EgIdMap ends;                 /* (caller, function reached) -> `pair` */
  const bool *is_shared_module; /* by module index: the other side has the same build */
  GArray *candidates;
} Restorer;

/* A symbol and debug information spell a template's arguments differently, so only its own name is used.
 * Rust's `__rust_alloc` is a shim without debug information for `__rdl_alloc`. */
static char *normalize_name(const char *name) {
  g_autofree char *own = eg_name_shorten(name, EG_NAME_BARE);
  if (g_str_has_prefix(own, "__rdl_"))
    return g_strconcat("__rust_", own + strlen("__rdl_"), NULL);
  return g_strdup(g_str_has_prefix(own, "{lambda") ? "" : own);
}

/* `called` is NULL for a gap whose first function is not known. */
static guint32 intern_candidate(Restorer *self, guint32 caller, const char *called, guint32 reached) {
  g_autofree char *name = called ? normalize_name(called) : g_strdup("*");
  g_autofree char *key = g_strdup_printf("%u %u %s", caller, reached, name);
  guint32 id = eg_interner_add(self->ids, key, strlen(key));
  if (id == self->candidates->len)
    g_array_append_vals(self->candidates, &(MissingFrames){.location = EG_INVALID_INDEX}, 1);
  return id;
}

static bool is_in_shared_module(const Restorer *self, const EgFrame *frame) {
  return frame->module != EG_INVALID_INDEX && self->is_shared_module[frame->module];
}

/* Returns EG_INVALID_INDEX if nothing can be missing between the two frames, or if both builds miss the same.
 */
static guint32 add_candidate(Restorer *self, const EgMatchedProfile *side, guint32 caller, guint32 callee) {
  const EgProfile *profile = side->profile;
  const EgFrame *from = &profile->frames[caller];
  EgCall call = eg_resolve_call(profile, caller, callee);
  const char *called = call.is_real && call.flags & EG_CALL_FLAG_TAIL ? call.callee : NULL;
  const char *tail_callers = call.is_real && call.flags & EG_CALL_FLAG_INDIRECT
                                 ? eg_find_tail_callers(profile, caller, callee)
                                 : NULL;
  bool lacks_debug_info = from->diagnostic != EG_INVALID_INDEX &&
                          profile->diagnostics[from->diagnostic].kind == EG_DIAGNOSTIC_NO_DEBUG_INFO;
  if ((!called && !tail_callers && !lacks_debug_info) ||
      (is_in_shared_module(self, from) && is_in_shared_module(self, &profile->frames[callee])))
    return EG_INVALID_INDEX;
  guint32 ends[] = {side->functions[from->function], side->functions[profile->frames[callee].function]};
  guint32 id = intern_candidate(self, ends[0], called, ends[1]);
  g_array_index(self->candidates, MissingFrames, id) =
      (MissingFrames){.is_jump = called || tail_callers,
                      .tail_callers = tail_callers,
                      .pair = eg_id_map_intern(&self->ends, ends[0], ends[1], id),
                      .location = EG_INVALID_INDEX};
  return id;
}

static guint32 *find_candidates(Restorer *self, const EgMatchedProfile *side) {
  const EgProfile *profile = side->profile;
  guint32 *found = g_new(guint32, profile->n_stacks);
  g_auto(EgIdMap) known; /* (caller's frame, callee's frame) -> gap + 1, or 0 */
  eg_id_map_init(&known);
  for (guint32 i = 0; i < profile->n_stacks; i++) {
    found[i] = EG_INVALID_INDEX;
    if (i == 0 || profile->stacks[i].parent == 0 || !profile->side_tables.call_site_info)
      continue;
    const EgLocation *from = &profile->locations[profile->stacks[profile->stacks[i].parent].location];
    guint32 caller = profile->location_frames[from->first + from->n_frames - 1];
    guint32 callee = profile->location_frames[profile->locations[profile->stacks[i].location].first];
    if (eg_id_map_lookup(&known, caller, callee) == EG_INVALID_INDEX)
      eg_id_map_intern(&known, caller, callee, add_candidate(self, side, caller, callee) + 1);
    found[i] = eg_id_map_lookup(&known, caller, callee) - 1;
  }
  return found;
}

/* The frames between two of the other build's. */
typedef struct {
  guint32 functions[MAX_RESTORED_FRAMES]; /* from the innermost outward */
  guint32 count;
  guint32 inlined;       /* a bit for each, the outermost the lowest */
  const char *outermost; /* its name */
  bool is_library;
} IntermediateFrames;

static void merge_common_prefix(MissingFrames *missing, const IntermediateFrames *intermediate) {
  guint32 n_shared = 0;
  for (; n_shared < intermediate->count; n_shared++) {
    guint32 function = intermediate->functions[intermediate->count - 1 - n_shared];
    if (missing->count > 0 && (n_shared == missing->count || missing->functions[n_shared] != function))
      break;
    missing->functions[n_shared] = function;
  }
  /* Namesakes leave it open which was called. The first entry then matches nothing more. */
  missing->count = MAX(n_shared, 1);
  missing->inlined |= intermediate->inlined;
  if (n_shared == 0)
    missing->functions[0] = EG_INVALID_INDEX;
}

static bool is_listed(const char *tail_callers, const char *name) {
  g_autofree char *entry = eg_format_tail_caller_key(name);
  return strstr(tail_callers, entry) != NULL;
}

static void apply_to_candidates(Restorer *self, guint32 caller, const IntermediateFrames *intermediate,
                                guint32 reached) {
  guint32 named = intern_candidate(self, caller, intermediate->outermost, reached);
  guint32 unnamed = intern_candidate(self, caller, NULL, reached);
  MissingFrames *candidates = (MissingFrames *)self->candidates->data;
  merge_common_prefix(&candidates[named], intermediate);
  if (candidates[unnamed].tail_callers ? is_listed(candidates[unnamed].tail_callers, intermediate->outermost)
                                       : intermediate->is_library)
    merge_common_prefix(&candidates[unnamed], intermediate);
}

static void infer_missing_frames(Restorer *self, const EgMatchedProfile *other) {
  const EgProfile *profile = other->profile;
  g_auto(EgCallTree) call_tree = eg_build_call_tree(profile, &(EgViewOptions){.event = other->event});
  g_autofree guint8 *is_library = eg_flag_library_frames(profile);
  for (guint32 i = 1; i < call_tree.count; i++) {
    const EgFrame *inner = &profile->frames[call_tree.items[i].frame];
    guint32 reached = other->functions[inner->function];
    IntermediateFrames intermediate = {.is_library = true};
    for (guint32 call_node_index = call_tree.items[i].parent;
         call_node_index != 0 && intermediate.count < MAX_RESTORED_FRAMES;
         call_node_index = call_tree.items[call_node_index].parent) {
      const EgFrame *frame = &profile->frames[call_tree.items[call_node_index].frame];
      guint32 function = other->functions[frame->function];
      guint32 pair = eg_id_map_lookup(&self->ends, function, reached);
      if (pair != EG_INVALID_INDEX && intermediate.count == 0)
        g_array_index(self->candidates, MissingFrames, pair).is_shared = true;
      else if (pair != EG_INVALID_INDEX && (intermediate.inlined || inner->status == EG_STATUS_INLINED))
        apply_to_candidates(self, function, &intermediate, reached);
      if (function == reached)
        break;
      intermediate.functions[intermediate.count++] = function;
      intermediate.outermost = eg_frame_get_function(profile, frame)->name;
      intermediate.inlined = intermediate.inlined << 1 | (frame->status == EG_STATUS_INLINED);
      intermediate.is_library &= is_library[call_tree.items[call_node_index].frame];
    }
  }
}

/* A function that jumped on was called. How the others were reached is unknown. */
static guint32 get_restored_location(EgBuilder *builder, MissingFrames *missing) {
  if (missing->location != EG_INVALID_INDEX || missing->count == 0 ||
      missing->functions[0] == EG_INVALID_INDEX)
    return missing->location;
  EgFrame frames[MAX_RESTORED_FRAMES];
  for (guint32 i = 0; i < missing->count; i++)
    frames[i] = (EgFrame){.function = missing->functions[i],
                          .module = EG_INVALID_INDEX,
                          .diagnostic = EG_INVALID_INDEX,
                          .is_restored = true,
                          .is_inlined_in_other_build = missing->inlined >> i & 1,
                          .status = i == 0 && missing->is_jump ? EG_STATUS_CALLED : EG_STATUS_UNKNOWN,
                          .inference = missing->is_jump ? EG_INFERENCE_RESTORED_TAIL_CALLER
                                                        : EG_INFERENCE_RESTORED_WITHOUT_DEBUG_INFO};
  missing->location = eg_builder_add_location(builder);
  eg_builder_set_frames(builder, missing->location, frames, missing->count);
  return missing->location;
}

guint32 *eg_restore_tail_calls(EgBuilder *builder, const EgMatchedProfile *side,
                               const EgMatchedProfile *other) {
  g_autoptr(EgInterner) ids = eg_interner_new();
  g_autoptr(GArray) array = g_array_new(false, false, sizeof(MissingFrames));
  g_autofree bool *is_shared_module = eg_flag_shared_modules(side->profile, other->profile);
  Restorer candidates = {.ids = ids, .is_shared_module = is_shared_module, .candidates = array};
  eg_id_map_init(&candidates.ends);
  guint32 *found = find_candidates(&candidates, side);
  if (array->len > 0)
    infer_missing_frames(&candidates, other);
  eg_id_map_clear(&candidates.ends);
  for (guint32 i = 0; i < side->profile->n_stacks; i++) {
    MissingFrames *missing =
        found[i] == EG_INVALID_INDEX ? NULL : &g_array_index(array, MissingFrames, found[i]);
    found[i] = missing && !g_array_index(array, MissingFrames, missing->pair).is_shared
                   ? get_restored_location(builder, missing)
                   : EG_INVALID_INDEX;
  }
  return found;
}
