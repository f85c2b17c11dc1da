#include "model/inlining/call-index.h"

#include "base/id-map.h"
#include "model/profile/names.h"

typedef struct {
  guint32 from; /* locations */
  guint32 to;   /* or EG_INVALID_INDEX */
} Step;

struct EgCallIndex {
  EgIdMap step_ids; /* (caller's frame, callee's frame) */
  GArray *steps;
  EgRemarks *remarks;
  EgRemarkIndex *join;
  guint8 *compilers; /* the EgCompiler of each frame, if there are remarks */
};

static guint32 get_location_frame(const EgProfile *profile, guint32 location, guint32 index) {
  return profile->location_frames[profile->locations[location].first + index];
}

static guint32 get_innermost_frame(const EgProfile *profile, guint32 location) {
  return get_location_frame(profile, location, profile->locations[location].n_frames - 1);
}

/* A jump is on no stack, so it has a caller's name but no frame. `callers` gets that first name. */
static EgRemarkQuery make_remark_query(const EgProfile *profile, guint32 caller, const EgCall *call,
                                       const char **callers) {
  const EgFrame *frame = &profile->frames[caller];
  callers[0] = call->through ? call->through : eg_frame_get_function(profile, frame)->name;
  return (EgRemarkQuery){call->through ? NULL : frame, profile->call_index->compilers[caller], call->callee,
                         callers, .is_indirect = (call->flags & EG_CALL_FLAG_INDIRECT) != 0};
}

static void mark_matched_remarks(const EgProfile *profile, guint32 caller, const EgCall *call) {
  const char *callers[2] = {NULL};
  EgRemarkQuery query = make_remark_query(profile, caller, call, callers);
  eg_remark_index_mark_matched(profile->call_index->join, &query);
}

static void add_step(const EgProfile *profile, Step step) {
  EgCallIndex *index = profile->call_index;
  guint32 caller = get_innermost_frame(profile, step.from);
  guint32 callee = step.to == EG_INVALID_INDEX ? EG_INVALID_INDEX : get_location_frame(profile, step.to, 0);
  guint32 id = eg_id_map_intern(&index->step_ids, caller, callee, index->steps->len);
  if (id < index->steps->len) {
    Step *known = &g_array_index(index->steps, Step, id);
    if (eg_profile_get_call_site_info(profile, known->from)->call_kind == EG_CALL_NONE)
      *known = step;
    return;
  }
  g_array_append_val(index->steps, step);
  if (!index->join)
    return;
  EgCall call = eg_resolve_call(profile, caller, callee);
  mark_matched_remarks(profile, caller, &call);
  if (call.flags & EG_CALL_FLAG_TAIL)
    mark_matched_remarks(profile, caller, (EgCall[]){eg_resolve_tail_call(profile, caller, callee)});
}

static void add_inlined_calls(const EgProfile *profile, guint32 location) {
  for (guint32 i = 0; i < profile->locations[location].n_frames; i++) {
    guint32 frame = get_location_frame(profile, location, i);
    profile->call_index->compilers[frame] =
        (guint8)eg_profile_get_call_site_info(profile, location)->compiler;
    if (i > 0)
      mark_matched_remarks(
          profile, get_location_frame(profile, location, i - 1),
          &(EgCall){.callee = eg_frame_get_function(profile, &profile->frames[frame])->name});
  }
}

static void free_call_index(gpointer data) {
  EgCallIndex *self = data;
  eg_id_map_clear(&self->step_ids);
  g_array_unref(self->steps);
  g_free(self->compilers);
  g_clear_pointer(&self->join, eg_remark_index_free);
  g_clear_pointer(&self->remarks, eg_remarks_unref);
  g_free(self);
}

void eg_index_calls(EgProfile *profile, EgRemarks *remarks) {
  profile->free_call_index = free_call_index;
  EgCallIndex *index = profile->call_index = g_new0(EgCallIndex, 1);
  eg_id_map_init(&index->step_ids);
  index->steps = g_array_new(false, false, sizeof(Step));
  if (remarks) {
    index->remarks = eg_remarks_ref(remarks);
    index->join = eg_remark_index_new(profile, remarks);
    index->compilers = g_new0(guint8, profile->n_frames + 1);
    for (guint32 i = 0; i < profile->n_locations; i++)
      add_inlined_calls(profile, i);
  }
  for (guint32 i = 1; i < profile->n_stacks; i++) {
    const EgStack *stack = &profile->stacks[i];
    guint32 from = profile->stacks[stack->parent].location;
    if (from != EG_INVALID_INDEX && profile->locations[from].n_frames &&
        profile->locations[stack->location].n_frames)
      add_step(profile, (Step){from, stack->location});
  }
  for (guint32 i = 0; profile->side_tables.call_site_info && i < profile->samples.count; i++) {
    guint32 leaf = profile->stacks[profile->samples.stack[i]].location;
    if (eg_profile_get_call_site_info(profile, leaf)->callee &&
        !eg_profile_get_call_site_info(profile, leaf)->is_target_guessed)
      add_step(profile, (Step){leaf, EG_INVALID_INDEX});
  }
}

EgRemarks *eg_profile_get_remarks(const EgProfile *profile) {
  return profile->call_index ? profile->call_index->remarks : NULL;
}

bool eg_profile_matches_remark(const EgProfile *profile, guint32 remark) {
  return eg_remark_index_is_matched(profile->call_index->join, remark);
}

static const Step *find_step(const EgProfile *profile, guint32 caller, guint32 callee) {
  const EgCallIndex *index = profile->call_index;
  guint32 id = index ? eg_id_map_lookup(&index->step_ids, caller, callee) : EG_INVALID_INDEX;
  return id == EG_INVALID_INDEX ? NULL : &g_array_index(index->steps, Step, id);
}

/* Without debug information for the caller, inlined functions may lie between it and the callee. */
static bool is_certain_call(const EgProfile *profile, const EgFrame *from, const EgFrame *to,
                            EgCallKind call_kind) {
  EgCodeKind kinds[] = {eg_frame_get_function(profile, from)->kind, eg_frame_get_function(profile, to)->kind};
  if (kinds[0] >= EG_CODE_COMMAND || kinds[1] >= EG_CODE_COMMAND || call_kind == EG_CALL_NONE ||
      (kinds[0] == EG_CODE_KERNEL) != (kinds[1] == EG_CODE_KERNEL) || to->status == EG_STATUS_INLINED ||
      from->diagnostic != EG_INVALID_INDEX)
    return false;
  return to->status == EG_STATUS_CALLED ||
         (from->status != EG_STATUS_UNKNOWN && (call_kind != EG_CALL_UNKNOWN || from->module != to->module));
}

static EgCall make_call_from_instruction(const EgCallSiteInfo *code) {
  return (EgCall){.is_real = code->callee != NULL,
                  .callee = code->callee,
                  .identity = code->target,
                  .size = code->target_size,
                  .flags =
                      (code->call_kind == EG_CALL_VIA_PLT && !code->target_size ? EG_CALL_FLAG_EXTERNAL : 0) |
                      (code->call_kind == EG_CALL_INDIRECT ? EG_CALL_FLAG_INDIRECT : 0),
                  .compiler = code->compiler};
}

bool eg_is_split_call(const EgFrame *from, const EgFrame *to) {
  return from->function == to->function && to->symbol && strstr(to->symbol, ".part.");
}

bool eg_call_node_calls_split_part(const EgProfile *profile, const EgCallTree *call_tree,
                                   guint32 call_node_index) {
  guint32 parent = call_tree->items[call_node_index].parent;
  const EgFrame *from = parent ? &profile->frames[call_tree->items[parent].frame] : NULL;
  return from && from->status == EG_STATUS_INLINED &&
         eg_is_split_call(from, &profile->frames[call_tree->items[call_node_index].frame]);
}

/* Rust's allocator is reached through shims that only jump. */
static bool is_allocation(const EgCallSiteInfo *code, const char *reached) {
  return code->callee && strstr(code->callee, "__rust_") && strstr(code->callee, "alloc") &&
         (strstr(reached, "alloc") || strstr(reached, "free"));
}

EgCall eg_resolve_call(const EgProfile *profile, guint32 caller, guint32 callee) {
  const Step *step = find_step(profile, caller, callee);
  const EgCallSiteInfo *code = eg_profile_get_call_site_info(profile, step ? step->from : EG_INVALID_INDEX);
  EgCall call = make_call_from_instruction(code);
  if (callee == EG_INVALID_INDEX)
    return call;

  const EgFrame *from = &profile->frames[caller];
  const EgFrame *to = &profile->frames[callee];
  const EgCallSiteInfo *reached = eg_profile_get_call_site_info(profile, step ? step->to : EG_INVALID_INDEX);
  bool leaves_module =
      from->module != to->module && from->module != EG_INVALID_INDEX && to->module != EG_INVALID_INDEX;
  bool has_reached_target = code->target == reached->symbol;
  if (code->is_target_guessed && !has_reached_target &&
      !(call.flags & EG_CALL_FLAG_EXTERNAL && leaves_module) &&
      !is_allocation(code, eg_frame_get_function(profile, to)->name))
    call = (EgCall){.flags = EG_CALL_FLAG_INDIRECT, .compiler = code->compiler};

  if (!call.callee || has_reached_target) {
    call.callee = eg_frame_get_function(profile, to)->name;
    call.identity = call.identity ? call.identity : call.callee;
    call.size = call.size ? call.size : reached->size;
    call.flags |= leaves_module ? EG_CALL_FLAG_EXTERNAL : 0;
  } else if (code->call_kind == EG_CALL_DIRECT) {
    /* An imported function may be one of several variants, so there another name is no sign of a jump. */
    call.flags |= EG_CALL_FLAG_TAIL;
  }
  if (eg_is_split_call(from, to))
    call.flags |= EG_CALL_FLAG_SPLIT;
  call.is_real = step && is_certain_call(profile, from, to, code->call_kind);
  return call;
}

static const EgCallSiteInfo *get_callee_info(const EgProfile *profile, guint32 caller, guint32 callee) {
  const Step *step = find_step(profile, caller, callee);
  return eg_profile_get_call_site_info(profile, step ? step->to : EG_INVALID_INDEX);
}

EgCall eg_resolve_tail_call(const EgProfile *profile, guint32 caller, guint32 callee) {
  EgCall call = eg_resolve_call(profile, caller, callee);
  const EgFrame *to = &profile->frames[callee];
  return (EgCall){.is_real = call.is_real,
                  .callee = eg_frame_get_function(profile, to)->name,
                  .identity = eg_frame_get_function(profile, to)->name,
                  .through = call.callee,
                  .size = get_callee_info(profile, caller, callee)->size,
                  .flags = EG_CALL_FLAG_JUMP |
                           (to->module != profile->frames[caller].module ? EG_CALL_FLAG_EXTERNAL : 0),
                  .compiler = call.compiler};
}

char *eg_format_tail_caller_key(const char *name) {
  g_autofree char *own = eg_name_shorten(name, EG_NAME_BARE);
  return g_strconcat(" ", own, " ", NULL);
}

const char *eg_find_tail_callers(const EgProfile *profile, guint32 caller, guint32 callee) {
  return get_callee_info(profile, caller, callee)->tail_callers;
}

EgReason eg_find_reason(const EgProfile *profile, const EgCallTree *call_tree, guint32 call_node_index,
                        const EgCall *call, bool is_inlined) {
  if (!eg_profile_get_remarks(profile) || call_node_index == 0)
    return (EgReason){0};
  const char *callers[EG_MAX_CALLERS + 1] = {NULL};
  EgRemarkQuery query = make_remark_query(profile, call_tree->items[call_node_index].frame, call, callers);
  query.is_inlined = is_inlined;
  for (guint i = 0; i < EG_MAX_CALLERS && call_node_index != 0 && !call->through; i++) {
    const EgFrame *frame = &profile->frames[call_tree->items[call_node_index].frame];
    callers[i] = eg_frame_get_function(profile, frame)->name;
    call_node_index = frame->status == EG_STATUS_INLINED ? call_tree->items[call_node_index].parent : 0;
  }
  return eg_remark_index_find(profile->call_index->join, &query);
}

guint32 eg_count_matching_remarks(const EgProfile *profile, guint32 source, guint32 *n_remarks) {
  const EgRemarks *remarks = eg_profile_get_remarks(profile);
  guint32 n_matching = 0;
  *n_remarks = 0;
  for (guint32 i = 0; i < remarks->items->len; i++) {
    if (eg_remarks_get_item(remarks, i)->source != source)
      continue;
    ++*n_remarks;
    n_matching += (guint32)eg_profile_matches_remark(profile, i);
  }
  return n_matching;
}
