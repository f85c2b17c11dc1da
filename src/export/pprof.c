/* The call tree as a gzipped pprof profile, with inline chains. A comparison has the sample types `before`
 * and `after`. Concatenated protobuf messages merge, so each record is written as a separate Profile message.
 */

#include "export/exporter.h"

#include "base/id-map.h"
#include "loader/pprof/pprof.pb-c.h"

#include <gio/gio.h>

#define MESSAGE(type, ...)                                                                                   \
  (&(Pprof__##type){.base = PROTOBUF_C_MESSAGE_INIT(&DESCRIPTOR_##type), __VA_ARGS__})
#define DESCRIPTOR_Profile pprof__profile__descriptor
#define DESCRIPTOR_ValueType pprof__value_type__descriptor
#define DESCRIPTOR_Sample pprof__sample__descriptor
#define DESCRIPTOR_Label pprof__label__descriptor
#define DESCRIPTOR_Mapping pprof__mapping__descriptor
#define DESCRIPTOR_Location pprof__location__descriptor
#define DESCRIPTOR_Line pprof__line__descriptor
#define DESCRIPTOR_Function pprof__function__descriptor

/* pprof requires a real frame around each inlined frame; this function stands in for a hidden one. */
#define ABSENT_CALLER "[caller not shown]"

/* A real frame and the frames inlined into it, down to `frame`. Its index is the id of its Location. */
typedef struct {
  guint32 outer; /* the chain without `frame`, or 0 */
  guint32 frame;
  bool is_written;
} InlineChain;

typedef struct {
  guint32 chain;   /* 0 for the root and a command's name */
  guint32 caller;  /* index of the call node that called the chain's real frame */
  guint32 command; /* a function index + 1, or 0 */
} StackEntry;

typedef struct {
  ProtobufCBuffer sink;
  GOutputStream *stream;
  const EgProfile *profile;
  EgInterner *strings;
  EgIdMap functions, chain_ids;
  GArray *chains;
  guint8
      *mapping_flags; /* MappingFlags for each module, then for code without a module, then for the kernel */
} Writer;

enum MappingFlags : uint8_t { IS_USED = 1, HAS_LINES = 2, HAS_INLINE_STATUS = 4 };

static void append_to_stream(ProtobufCBuffer *sink, size_t length, const uint8_t *bytes) {
  if (length > 0)
    g_output_stream_write_all(((Writer *)sink)->stream, bytes, length, NULL, NULL, NULL);
}

#define WRITE(self, list, type, ...)                                                                         \
  pprof__profile__pack_to_buffer(                                                                            \
      MESSAGE(Profile, .n_##list = 1, .list = &(Pprof__##type *){MESSAGE(type, __VA_ARGS__)}),               \
      &(self)->sink)

static gint64 intern_string(Writer *self, const char *text) {
  return text ? eg_interner_add(self->strings, text, strlen(text)) : 0;
}

/* Returns the id of the Function for `frame`, and writes it on first use. A pprof Line has no file, so
 * there is one Function for each pair of function and file. */
/* Returns the id of the Function message for the lines of the function of `frame` that are in `file`. */
static guint64 intern_function_in_file(Writer *self, const EgFrame *frame, const EgFunction *function,
                                       const char *file) {
  guint32 next = (guint32)self->functions.count + 1;
  guint32 id =
      eg_id_map_intern(&self->functions, frame ? frame->function : EG_INVALID_INDEX, (gsize)file, next);
  /* `symbol` (pprof's system_name) stays unset: pprof strips the parameters from a name that equals it, which
   * merges overloads. */
  if (id == next)
    WRITE(self, functions, Function, .id = id, .name = intern_string(self, function->name),
          .file = intern_string(self, file), .first_line = file == function->file ? function->line : 0);
  return id;
}

static guint64 intern_function(Writer *self, const EgFrame *frame) {
  const EgFunction *function =
      frame ? eg_frame_get_function(self->profile, frame) : &(EgFunction){ABSENT_CALLER};
  /* A reader needs the message with the definition even if all sampled lines are in other files. */
  if (function->file)
    intern_function_in_file(self, frame, function, function->file);
  return intern_function_in_file(self, frame, function, frame && frame->file ? frame->file : function->file);
}

static guint64 intern_mapping(Writer *self, const EgFrame *frame) {
  bool is_kernel = eg_frame_get_function(self->profile, frame)->kind == EG_CODE_KERNEL;
  guint32 index =
      frame->module != EG_INVALID_INDEX ? frame->module : self->profile->n_modules + (guint32)is_kernel;
  self->mapping_flags[index] |=
      IS_USED | (frame->line ? HAS_LINES : 0) | (frame->status ? HAS_INLINE_STATUS : 0);
  return (guint64)index + 1;
}

static InlineChain *get_chain(const Writer *self, guint32 id) {
  return &g_array_index(self->chains, InlineChain, id);
}

static void write_location(Writer *self, guint32 id) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  const EgFrame *frame = NULL;
  for (guint32 chain_id = id; chain_id != 0; chain_id = get_chain(self, chain_id)->outer) {
    frame = &self->profile->frames[get_chain(self, chain_id)->frame];
    g_ptr_array_add(lines, g_memdup2(MESSAGE(Line, .function_id = intern_function(self, frame),
                                             .line = frame->line, .column = frame->column),
                                     sizeof(Pprof__Line)));
  }
  if (frame->status == EG_STATUS_INLINED)
    g_ptr_array_add(
        lines, g_memdup2(MESSAGE(Line, .function_id = intern_function(self, NULL)), sizeof(Pprof__Line)));
  WRITE(self, locations, Location, .id = id, .mapping_id = intern_mapping(self, frame), .n_lines = lines->len,
        .lines = (Pprof__Line **)lines->pdata);
  get_chain(self, id)->is_written = true;
}

static StackEntry make_stack_entry(Writer *self, const EgCallNode *call_node, const StackEntry *parent) {
  const EgFrame *frame = &self->profile->frames[call_node->frame];
  if (call_node->parent == 0 && eg_frame_get_function(self->profile, frame)->kind == EG_CODE_COMMAND)
    return (StackEntry){.command = frame->function + 1};
  InlineChain chain = {frame->status == EG_STATUS_INLINED ? parent->chain : 0, call_node->frame};
  guint32 id = eg_id_map_intern(&self->chain_ids, chain.outer, chain.frame, self->chains->len);
  if (id == self->chains->len)
    g_array_append_val(self->chains, chain);
  return (StackEntry){id, chain.outer ? parent->caller : call_node->parent, parent->command};
}

static void write_samples(Writer *self, const EgCallTree *calls, bool is_diff, gsize n_values) {
  g_autofree StackEntry *entries = g_new0(StackEntry, calls->count);
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(guint64));
  for (guint32 i = 0; i < calls->count; i++) {
    const EgCallNode *call_node = &calls->items[i];
    if (i > 0)
      entries[i] = make_stack_entry(self, call_node, &entries[call_node->parent]);
    if (call_node->self_samples == 0)
      continue;
    g_array_set_size(stack, 0);
    for (const StackEntry *entry = &entries[i]; entry->chain != 0; entry = &entries[entry->caller]) {
      if (!get_chain(self, entry->chain)->is_written)
        write_location(self, entry->chain);
      g_array_append_vals(stack, &(guint64){entry->chain}, 1);
    }
    gint64 values[] = {(gint64)MIN(is_diff ? call_node->self_before : call_node->self_samples, G_MAXINT64),
                       (gint64)MIN(call_node->self, G_MAXINT64)};
    const char *command = entries[i].command ? self->profile->functions[entries[i].command - 1].name : NULL;
    Pprof__Label *label =
        MESSAGE(Label, .key = intern_string(self, "comm"), .text = intern_string(self, command));
    WRITE(self, samples, Sample, .n_location_ids = stack->len, .location_ids = (guint64 *)stack->data,
          .n_values = n_values, .values = values + 2 - n_values, .n_labels = command != NULL,
          .labels = &label);
  }
}

static Pprof__ValueType make_value_type(Writer *self, const char *name, const EgScale *scale) {
  bool is_count = scale->unit == EG_UNIT_SAMPLES || scale->unit == EG_UNIT_EVENTS;
  g_autofree char *fraction = scale->decimals ? g_strdup_printf("1e-%u", scale->decimals) : NULL;
  return *MESSAGE(ValueType, .name = intern_string(self, name),
                  .unit = intern_string(self, fraction   ? fraction
                                              : is_count ? "count"
                                                         : eg_unit_get_id(scale->unit)));
}

/* Profiling servers expect the name `cpu` for processor time. */
static const char *get_sample_type_name(const EgScale *scale) {
  if (scale->unit == EG_UNIT_SAMPLES)
    return "samples";
  return g_str_has_prefix(scale->event, "cpu-clock") || g_str_has_prefix(scale->event, "task-clock")
             ? "cpu"
             : scale->event;
}

/* Locations have no addresses, so each mapping is marked as already symbolized. */
static void write_mappings(Writer *self) {
  const EgModule synthetic_modules[] = {{NULL}, {"[kernel.kallsyms]"}};
  guint32 n_modules = self->profile->n_modules;
  for (guint32 i = 0; i < n_modules + G_N_ELEMENTS(synthetic_modules); i++) {
    const EgModule *module = i < n_modules ? &self->profile->modules[i] : &synthetic_modules[i - n_modules];
    bool has_lines = (self->mapping_flags[i] & HAS_LINES) != 0;
    if (self->mapping_flags[i])
      WRITE(self, mappings, Mapping, .id = i + 1, .path = intern_string(self, module->path),
            .build_id = intern_string(self, module->build_id), .has_functions = true, .has_files = has_lines,
            .has_lines = has_lines, .has_inlined_frames = (self->mapping_flags[i] & HAS_INLINE_STATUS) != 0);
  }
}

static void write_strings(Writer *self) {
  for (guint32 i = 0; i < eg_interner_get_count(self->strings); i++) {
    ProtobufCBinaryData text;
    text.data = (guint8 *)eg_interner_get(self->strings, i, &text.len);
    pprof__profile__pack_to_buffer(MESSAGE(Profile, .n_string_table = 1, .string_table = &text), &self->sink);
  }
}

static gint64 compute_duration(const EgProfile *profile, const EgViewOptions *options) {
  guint64 start = MAX(profile->time_span.start, options->from);
  guint64 end = options->until ? MIN(profile->time_span.end, options->until) : profile->time_span.end;
  return end > start ? (gint64)MIN(end - start, G_MAXINT64) : 0;
}

static bool write_pprof(const EgExportRequest *request, FILE *file, GError **) {
  const EgProfile *profile = request->profile;
  const EgCallTree *calls = request->calls;
  const EgViewOptions *options = request->view;
  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
  g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 3);
  g_autoptr(GOutputStream) compressed = g_converter_output_stream_new(memory, G_CONVERTER(gzip));
  g_autoptr(GOutputStream) stream = g_buffered_output_stream_new_sized(compressed, 1 << 16);
  g_autoptr(EgInterner) strings = eg_interner_new();
  g_autoptr(GArray) chains = g_array_set_size(g_array_new(false, true, sizeof(InlineChain)), 1);
  g_autofree guint8 *mapping_flags = g_new0(guint8, profile->n_modules + 2);
  Writer self = {
      {append_to_stream}, stream, profile, strings, .chains = chains, .mapping_flags = mapping_flags};
  eg_id_map_init(&self.functions);
  eg_id_map_init(&self.chain_ids);
  intern_string(&self, "");

  const EgScale *scale = &calls->scale;
  bool has_sample_count = scale->unit != EG_UNIT_SAMPLES && !scale->is_uncounted;
  Pprof__ValueType first = options->is_diff ? make_value_type(&self, "before", scale)
                                            : make_value_type(&self, "samples", &(EgScale){0});
  Pprof__ValueType last =
      make_value_type(&self, options->is_diff ? "after" : get_sample_type_name(scale), scale);
  Pprof__ValueType *sample_types[] = {&first, &last};
  gsize n_values = options->is_diff || has_sample_count ? 2 : 1;
  pprof__profile__pack_to_buffer(
      MESSAGE(Profile, .n_sample_type = n_values, .sample_type = sample_types + 2 - n_values,
              .duration_nanoseconds = compute_duration(profile, options), .period_type = &last),
      &self.sink);
  write_samples(&self, calls, options->is_diff, n_values);
  write_mappings(&self);
  write_strings(&self);

  eg_id_map_clear(&self.functions);
  eg_id_map_clear(&self.chain_ids);
  g_output_stream_close(stream, NULL, NULL);
  GMemoryOutputStream *output = G_MEMORY_OUTPUT_STREAM(memory);
  fwrite(g_memory_output_stream_get_data(output), 1, g_memory_output_stream_get_data_size(output), file);
  return true;
}

const EgExporter eg_pprof_exporter = {
    .name = "pprof", .extension = ".pprof", .mime_type = "application/gzip", .write = write_pprof};
