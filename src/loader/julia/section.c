#include "loader/julia/section.h"

#include "loader/common/line-reader.h"

/* Julia leaves the earliest sample out of its Overhead column. */
constexpr guint64 UNATTRIBUTED_SAMPLES = 1;

typedef enum : uint8_t {
  TREE_COMPLETE,
  TREE_PRUNED, /* by `mincount` or `maxdepth`, or by an incomplete copy */
  TREE_FOLDED, /* by `recur=:flat`, so that callees can outweigh their caller */
} TreeKind;

typedef struct {
  const EgJuliaSection *section;
  EgBuilder *builder;
  guint32 marker_location; /* the location of `[not listed]`, or EG_INVALID_INDEX */
  guint64 n_samples;
} Output;

static const EgJuliaRow *get_row(const EgJuliaSection *section, guint32 index) {
  return &g_array_index(section->rows, EgJuliaRow, index);
}

static TreeKind classify_tree(const EgJuliaSection *section) {
  guint64 unattributed = 0;
  for (guint32 i = 0; i < section->rows->len; i++) {
    const EgJuliaRow *row = get_row(section, i);
    if (row->children_total > row->count)
      return TREE_FOLDED;
    unattributed += row->count - MIN(row->count, row->children_total + row->overhead);
  }
  return unattributed > UNATTRIBUTED_SAMPLES ? TREE_PRUNED : TREE_COMPLETE;
}

static void add_samples(Output *output, guint32 stack, guint64 count) {
  eg_builder_add_sample(output->builder, &(EgSample){.weight = count,
                                                     .stack = stack,
                                                     .thread = EG_INVALID_INDEX,
                                                     .event = output->section->event,
                                                     .repeats = (guint32)(MAX(count, 1) - 1)});
  eg_builder_add_recorded_count(output->builder, count);
  output->n_samples += count;
}

static guint32 append_marker(Output *output, guint32 stack, EgDiagnosticKind diagnostic_kind) {
  return eg_extend_stack_with_marker(output->builder, &output->marker_location, stack, diagnostic_kind);
}

static void add_tree(Output *output, EgJuliaFrames *frames, TreeKind tree_kind,
                     EgDiagnosticKind diagnostic_kind) {
  const EgJuliaSection *section = output->section;
  g_autofree guint32 *stacks = g_new(guint32, section->rows->len + 1);
  g_autofree EgFrameCategory *categories = g_new(EgFrameCategory, section->rows->len + 1);
  for (guint32 i = 0; i < section->rows->len && eg_builder_check_limits(output->builder, NULL); i++) {
    const EgJuliaRow *row = get_row(section, i);
    bool is_root = row->parent == EG_INVALID_INDEX;
    guint32 caller = is_root ? section->stack : stacks[row->parent];
    if (row->depth > (is_root ? 0 : get_row(section, row->parent)->depth + 1))
      caller = append_marker(output, caller, diagnostic_kind);
    categories[i] = is_root ? EG_CATEGORY_NONE : categories[row->parent];
    stacks[i] = eg_builder_extend_stack(output->builder, caller,
                                        eg_julia_frames_get_location(frames, row->frame, &categories[i]));

    guint64 remaining_count = tree_kind == TREE_FOLDED ? row->overhead : row->count - row->children_total;
    guint64 self_count = tree_kind == TREE_COMPLETE ? remaining_count : MIN(remaining_count, row->overhead);
    if (self_count > 0)
      add_samples(output, stacks[i], self_count);
    if (remaining_count > self_count)
      add_samples(output, append_marker(output, stacks[i], diagnostic_kind), remaining_count - self_count);
  }
}

/* A row without self samples becomes a sample of weight 0, so that tables list it. Returns the maximum
 * inclusive count. */
static guint64 add_flat_rows(Output *output, EgJuliaFrames *frames) {
  guint64 max_count = 0;
  for (guint32 i = 0; i < output->section->rows->len; i++) {
    const EgJuliaRow *row = get_row(output->section, i);
    guint32 location = eg_julia_frames_get_flat_location(frames, row->frame, MAX(row->count, row->overhead));
    add_samples(output, eg_builder_extend_stack(output->builder, output->section->stack, location),
                row->overhead);
    max_count = MAX(max_count, row->count);
  }
  return max_count;
}

void eg_julia_section_add_samples(const EgJuliaSection *section, EgJuliaFrames *frames, EgBuilder *builder) {
  Output output = {section, builder, EG_INVALID_INDEX};
  TreeKind tree_kind = section->is_flat ? TREE_FOLDED : classify_tree(section);
  EgDiagnosticKind diagnostic_kind = section->is_flat           ? EG_DIAGNOSTIC_FLAT_REPORT
                                     : tree_kind == TREE_FOLDED ? EG_DIAGNOSTIC_RECURSION_FLATTENED
                                                                : EG_DIAGNOSTIC_ROWS_OMITTED;
  guint64 total = section->total;
  if (section->is_flat) {
    guint64 max_count = add_flat_rows(&output, frames);
    total = MAX(total, max_count);
  } else {
    add_tree(&output, frames, tree_kind, diagnostic_kind);
  }
  if (tree_kind == TREE_FOLDED)
    eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = diagnostic_kind});
  if (total <= output.n_samples)
    return;
  guint32 stack = tree_kind == TREE_COMPLETE
                      ? eg_builder_extend_stack(builder, section->stack,
                                                eg_builder_add_label(builder, "[no Julia frame]",
                                                                     EG_CODE_MARKER, EG_INVALID_INDEX))
                      : append_marker(&output, section->stack, diagnostic_kind);
  add_samples(&output, stack, total - output.n_samples);
}
