/* The output of a Truffle program: the table of `--cpusampler=calltree`, a TraceInlining log, or both. */

#include "base/error.h"
#include "base/text.h"
#include "loader/common/format.h"
#include "loader/common/lines.h"
#include "loader/truffle/log.h"
#include "loader/truffle/sampler-tree.h"

#include <glib/gi18n.h>

#define TITLE "Sampling Call"
#define HISTOGRAM_TITLE "Sampling Histogram. Recorded "
constexpr int MAX_COLUMNS = 64;

typedef struct {
  guint count; /* 0 before the header */
  guint total;
  guint self;
  guint tiers[EG_N_TIERS]; /* of the self time; 0 for those not shown */
} Columns;

typedef struct {
  EgBuilder *builder;
  GArray *nodes;
  GArray *callers; /* the last node at each depth */
  guint32 period;  /* 0 outside a table */
  guint32 thread;
  Columns columns;
  gsize root_indent;
  bool is_in_body;
} Table;

static guint64 parse_number_after(const char *line, const char *prefix) {
  const char *at = strstr(line, prefix);
  return at ? MIN(g_ascii_strtoull(at + strlen(prefix), NULL, 10), G_MAXINT32) : 0;
}

static void read_title(Table *self, const char *line) {
  *self = (Table){self->builder, self->nodes, self->callers, (guint32)parse_number_after(line, " period "),
                  EG_INVALID_INDEX};
  EgDiagnostic missed = {.kind = EG_DIAGNOSTIC_MISSED_SAMPLES, .count = parse_number_after(line, "Missed ")};
  if (missed.count > 0)
    eg_builder_add_diagnostic(self->builder, &missed);
}

static void read_header(Table *self, const char *line) {
  g_auto(GStrv) cells = g_strsplit(line, "|", MAX_COLUMNS);
  Columns columns = {g_strv_length(cells)};
  for (guint i = 0; cells[i]; i++) {
    const char *cell = g_strstrip(cells[i]);
    if (g_str_equal(cell, "Total Time"))
      columns.total = i;
    else if (g_str_equal(cell, "Self Time"))
      columns.self = i;
    else if (columns.self && cell[0] == 'T' && cell[1] >= '0' && cell[1] < '0' + EG_N_TIERS && !cell[2])
      columns.tiers[cell[1] - '0'] = i;
  }
  self->columns = columns.total && columns.self ? columns : (Columns){0};
  g_array_set_size(self->callers, 0);
}

/* Splits from the right, since a name may itself contain "|". */
static bool split_row(char *line, guint count, char **cells) {
  char *end = line + strlen(line);
  for (guint i = count - 1; i > 0; i--) {
    if (!(end = memrchr(line, '|', (gsize)(end - line))))
      return false;
    *end = '\0';
    cells[i] = g_strstrip(end + 1);
  }
  cells[0] = g_strchomp(line);
  return true;
}

static bool read_time(const Table *self, const char *cell, guint32 *n_samples) {
  char *unit;
  guint64 samples = g_ascii_strtoull(cell, &unit, 10) / self->period;
  *n_samples = (guint32)samples;
  return g_ascii_isdigit(*cell) && g_str_has_prefix(unit, "ms") && samples <= G_MAXINT32;
}

/* Percentages have one decimal, in the user's locale. Rounding their running sum preserves the sample count.
 */
static void read_tiers(const Table *self, char **cells, EgSamplerNode *sampler_node) {
  double percentages[EG_N_TIERS] = {0};
  double total_percentage = 0;
  for (guint tier = 0; tier < EG_N_TIERS; tier++) {
    guint column = self->columns.tiers[tier];
    double percentage = column ? g_ascii_strtod(g_strdelimit(cells[column], ",", '.'), NULL) : 0;
    total_percentage += percentages[tier] = percentage >= 0 && percentage <= 100 ? percentage : 0;
  }
  double sum = 0;
  for (guint32 tier = 0, n_assigned = 0; tier < EG_N_TIERS; tier++) {
    sum += percentages[tier];
    sampler_node->self_by_tier[tier] =
        (guint32)(sampler_node->self * sum / (total_percentage > 99.7 ? total_percentage : 100) + 0.5) -
        n_assigned;
    n_assigned += sampler_node->self_by_tier[tier];
  }
}

/* `calls.py~43-49:772-928` */
static guint32 read_function(const Table *self, const char *name, char *location) {
  char *tilde = strrchr(location, '~');
  guint32 line = tilde ? (guint32)parse_number_after(tilde, "~") : 0;
  if (tilde)
    *tilde = '\0';
  return eg_sampler_tree_intern_function(self->builder, name, line ? location : NULL, line);
}

static bool read_row(Table *self, char *line, GError **error) {
  char *cells[MAX_COLUMNS];
  gsize indent = strspn(line, " ");
  if (self->callers->len == 0)
    self->root_indent = indent;
  gsize depth = indent - self->root_indent;
  EgSamplerNode sampler_node = {.thread = self->thread, .period = self->period};
  if (!split_row(line, self->columns.count, cells) ||
      !read_time(self, cells[self->columns.total], &sampler_node.total) ||
      !read_time(self, cells[self->columns.self], &sampler_node.self) || depth > self->callers->len) {
    /* Its callees are dropped too, and their time becomes `[not listed]` under its caller. */
    g_array_set_size(self->callers, (guint)MIN(depth, self->callers->len));
    eg_builder_add_diagnostic(self->builder,
                              &(EgDiagnostic){.kind = EG_DIAGNOSTIC_UNREADABLE_LINES, .count = 1});
    return true;
  }
  read_tiers(self, cells, &sampler_node);
  sampler_node.parent = depth ? g_array_index(self->callers, guint32, depth - 1) : EG_INVALID_INDEX;
  sampler_node.function = read_function(self, g_strchug(cells[0]), cells[self->columns.count - 1]);
  g_array_append_vals(g_array_set_size(self->callers, (guint)depth), &self->nodes->len, 1);
  return eg_sampler_tree_append_node(self->nodes, &sampler_node, error);
}

static bool read_table_line(Table *self, char *line, GError **error) {
  const char *text = line + strspn(line, " ");
  if (g_str_has_prefix(text, "-----")) {
    self->is_in_body = self->columns.count > 0 && !self->is_in_body;
    if (!self->is_in_body)
      self->columns.count = 0;
  } else if (self->is_in_body) {
    return !*text || read_row(self, line, error);
  } else if (g_str_has_prefix(text, "Name ")) {
    read_header(self, text);
  } else if (g_str_has_prefix(text, "Thread")) {
    self->thread = eg_sampler_tree_intern_thread(
        self->builder, g_str_has_prefix(text, "Thread: ") ? text + strlen("Thread: ") : text);
  }
  return true;
}

static bool read_lines(const EgReaderContext *context, Table *table, EgTruffleLog *log, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  GError *failure = NULL;
  for (EgLine line = {0}; !failure && eg_lines_read_next(context->input, &line, &failure);) {
    eg_text_strip_escapes(text, line.text, line.length);
    if (g_str_has_prefix(text->str, HISTOGRAM_TITLE))
      eg_set_error(
          &failure, EG_ERROR_UNRECOGNIZED,
          _("This is the sampler’s histogram, which holds no stacks. Run with “--cpusampler=json”."));
    else if (g_str_has_prefix(text->str, TITLE))
      read_title(table, text->str);
    else if (table->period && !strstr(text->str, "[engine] "))
      read_table_line(table, text->str, &failure);
    else
      eg_truffle_log_read_line(log, text->str, &failure);
  }
  if (failure)
    g_propagate_error(error, failure);
  return !failure;
}

static bool read_output(const EgReaderContext *context, GError **error) {
  g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(EgSamplerNode));
  g_autoptr(GArray) callers = g_array_new(false, false, sizeof(guint32));
  g_autoptr(EgTruffleLog) log = eg_truffle_log_new();
  g_autoptr(EgRemarks) embedded_remarks = eg_remarks_new();
  eg_remarks_begin_source(embedded_remarks, context->path ? context->path : "-");
  Table table = {context->builder, nodes, callers};
  eg_builder_set_compiler(context->builder, EG_COMPILER_TRUFFLE);
  if (!read_lines(context, &table, log, error) || !eg_truffle_log_finish(log, embedded_remarks, error))
    return false;
  if (embedded_remarks->items->len > 0 && !context->remarks)
    *context->own_remarks = eg_remarks_ref(embedded_remarks);
  if (table.is_in_body)
    eg_builder_add_diagnostic(context->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_FILE_TRUNCATED,
                                                                .cause.code = EG_CAUSE_TABLE_TRUNCATED});
  if (table.period)
    return eg_sampler_tree_finish(context->builder, nodes,
                                  context->remarks ? context->remarks : *context->own_remarks, error);

  eg_builder_set_format(context->builder, "truffle-log");
  eg_builder_add_event(context->builder, "samples", EG_UNIT_SAMPLES);
  return embedded_remarks->items->len > 0 ||
         eg_set_error(error, EG_ERROR_UNRECOGNIZED,
                      _("No compilation in this Truffle log both finished and held a call."));
}

static bool has_line(const char *prefix, gsize length, const char *start) {
  const char *at = memmem(prefix, length, start, strlen(start));
  return at && (at == prefix || at[-1] == '\n' || at[-1] == '\r') &&
         memmem(at, length - (gsize)(at - prefix), " samples with period ", 21);
}

static bool probe_sampler_text(const char *prefix, gsize length) {
  return has_line(prefix, length, TITLE) || has_line(prefix, length, HISTOGRAM_TITLE) ||
         eg_truffle_log_probe(prefix, length);
}

const EgFormat eg_truffle_text_format = {"truffle-text", probe_sampler_text, read_output};
