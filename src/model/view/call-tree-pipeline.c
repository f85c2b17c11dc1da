#include "model/view/call-tree-pipeline.h"

#include "model/view/call-tree-builder.h"
#include "model/view/transform.h"

typedef struct {
  guint64 weights[2]; /* the event's, and in a comparison the earlier profile's */
  guint32 samples;
  guint32 path; /* until the stack is expanded: whether any sample passes through it */
} StackTotal;

static guint8 *flag_selected_threads(const EgProfile *profile, const EgViewOptions *options) {
  guint8 *is_selected = options->threads ? g_new0(guint8, profile->n_threads + 1) : NULL;
  for (guint i = 0; is_selected && i < options->threads->len; i++)
    is_selected[MIN(g_array_index(options->threads, guint32, i), profile->n_threads)] = true;
  return is_selected;
}

static bool is_in_range(const EgViewOptions *options, guint64 time) {
  return eg_is_valid_timestamp(time) && time >= options->from && time < options->until;
}

static StackTotal *compute_stack_totals(const EgProfile *profile, const EgViewOptions *options,
                                        bool counts_samples) {
  StackTotal *totals = g_new0(StackTotal, profile->n_stacks);
  g_autofree guint8 *is_selected = flag_selected_threads(profile, options);
  const EgSamples *samples = &profile->samples;
  for (guint32 i = 0; i < samples->count; i++) {
    if ((!options->is_diff && !eg_sample_matches_event(profile, i, options->event)) ||
        (options->until && !is_in_range(options, samples->time[i])) ||
        (is_selected && (samples->thread[i] == EG_INVALID_INDEX || !is_selected[samples->thread[i]])))
      continue;
    StackTotal *total = &totals[samples->stack[i]];
    total->weights[options->is_diff && samples->event[i] == EG_EVENT_BEFORE] +=
        counts_samples ? eg_samples_get_row_sample_count(samples, i) : samples->weight[i];
    total->samples += eg_samples_get_row_sample_count(samples, i);
    total->path = true;
  }
  for (guint32 i = profile->n_stacks - 1; i > 0; i--)
    totals[profile->stacks[i].parent].path |= totals[i].path;
  totals[0].path = 0;
  return totals;
}

static EgCallTree expand_stacks(const EgProfile *profile, const EgViewOptions *options) {
  EgScale scale = eg_event_get_scale(profile, options->event);
  bool counts_samples = options->weigh_by_samples && scale.unit != EG_UNIT_SAMPLES && !scale.is_uncounted;
  g_autofree StackTotal *totals = compute_stack_totals(profile, options, counts_samples);
  EgCallTreeBuilder builder;
  eg_call_tree_builder_init(&builder, counts_samples ? (EgScale){.unit = EG_UNIT_SAMPLES} : scale);
  for (guint32 i = 0; i < profile->n_stacks; i++) {
    StackTotal *total = &totals[i];
    if (total->path) {
      const EgLocation *location = &profile->locations[profile->stacks[i].location];
      total->path = totals[profile->stacks[i].parent].path;
      for (guint32 j = 0; j < location->n_frames; j++)
        total->path = eg_call_tree_builder_intern_child(&builder, total->path,
                                                        profile->location_frames[location->first + j]);
    }
    eg_call_tree_builder_add_self_weight(&builder, total->path,
                                         &(EgCallNode){.self = total->weights[0],
                                                       .self_before = total->weights[1],
                                                       .self_samples = total->samples});
  }
  return eg_call_tree_builder_finish(&builder);
}

static void replace_call_tree(EgCallTree *call_tree, EgCallTree next) {
  eg_call_tree_clear(call_tree);
  *call_tree = next;
}

EgCallTree eg_build_call_tree(const EgProfile *profile, const EgViewOptions *options) {
  EgCallTree call_tree = expand_stacks(profile, options);
  for (guint i = 0; i < eg_view_options_count_transforms(options); i++)
    replace_call_tree(&call_tree, eg_transform_apply(&call_tree, profile,
                                                     &g_array_index(options->transforms, EgTransform, i)));
  if (options->inlined != EG_INLINED_ALL)
    replace_call_tree(&call_tree, eg_transform_hide_inlined(&call_tree, profile, options->inlined));
  return call_tree;
}

bool eg_call_tree_fold_and_invert(const EgCallTree *calls, const EgProfile *profile,
                                  const EgViewOptions *options, EgCallTree *result) {
  bool folds = options->recursion != EG_RECURSION_KEEP;
  *result = folds ? eg_transform_fold_recursion(calls, profile, options->recursion) : (EgCallTree){0};
  if (options->is_inverted)
    replace_call_tree(result, eg_transform_invert(folds ? result : calls));
  return folds || options->is_inverted;
}
