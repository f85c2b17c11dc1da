#include "symbols/providers/jit.h"

#include "base/cursor.h"
#include "base/id-map.h"
#include "base/ranges.h"

static constexpr guint32 DUMP_MAGIC = 0x4A695444;
static constexpr guint64 DUMP_USES_CPU_CLOCK = 1;

/* perf wraps each function in an ELF file, so runtimes shift their line records by the size of its header. */
static constexpr guint64 ELF_HEADER_SHIFT = 0x40;

/* Interleaved writes can concatenate a size and an address. Such an entry would cover all other code. */
static constexpr guint64 MAX_FUNCTION_SIZE = 1U << 28;

enum { RECORD_LOAD, RECORD_MOVE, RECORD_LINES };

typedef struct {
  guint64 offset;
  const char *file;
  guint32 line;
} Line;

typedef struct {
  const char *name;
  guint64 time;
  guint32 first_line;
  guint32 n_lines;
} Function;

struct EgJitSymbols {
  GStringChunk *strings;
  GArray *functions;
  GArray *lines;
  EgRanges ranges; /* values are indices of functions, which are in order of creation */
};

EgJitSymbols *eg_jit_symbols_new(void) {
  EgJitSymbols *self = g_new0(EgJitSymbols, 1);
  self->strings = g_string_chunk_new(1 << 16);
  self->functions = g_array_new(false, false, sizeof(Function));
  self->lines = g_array_new(false, false, sizeof(Line));
  return self;
}

void eg_jit_symbols_free(EgJitSymbols *self) {
  g_string_chunk_free(self->strings);
  g_array_unref(self->functions);
  g_array_unref(self->lines);
  eg_ranges_clear(&self->ranges);
  g_free(self);
}

static void add_function(EgJitSymbols *self, guint64 start, guint64 size, Function function) {
  if (size <= MAX_FUNCTION_SIZE)
    eg_ranges_add(&self->ranges, start, start + size, self->functions->len);
  g_array_append_val(self->functions, function);
}

bool eg_jit_symbols_add_map(EgJitSymbols *self, char *text) {
  for (char *line; (line = strsep(&text, "\n"));) {
    char *after_start;
    char *name;
    guint64 start = g_ascii_strtoull(line, &after_start, 16);
    guint64 size = g_ascii_strtoull(after_start, &name, 16);
    if (name > after_start && g_ascii_isspace(*name) && *g_strstrip(name))
      add_function(self, start, size, (Function){.name = g_string_chunk_insert(self->strings, name)});
  }
  eg_ranges_sort(&self->ranges);
  return self->functions->len > 0;
}

static const char *read_string(EgJitSymbols *self, EgCursor *cursor) {
  g_autofree char *text = eg_cursor_dup_string(cursor);
  return g_string_chunk_insert_const(self->strings, text);
}

/* `record` is a JIT_CODE_DEBUG_INFO record, positioned at its entry count. */
static void add_lines(EgJitSymbols *self, EgCursor record, guint64 start, Function *function) {
  function->first_line = self->lines->len;
  const char *file = NULL;
  for (guint64 remaining_count = eg_cursor_read_u64(&record);
       remaining_count > 0 && eg_cursor_get_remaining(&record) > 16; remaining_count--) {
    Line line = {.offset = eg_cursor_read_u64(&record) - start};
    line.line = eg_cursor_read_u32(&record);
    eg_cursor_read_u32(&record);
    const char *name = read_string(self, &record);
    line.file = file = g_str_equal(name, "\xff") ? file : name;
    g_array_append_val(self->lines, line);
    function->n_lines++;
  }
  if (function->n_lines == 0)
    return;
  Line *lines = &g_array_index(self->lines, Line, function->first_line);
  g_qsort_with_data(lines, (int)function->n_lines, sizeof *lines, eg_compare_leading_u64_with_data, NULL);
  guint64 shift = lines[0].offset >= ELF_HEADER_SHIFT ? ELF_HEADER_SHIFT : 0;
  for (guint32 i = 0; i < function->n_lines; i++)
    lines[i].offset -= shift;
}

typedef struct {
  EgIdMap functions_by_index;
  EgCursor pending_lines; /* A function's lines come before it. */
} DumpState;

static void read_code_record(EgJitSymbols *self, DumpState *state, guint32 type, guint64 time,
                             EgCursor *record) {
  eg_cursor_consume(record, type == RECORD_MOVE ? 3 : 2, 8); /* pid and tid, vma, and a move's old address */
  guint64 start = eg_cursor_read_u64(record);
  guint64 size = eg_cursor_read_u64(record);
  guint64 code_index = eg_cursor_read_u64(record);
  if (record->overrun)
    return;
  Function function = {0};
  if (type == RECORD_MOVE) {
    guint32 moved = eg_id_map_lookup(&state->functions_by_index, 0, code_index);
    if (moved == EG_INVALID_INDEX)
      return;
    function = g_array_index(self->functions, Function, moved);
  } else {
    eg_id_map_intern(&state->functions_by_index, 0, code_index, self->functions->len);
    function.name = read_string(self, record);
    EgCursor lines = state->pending_lines;
    if (eg_cursor_read_u64(&lines) == start) {
      add_lines(self, lines, start, &function);
      state->pending_lines = eg_make_cursor("", 0, false);
    }
  }
  function.time = time;
  add_function(self, start, size, function);
}

bool eg_jit_symbols_add_dump(EgJitSymbols *self, const guint8 *bytes, gsize length) {
  if (length < 40 || (eg_load_u32(bytes, false) != DUMP_MAGIC && eg_load_u32(bytes, true) != DUMP_MAGIC))
    return false;
  EgCursor file = eg_make_cursor(bytes, length, eg_load_u32(bytes, false) != DUMP_MAGIC);
  bool has_times = !(eg_load_u64(bytes + 32, file.swapped) & DUMP_USES_CPU_CLOCK);
  eg_cursor_consume(&file, eg_load_u32(bytes + 8, file.swapped), 1);

  DumpState state = {.pending_lines = eg_make_cursor("", 0, false)};
  eg_id_map_init(&state.functions_by_index);
  while (eg_cursor_get_remaining(&file) > 0) {
    guint32 type = eg_cursor_read_u32(&file);
    guint32 size = eg_cursor_read_u32(&file);
    guint64 time = eg_cursor_read_u64(&file);
    EgCursor record = eg_cursor_read_slice(&file, (guint64)size - 16);
    if (type == RECORD_LINES)
      state.pending_lines = record;
    else if (type == RECORD_LOAD || type == RECORD_MOVE)
      read_code_record(self, &state, type, has_times ? time : 0, &record);
  }
  eg_id_map_clear(&state.functions_by_index);
  eg_ranges_sort(&self->ranges);
  return self->functions->len > 0;
}

static const Line *get_lines(const EgJitSymbols *self, const Function *function) {
  return function->n_lines ? &g_array_index(self->lines, Line, function->first_line) : NULL;
}

guint64 eg_jit_symbols_find(const EgJitSymbols *self, guint64 address, guint64 time) {
  /* Selects the newest function that existed at `time`, or else the oldest, because code can run just before
   * its record's timestamp. */
  const EgRange *newest = NULL;
  const EgRange *oldest = NULL;
  for (const EgRange *range = NULL; (range = eg_ranges_find(&self->ranges, address, range));) {
    if (g_array_index(self->functions, Function, range->value).time <= time &&
        (!newest || range->value > newest->value))
      newest = range;
    if (!oldest || range->value < oldest->value)
      oldest = range;
  }
  const EgRange *range = newest ? newest : oldest;
  if (!range)
    return G_MAXUINT64;
  const Function *function = &g_array_index(self->functions, Function, range->value);
  const Line *lines = get_lines(self, function);
  return range->value << 32 |
         (lines ? EG_UPPER_BOUND(lines, function->n_lines, offset, address - range->start) : 0);
}

bool eg_jit_symbols_get_frame(const EgJitSymbols *self, guint64 key, EgJitFrame *frame) {
  if (key == G_MAXUINT64)
    return false;
  const Function *function = &g_array_index(self->functions, Function, key >> 32);
  const Line *line = (guint32)key ? get_lines(self, function) + (guint32)key - 1 : NULL;
  *frame = (EgJitFrame){function->name, line ? line->file : NULL, line ? line->line : 0};
  return true;
}
