#include "model/view/transform.h"

#include "base/text.h"
#include "model/profile/library-code.h"
#include "model/profile/names.h"
#include "model/view/call-tree-builder.h"
#include "model/view/inlining-change.h"

/* Longer cycles are left alone, which bounds the work for each frame. */
constexpr guint MAX_CYCLE = 128;
constexpr guint MAX_RETURN = 4096;

bool eg_transform_targets_module(EgTransformKind kind) {
  return kind == EG_TRANSFORM_HIDE_MODULE || kind == EG_TRANSFORM_DROP_MODULE;
}

EgTransform eg_make_frame_transform(EgTransformKind kind, const EgProfile *profile, const EgFrame *frame) {
  const EgFunction *function = eg_frame_get_function(profile, frame);
  if (eg_transform_targets_module(kind))
    return (EgTransform){kind, (char *)profile->modules[frame->module].path};
  return (EgTransform){kind, (char *)function->name, (char *)function->file, function->line};
}

/* The greater, the better; 0 for not at all. */
static guint score_name_match(const EgFunction *function, const EgTransform *transform) {
  if (g_str_equal(function->name, transform->name)) {
    bool is_same_file = transform->file && g_strcmp0(function->file, transform->file) == 0;
    return 3 + (guint)is_same_file + (guint)(is_same_file && function->line == transform->line);
  }
  gsize length = strlen(transform->name);
  if (strncmp(function->name, transform->name, length) == 0 && strchr("(<[", function->name[length])) {
    /* `run` means `run(int)`, but not the lambda `run(int)::{lambda()#1}` within it. */
    g_autofree char *stripped_name = eg_name_strip_arguments(function->name);
    g_autofree char *requested = eg_name_strip_arguments(transform->name);
    if (g_str_equal(stripped_name, requested))
      return 2;
  }
  const char *own = g_strrstr(transform->name, "::") ? g_strrstr(transform->name, "::") + 2 : transform->name;
  g_autofree char *start = g_strndup(own, strcspn(own, "<"));
  return strstr(function->name, start) && eg_function_matches_name(function, transform->name);
}

guint8 *eg_transform_select_frames(const EgProfile *profile, const EgTransform *transform) {
  bool by_module = eg_transform_targets_module(transform->kind);
  guint32 n_targets = by_module ? profile->n_modules : profile->n_functions;
  g_autofree guint8 *scores = g_new(guint8, n_targets + 1);
  guint best = 0;
  for (guint32 i = 0; i < n_targets; i++) {
    const char *path = by_module ? profile->modules[i].path : NULL;
    scores[i] =
        path ? g_str_equal(path, transform->name) || g_str_equal(eg_path_get_basename(path), transform->name)
             : (guint8)score_name_match(&profile->functions[i], transform);
    best = MAX(best, scores[i]);
  }
  guint8 *is_selected = best ? g_new(guint8, profile->n_frames + 1) : NULL;
  for (guint32 i = 0; is_selected && i < profile->n_frames; i++) {
    guint32 target = by_module ? profile->frames[i].module : profile->frames[i].function;
    is_selected[i] = target != EG_INVALID_INDEX && scores[target] == best;
  }
  return is_selected;
}

/* Given the new call node of a frame's parent, which is EG_INVALID_INDEX if that was left out, gives the
 * frame's own. */
typedef guint32 (*StepFunc)(EgCallTreeBuilder *builder, guint32 parent, guint32 frame, gconstpointer data);

static EgCallTree rebuild(const EgCallTree *call_tree, guint32 root, StepFunc step, gconstpointer data) {
  EgCallTreeBuilder builder;
  eg_call_tree_builder_init(&builder, call_tree->scale);
  g_autofree guint32 *new_indices = g_new(guint32, call_tree->count);
  for (guint32 i = 0; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    new_indices[i] = i == 0 ? root
                     : call_node->samples
                         ? step(&builder, new_indices[call_node->parent], call_node->frame, data)
                         : EG_INVALID_INDEX;
    if (new_indices[i] != EG_INVALID_INDEX)
      eg_call_tree_builder_add_self_weight(&builder, new_indices[i], call_node);
  }
  return eg_call_tree_builder_finish(&builder);
}

static bool is_flagged(gconstpointer flags, guint32 frame) {
  return flags && ((const guint8 *)flags)[frame];
}

static guint32 step_focus(EgCallTreeBuilder *builder, guint32 parent, guint32 frame, gconstpointer flags) {
  if (parent == EG_INVALID_INDEX)
    return is_flagged(flags, frame) ? eg_call_tree_builder_intern_child(builder, 0, frame) : EG_INVALID_INDEX;
  return eg_call_tree_builder_intern_child(builder, parent, frame);
}

static guint32 step_hide(EgCallTreeBuilder *builder, guint32 parent, guint32 frame, gconstpointer flags) {
  return is_flagged(flags, frame) ? parent : eg_call_tree_builder_intern_child(builder, parent, frame);
}

static guint32 step_drop(EgCallTreeBuilder *builder, guint32 parent, guint32 frame, gconstpointer flags) {
  return parent == EG_INVALID_INDEX || is_flagged(flags, frame)
             ? EG_INVALID_INDEX
             : eg_call_tree_builder_intern_child(builder, parent, frame);
}

EgCallTree eg_transform_apply(const EgCallTree *call_tree, const EgProfile *profile,
                              const EgTransform *transform) {
  g_autofree guint8 *flags = eg_transform_select_frames(profile, transform);
  if (transform->kind == EG_TRANSFORM_FOCUS)
    return rebuild(call_tree, EG_INVALID_INDEX, step_focus, flags);
  bool hides = transform->kind == EG_TRANSFORM_HIDE_FUNCTION || transform->kind == EG_TRANSFORM_HIDE_MODULE;
  return rebuild(call_tree, 0, hides ? step_hide : step_drop, flags);
}

typedef struct {
  const EgFrame *frames;
  const guint8 *is_library;  /* for each frame; NULL if all inlined frames go */
  const guint8 *has_changed; /* for each function of a comparison; or NULL */
} InlineFilter;

/* An inlined frame at the root has no real function to take its weight. One that is a real call in the other
 * build would leave that looking new. */
static guint32 step_hide_inlined(EgCallTreeBuilder *builder, guint32 parent, guint32 frame,
                                 gconstpointer data) {
  const InlineFilter *filter = data;
  bool is_inlined =
      filter->frames[frame].status == EG_STATUS_INLINED || filter->frames[frame].is_inlined_in_other_build;
  bool is_hidden =
      is_inlined && parent != 0 && !is_flagged(filter->has_changed, filter->frames[frame].function) &&
      (!filter->is_library ||
       (filter->is_library[frame] && filter->is_library[builder->call_tree.items[parent].frame]));
  return is_hidden ? parent : eg_call_tree_builder_intern_child(builder, parent, frame);
}

EgCallTree eg_transform_hide_inlined(const EgCallTree *call_tree, const EgProfile *profile,
                                     EgInlineMode shown) {
  g_autofree guint8 *is_library = shown == EG_INLINED_FOLDED ? eg_flag_library_frames(profile) : NULL;
  g_autofree guint8 *has_changed =
      call_tree->items[0].total_before ? eg_find_inlining_changes(profile, call_tree) : NULL;
  return rebuild(call_tree, 0, step_hide_inlined, &(InlineFilter){profile->frames, is_library, has_changed});
}

typedef struct {
  const EgFrame *frames;
  bool needs_repeat;
  guint8 *is_seen; /* for each function; spares most frames the search */
} RecursionFolding;

/* Whether the `length` frames that end at each of two call nodes are of the same functions. */
static bool have_same_functions(const RecursionFolding *state, const EgCallNode *call_tree, guint32 first,
                                guint32 second, guint length) {
  for (; length > 0; length--, first = call_tree[first].parent, second = call_tree[second].parent)
    if (first == 0 ||
        state->frames[call_tree[first].frame].function != state->frames[call_tree[second].frame].function)
      return false;
  return true;
}

/* The new frame takes the earlier one's place, so that a sample keeps the line that it was on. */
static guint32 step_fold(EgCallTreeBuilder *builder, guint32 parent, guint32 frame, gconstpointer data) {
  const RecursionFolding *state = data;
  const EgCallNode *call_tree = builder->call_tree.items;
  guint32 function = state->frames[frame].function;
  guint limit = !state->is_seen[function] ? 0 : state->needs_repeat ? MAX_CYCLE : MAX_RETURN;
  state->is_seen[function] = true;
  guint32 earlier = parent;
  for (guint length = 1; length <= limit && earlier != 0; length++, earlier = call_tree[earlier].parent)
    if (state->frames[call_tree[earlier].frame].function == function &&
        (!state->needs_repeat ||
         have_same_functions(state, call_tree, call_tree[earlier].parent, parent, length - 1)))
      return eg_call_tree_builder_intern_child(builder, call_tree[earlier].parent, frame);
  return eg_call_tree_builder_intern_child(builder, parent, frame);
}

EgCallTree eg_transform_fold_recursion(const EgCallTree *call_tree, const EgProfile *profile,
                                       EgRecursion recursion) {
  g_autofree guint8 *is_seen = g_new0(guint8, profile->n_functions + 1);
  return rebuild(call_tree, 0, step_fold,
                 &(RecursionFolding){profile->frames, recursion == EG_RECURSION_FOLD_REPEATS, is_seen});
}

EgCallTree eg_transform_invert(const EgCallTree *call_tree) {
  EgCallTreeBuilder builder;
  eg_call_tree_builder_init(&builder, call_tree->scale);
  for (guint32 leaf = 0; leaf < call_tree->count; leaf++) {
    if (call_tree->items[leaf].self_samples == 0)
      continue;
    guint32 inverted = 0;
    for (guint32 call_node_index = leaf; call_node_index != 0;
         call_node_index = call_tree->items[call_node_index].parent)
      inverted =
          eg_call_tree_builder_intern_child(&builder, inverted, call_tree->items[call_node_index].frame);
    eg_call_tree_builder_add_self_weight(&builder, inverted, &call_tree->items[leaf]);
  }
  return eg_call_tree_builder_finish(&builder);
}
