#include "model/inlining/inlining-private.h"

#include "base/text.h"
#include "model/profile/library-code.h"
#include "model/profile/names.h"
#include "model/view/call-tree-pipeline.h"
#include "model/view/outermost.h"

guint8 *eg_find_outermost_call_nodes(const EgCallTree *call_tree, const guint32 *keys, guint32 n_keys) {
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, call_tree->count);
  nodes[0] = (EgKeyedNode){EG_INVALID_INDEX, EG_INVALID_INDEX};
  for (guint32 i = 1; i < call_tree->count; i++)
    nodes[i] = (EgKeyedNode){call_tree->items[i].parent, keys[i]};
  return eg_find_outermost_nodes(nodes, call_tree->count, n_keys);
}

static EgCallTree build_unmodified_call_tree(const EgProfile *profile, const EgViewOptions *options) {
  g_auto(EgViewOptions) sample_options = {.event = options->event,
                                          .weigh_by_samples = options->weigh_by_samples,

                                          .from = options->from,
                                          .until = options->until,
                                          .threads = options->threads ? g_array_ref(options->threads) : NULL};
  for (guint i = 0; i < eg_view_options_count_transforms(options); i++) {
    const EgTransform *transform = &g_array_index(options->transforms, EgTransform, i);
    if (transform->kind != EG_TRANSFORM_HIDE_FUNCTION && transform->kind != EG_TRANSFORM_HIDE_MODULE)
      eg_view_options_add_transform(&sample_options, transform);
  }
  return eg_build_call_tree(profile, &sample_options);
}

static bool is_runtime_entry(const char *name) {
  static const char *const entries[] = {"__libc_start_", "start_thread", "std::rt::lang_start",
                                        "std::sys::backtrace::__rust_begin_", NULL};
  return eg_text_starts_with_any(name, entries);
}

/* These only pass on the call from an entry. Any other function may loop, as qsort() does. */
static bool is_trampoline(const char *name) {
  static const char *const starts[] = {"execute_native_thread_routine",
                                       "std::thread::",
                                       "std::__invoke",
                                       "std::panic",
                                       "std::sys::",
                                       "std::sys_common::",
                                       NULL};
  g_autofree char *stripped_name = eg_name_strip_arguments(name);
  return eg_text_starts_with_any(stripped_name, starts) || strstr(stripped_name, "::call_once");
}

/* Flags the calls to a runtime's entry, and from there up to the first function that is not its own. */
static guint8 *flag_startup_calls(const EgProfile *profile, const EgCallTree *call_tree) {
  g_autofree guint8 *is_runtime = g_new0(guint8, call_tree->count);
  guint8 *is_startup = g_new0(guint8, call_tree->count);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    const char *name = eg_frame_get_function(profile, &profile->frames[call_node->frame])->name;
    is_runtime[i] = is_runtime_entry(name) || (is_runtime[call_node->parent] && is_trampoline(name));
    is_startup[i] = is_runtime[i] || is_runtime[call_node->parent];
  }
  return is_startup;
}

EgInlining *eg_inlining_new(EgProfile *profile, const EgViewOptions *options) {
  EgInlining *self = g_atomic_rc_box_new0(EgInlining);
  self->profile = eg_profile_ref(profile);
  self->call_tree = build_unmodified_call_tree(profile, options);
  self->is_filtered = self->call_tree.items[0].samples < profile->events[options->event].n_samples;

  g_autofree guint32 *functions = g_new(guint32, self->call_tree.count);
  g_autofree guint32 *concrete_functions = g_new(guint32, self->call_tree.count);
  concrete_functions[0] = EG_INVALID_INDEX;
  for (guint32 i = 1; i < self->call_tree.count; i++) {
    const EgCallNode *call_node = &self->call_tree.items[i];
    const EgFrame *frame = &profile->frames[call_node->frame];
    functions[i] = frame->function;
    concrete_functions[i] = frame->status == EG_STATUS_INLINED && call_node->parent != 0
                                ? concrete_functions[call_node->parent]
                                : frame->function;
    self->has_known_status |= frame->status != EG_STATUS_UNKNOWN && call_node->total > 0;
  }
  g_autofree guint8 *is_outermost =
      eg_find_outermost_call_nodes(&self->call_tree, functions, profile->n_functions);
  g_autofree guint8 *is_library = eg_flag_library_frames(profile);
  g_autofree guint8 *is_startup = flag_startup_calls(profile, &self->call_tree);
  EgCallNodeInfo info = {concrete_functions, is_outermost, is_startup, is_library};
  eg_inlining_find_call_sites(self, &info);
  eg_inlining_find_hot_calls(self, &info);
  return self;
}

EgInlining *eg_inlining_ref(EgInlining *self) {
  return g_atomic_rc_box_acquire(self);
}

static void inlining_clear(gpointer data) {
  EgInlining *self = data;
  g_array_unref(self->hot_calls);
  g_free(self->summaries);
  g_array_unref(self->sites);
  eg_call_tree_clear(&self->call_tree);
  eg_profile_unref(self->profile);
}

void eg_inlining_unref(EgInlining *self) {
  g_atomic_rc_box_release_full(self, inlining_clear);
}

EgCompiler eg_inlining_get_compiler(const EgInlining *inlining) {
  for (guint i = 0; i < inlining->hot_calls->len; i++)
    if (g_array_index(inlining->hot_calls, EgHotCall, i).call.compiler)
      return g_array_index(inlining->hot_calls, EgHotCall, i).call.compiler;
  return inlining->profile->metadata.compiler;
}
