/* gprof's gmon.out: a histogram of program counters, and a count for each call arc. */

#include "base/error.h"
#include "disasm/decoder.h"
#include "loader/common/import.h"
#include "loader/gprof/estimate.h"
#include "loader/gprof/program.h"
#include "model/profile/call-counts.h"
#include "symbols/elf/instructions.h"
#include "symbols/elf/symbol-table.h"

#include <glib/gi18n.h>

constexpr int MAX_GRANULARITY = 16;
constexpr guint64 MAX_BIN_PARTS = 8;

/* An arc, with the candidate call sites in its caller's address range. */
typedef struct {
  guint64 count;
  guint32 callee;
  guint32 sites[MAX_GRANULARITY];
  guint n_sites;
  bool has_direct_calls; /* every site is a direct call to `callee` */
} Arc;

typedef struct {
  EgImport import;
  const EgGmon *gmon;
  EgElfFile *program;
  EgSymbolTable *symbols;
  EgDecoder *decoder; /* or NULL */
  EgDso *module;
} Reader;

static guint32 intern_location(Reader *self, guint64 address) {
  return eg_module_table_intern_location(self->import.code, self->module, address, 0);
}

/* Like `gprof -l`, divides `bin` among the lines of its two-byte units. Unlike it, attributes nothing to a
 * function that `bin` does not overlap, or to the padding between functions. */
static void add_bin(Reader *self, const EgGmonBin *bin, GArray *times) {
  const EgSymbol *first = eg_symbol_table_find(self->symbols, bin->start);
  const EgSymbol *last = eg_symbol_table_find(self->symbols, bin->end - 1);
  guint64 n_pairs = MAX((bin->gprof_end - bin->gprof_start) / 2, 1);
  guint64 n_parts = MIN(n_pairs, MAX_BIN_PARTS);
  for (guint64 i = 0; i < n_parts; i++) {
    guint64 address = bin->gprof_start + 2 * (n_pairs / n_parts * i) + 1;
    const EgSymbol *symbol = eg_symbol_table_find(self->symbols, address);
    if (symbol ? address < bin->start && symbol != first : first || last)
      address = first ? bin->start : bin->end - 1;
    EgSelfTime time = {.location = intern_location(self, address),
                       .weight = bin->nanoseconds * (i + 1) / n_parts - bin->nanoseconds * i / n_parts};
    g_array_append_val(times, time);
  }
}

static bool is_direct_call(const Reader *self, guint64 return_address, const EgRange *callee) {
  guint32 size = self->decoder ? self->program->architecture->direct_call_size : 0;
  EgInstruction call;
  return callee && self->decoder && eg_decoder_read(self->decoder, return_address - size, &call) &&
         call.flow == EG_FLOW_CALL && call.size == size && call.target == callee->start;
}

static Arc resolve_arc(Reader *self, const EgGmonArc *record) {
  Arc arc = {record->count, intern_location(self, record->to - 1)};
  const EgRange *callee = eg_symbol_table_find_range(self->symbols, record->to - 1);
  for (guint i = 0; i < self->gmon->granularity; i++)
    if (is_direct_call(self, record->from + i, callee))
      arc.sites[arc.n_sites++] = intern_location(self, record->from + i - 1);
  arc.has_direct_calls = arc.n_sites > 0;
  for (guint i = 0; !arc.has_direct_calls && i < self->gmon->granularity; i++)
    if (eg_may_follow_call(self->program, record->from + i))
      arc.sites[arc.n_sites++] = intern_location(self, record->from + i - 1);
  return arc;
}

static const EgFrame *get_frame(const EgProfile *profile, guint32 location, guint32 depth) {
  const EgLocation *found = &profile->locations[location];
  return depth < found->n_frames ? &profile->frames[profile->location_frames[found->first + depth]] : NULL;
}

/* Returns a new location with the frames common to all candidate sites of `arc`. The last frame has no line
 * if the sites differ in it. */
static guint32 merge_sites(EgBuilder *builder, const Arc *arc) {
  const EgProfile *profile = eg_builder_peek_profile(builder);
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(EgFrame));
  bool is_same_position = true;
  for (const EgFrame *first; is_same_position && (first = get_frame(profile, arc->sites[0], frames->len));) {
    bool is_same_function = true;
    for (guint i = 1; i < arc->n_sites; i++) {
      const EgFrame *other = get_frame(profile, arc->sites[i], frames->len);
      is_same_function &= other && other->function == first->function;
      is_same_position &= is_same_function && other->file == first->file && other->line == first->line;
    }
    EgFrame frame = *first;
    frame.line = is_same_position ? frame.line : 0;
    frame.column = 0;
    if (is_same_function || frames->len == 0)
      g_array_append_val(frames, frame);
  }
  guint32 location = eg_builder_add_location(builder);
  eg_builder_set_frames(builder, location, (EgFrame *)frames->data, frames->len);
  return location;
}

/* A call from a function to its own clone, such as `work.part.0`, is excluded from `counts`. */
static void add_calls(EgBuilder *builder, Arc *arc, GArray *calls, GArray *counts) {
  if (!arc->has_direct_calls && arc->n_sites > 1) {
    arc->sites[0] = merge_sites(builder, arc);
    arc->n_sites = 1;
  }
  const EgProfile *profile = eg_builder_peek_profile(builder);
  const EgFrame *callee = get_frame(profile, arc->callee, 0);
  const EgFrame *caller = NULL;
  for (guint i = 0; i < arc->n_sites; i++) {
    caller = get_frame(profile, arc->sites[i], 0);
    EgCountedCall call = {caller->function, callee->function, arc->sites[i],
                          (double)arc->count / arc->n_sites};
    g_array_append_val(calls, call);
  }
  EgCallCount count = {callee->function, caller ? caller->function : EG_INVALID_INDEX, arc->count};
  if (!caller || count.caller != count.callee || caller->symbol == callee->symbol)
    g_array_append_val(counts, count);
}

static bool add_profile(Reader *self, GError **error) {
  EgBuilder *builder = self->import.builder;
  const EgProfile *profile = eg_builder_peek_profile(builder);
  g_autoptr(GArray) times = g_array_new(false, false, sizeof(EgSelfTime));
  g_autoptr(GArray) arcs = g_array_new(false, false, sizeof(Arc));
  for (guint i = 0; i < self->gmon->bins->len; i++) {
    const EgGmonBin *bin = &g_array_index(self->gmon->bins, EgGmonBin, i);
    add_bin(self, bin, times);
    eg_builder_add_recorded_count(builder, bin->n_samples);
  }
  for (guint i = 0; i < self->gmon->arcs->len; i++)
    if (eg_gmon_arc_is_in_program(self->gmon, &g_array_index(self->gmon->arcs, EgGmonArc, i)))
      g_array_append_vals(arcs, (Arc[]){resolve_arc(self, &g_array_index(self->gmon->arcs, EgGmonArc, i))},
                          1);
  if (!eg_module_table_symbolize(self->import.code, error))
    return false;

  g_autoptr(GArray) calls = g_array_new(false, false, sizeof(EgCountedCall));
  g_autoptr(GArray) counts = g_array_new(false, false, sizeof(EgCallCount));
  for (guint i = 0; i < arcs->len; i++)
    add_calls(builder, &g_array_index(arcs, Arc, i), calls, counts);
  for (guint i = 0; i < times->len; i++)
    g_array_index(times, EgSelfTime, i).function =
        get_frame(profile, g_array_index(times, EgSelfTime, i).location, 0)->function;
  eg_builder_set_call_counts(builder, (EgCallCount *)counts->data, counts->len);
  eg_builder_add_event(builder, "cpu", EG_UNIT_NANOSECONDS);
  eg_builder_mark_event_uncounted(builder, 0);
  eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_CALLERS_ESTIMATED});
  eg_estimate_stacks(builder, calls, times);
  return true;
}

static bool read_gprof(const EgReaderContext *context, GError **error) {
  g_auto(EgGmon) gmon;
  if (!eg_gmon_read(&gmon, context->input, error))
    return false;
  if (gmon.bins->len == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file holds no samples: the program spent too little time in its own code."));
  g_autoptr(EgElfFile) program = eg_gmon_find_program(&gmon, context, error);
  if (!program)
    return false;

  /* No partial profile is possible: samples are added only after symbolization. */
  g_autofree char *path = g_canonicalize_filename(program->path, NULL);
  EgLoadOptions options = *context->options;
  EgProgress progress = *context->progress;
  EgReaderContext program_context = *context;
  g_auto(GStrv) symbol_paths = eg_symbol_options_prepend_path(path, &options.symbols);
  options.symbols.symbol_paths = symbol_paths;
  progress.on_partial_profile = NULL;
  program_context.options = &options;
  program_context.progress = &progress;

  g_autoptr(EgDecoder) decoder = eg_decoder_new(program, NULL);
  Reader self = {
      .gmon = &gmon, .program = program, .symbols = eg_symbol_table_new(program, NULL), .decoder = decoder};
  eg_import_init(&self.import, &program_context);
  self.module = eg_module_table_intern_dso(
      self.import.code,
      &(EgModuleKey){EG_MODULE_FILE, {path, program->build_id}, .addressing = EG_BY_LINK_TIME_ADDRESS});
  bool is_read = add_profile(&self, error);
  eg_import_clear(&self.import);
  eg_symbol_table_free(self.symbols);
  return is_read;
}

const EgFormat eg_gprof_format = {"gprof", eg_gmon_probe, read_gprof};
