#include "model/analysis/diagnostics.h"

#include "base/text.h"
#include "model/profile/weights.h"
#include "model/view/outermost.h"

constexpr double SERIOUS_FRACTION = 0.05;

/* Their samples are not in the profile. */
static bool counts_omitted_samples(EgDiagnosticKind kind) {
  return kind == EG_DIAGNOSTIC_UNREADABLE_LINES || kind == EG_DIAGNOSTIC_UNREADABLE_RECORDS ||
         kind == EG_DIAGNOSTIC_LOST_SAMPLES || kind == EG_DIAGNOSTIC_MISSED_SAMPLES;
}

static bool is_unmeasurable(EgDiagnosticKind kind) {
  return kind == EG_DIAGNOSTIC_FILE_TRUNCATED || kind == EG_DIAGNOSTIC_NEWER_FORMAT ||
         kind == EG_DIAGNOSTIC_CALLERS_ESTIMATED || kind == EG_DIAGNOSTIC_HARDWARE_TRACE ||
         kind == EG_DIAGNOSTIC_FLAT_REPORT || kind == EG_DIAGNOSTIC_RECURSION_FLATTENED ||
         kind == EG_DIAGNOSTIC_RUNTIME_HIDDEN;
}

/* What a format cannot tell is no fault of one file, and deserves no warning. */
static bool is_format_limitation(EgDiagnosticKind kind) {
  return kind == EG_DIAGNOSTIC_INLINING_NOT_PRINTED || kind == EG_DIAGNOSTIC_RUNTIME_HIDDEN ||
         kind == EG_DIAGNOSTIC_NO_ADDRESSES;
}

static bool is_runtime_code(const EgProfile *profile, const EgFrame *frame) {
  static const char *const libraries[] = {"libc.",      "libc-",   "ld-", "libpthread",
                                          "libstdc++.", "libc++.", NULL};
  const EgFunction *function = eg_frame_get_function(profile, frame);
  if (function->kind == EG_CODE_COMMAND)
    return true;
  if (frame->module == EG_INVALID_INDEX)
    return false;
  /* What a compiler adds to a program that has debug information, like the `main` that calls Rust's. */
  const EgDiagnostic *diagnostic =
      frame->diagnostic == EG_INVALID_INDEX ? NULL : &profile->diagnostics[frame->diagnostic];
  if (diagnostic && diagnostic->kind == EG_DIAGNOSTIC_NO_DEBUG_INFO &&
      diagnostic->cause.code == EG_CAUSE_NONE && profile->modules[frame->module].debug_file)
    return true;
  if (eg_text_starts_with_any(eg_path_get_basename(profile->modules[frame->module].path), libraries))
    return true;
  return g_str_equal(function->name, "_start") || g_str_has_prefix(function->name, "__libc_start");
}

typedef struct {
  guint64 self;
  guint64 total;
  guint32 diagnostic;
  bool is_startup;
} StackInfo;

/* Where a file does not count its samples, their weights must do. */
static guint64 get_row_amount(const EgProfile *profile, guint32 row, guint32 main_event) {
  const EgSamples *samples = &profile->samples;
  if (!profile->events[main_event].is_uncounted)
    return eg_samples_get_row_sample_count(samples, row);
  return samples->event[row] == main_event || profile->metadata.diff.event_name ? samples->weight[row] : 0;
}

static guint64 get_side_amount(const EgProfile *profile, EgDiffSide side) {
  guint32 event = side == EG_SIDE_NONE     ? eg_profile_get_default_event(profile)
                  : side == EG_SIDE_BEFORE ? EG_EVENT_BEFORE
                                           : EG_EVENT_AFTER;
  if (profile->events[event].is_uncounted)
    return profile->events[event].total;
  guint64 n_samples = 0;
  for (guint32 i = 0; i < profile->n_events; i++)
    n_samples += (side ? i == event : !profile->events[i].is_merged) ? profile->events[i].n_samples : 0;
  return n_samples;
}

/* Every stack starts in the C library. That alone must not make its problems affect every sample. */
static StackInfo *compute_stack_info(const EgProfile *profile) {
  StackInfo *stacks = g_new0(StackInfo, profile->n_stacks);
  guint32 main_event = eg_profile_get_default_event(profile);
  for (guint32 i = 0; i < profile->samples.count; i++)
    stacks[profile->samples.stack[i]].self += get_row_amount(profile, i, main_event);
  for (guint32 i = profile->n_stacks - 1; i > 0; i--) {
    stacks[i].total += stacks[i].self;
    stacks[profile->stacks[i].parent].total += stacks[i].total;
  }
  stacks[0].is_startup = true;
  stacks[0].diagnostic = EG_INVALID_INDEX;
  for (guint32 i = 1; i < profile->n_stacks; i++) {
    const EgLocation *location = &profile->locations[profile->stacks[i].location];
    const EgFrame *frame = &profile->frames[profile->location_frames[location->first]];
    stacks[i].diagnostic = frame->diagnostic;
    stacks[i].is_startup = stacks[profile->stacks[i].parent].is_startup && is_runtime_code(profile, frame);
  }
  return stacks;
}

#define N_GROUPS (EG_N_DIAGNOSTIC_KINDS * (EG_SIDE_AFTER + 1))

/* Problems of one kind and side make one item. */
static guint32 get_group_index(const EgDiagnostic *diagnostic) {
  return diagnostic->side * EG_N_DIAGNOSTIC_KINDS + diagnostic->kind;
}

/* The number of affected samples for each problem, or for each topic. */
static guint64 *count_affected(const EgProfile *profile, const StackInfo *stacks, bool by_group) {
  guint32 n_keys = by_group ? N_GROUPS : profile->n_diagnostics;
  guint64 *counts = g_new0(guint64, n_keys);
  for (guint32 i = 0; i < profile->n_diagnostics; i++)
    counts[by_group ? get_group_index(&profile->diagnostics[i]) : i] += profile->diagnostics[i].count;

  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, profile->n_stacks);
  for (guint32 i = 0; i < profile->n_stacks; i++) {
    guint32 key = stacks[i].diagnostic;
    if (key != EG_INVALID_INDEX && by_group)
      key = get_group_index(&profile->diagnostics[key]);
    if (key != EG_INVALID_INDEX && stacks[i].is_startup)
      counts[key] += stacks[i].self;
    nodes[i] = (EgKeyedNode){profile->stacks[i].parent, stacks[i].is_startup ? EG_INVALID_INDEX : key};
  }
  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, profile->n_stacks, n_keys);
  for (guint32 i = 1; i < profile->n_stacks; i++)
    if (is_outermost[i])
      counts[nodes[i].key] += stacks[i].total;
  return counts;
}

static double compute_affected_fraction(const EgProfile *profile, const EgDiagnostic *diagnostic,
                                        guint64 count) {
  if (is_unmeasurable(diagnostic->kind))
    return -1;
  if (diagnostic->denominator > 0)
    return eg_compute_fraction(count, diagnostic->denominator);
  if (!counts_omitted_samples(diagnostic->kind))
    return eg_compute_fraction(count, get_side_amount(profile, diagnostic->side));
  guint64 n_recorded = diagnostic->side == EG_SIDE_BEFORE
                           ? profile->metadata.diff.n_recorded_before
                           : profile->metadata.n_recorded - profile->metadata.diff.n_recorded_before;
  return (double)count / ((double)count + (double)n_recorded);
}

static int compare_entries(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgDiagnosticEntry *)b)->count, ((const EgDiagnosticEntry *)a)->count);
}

static int compare_groups(gconstpointer a, gconstpointer b) {
  const EgDiagnosticGroup *first = a;
  const EgDiagnosticGroup *second = b;
  int order = EG_COMPARE(eg_diagnostic_group_is_serious(second), eg_diagnostic_group_is_serious(first));
  return order ? order : EG_COMPARE(ABS(second->fraction), ABS(first->fraction));
}

static void item_clear(gpointer item) {
  g_array_unref(((EgDiagnosticGroup *)item)->entries);
}

GArray *eg_collect_diagnostic_groups(const EgProfile *profile) {
  GArray *items = g_array_new(false, false, sizeof(EgDiagnosticGroup));
  g_array_set_clear_func(items, item_clear);
  if (profile->n_diagnostics == 0)
    return items;

  g_autofree StackInfo *stacks = compute_stack_info(profile);
  g_autofree guint64 *by_group = count_affected(profile, stacks, true);
  g_autofree guint64 *by_diagnostic = count_affected(profile, stacks, false);
  for (guint32 group = 0; group < N_GROUPS; group++) {
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(EgDiagnosticEntry));
    for (guint32 i = 0; i < profile->n_diagnostics; i++) {
      const EgDiagnostic *diagnostic = &profile->diagnostics[i];
      if (get_group_index(diagnostic) != group ||
          (by_diagnostic[i] == 0 && !is_unmeasurable(diagnostic->kind)))
        continue;
      EgDiagnosticEntry part = {diagnostic, by_diagnostic[i],
                                compute_affected_fraction(profile, diagnostic, by_diagnostic[i])};
      g_array_append_val(parts, part);
    }
    if (parts->len == 0)
      continue;
    g_array_sort(parts, compare_entries);
    const EgDiagnostic *first = g_array_index(parts, EgDiagnosticEntry, 0).diagnostic;
    EgDiagnosticGroup item = {first->kind, by_group[group],
                              compute_affected_fraction(profile, first, by_group[group]),
                              g_steal_pointer(&parts), first->side};
    g_array_append_val(items, item);
  }
  g_array_sort(items, compare_groups);
  return items;
}

bool eg_diagnostic_group_is_serious(const EgDiagnosticGroup *item) {
  if (is_format_limitation(item->kind))
    return false;
  return is_unmeasurable(item->kind) || counts_omitted_samples(item->kind) ||
         item->fraction >= SERIOUS_FRACTION;
}
