#include "loader/truffle/log.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "loader/common/lines.h"
#include "loader/common/remark-format.h"

#include <glib/gi18n.h>

#define PREFIX "[engine] "
constexpr int DEFAULT_RECURSION_LIMIT = 2;

/* The lines from `Inline start` to `Inline done`: one compilation. */
typedef struct {
  guint32 tier;
  guint32 overlaps_until; /* the blocks from this one to before that index are interleaved */
  bool is_loop;
  bool is_closed;
  bool is_corrupt;
  bool is_installed;
  bool has_failed;
} Block;

struct EgTruffleLog {
  GStringChunk *strings;
  GArray *blocks;
  GArray *rows;            /* EgRemark; standalone decisions have no compilation */
  GHashTable *last_blocks; /* logged name -> index of its last block + 1 */
  GPtrArray *callers;      /* at each depth of the last block, as far as they are inlined */
  guint32 last_depth;
  bool has_outcomes; /* with TraceCompilation */
  bool expects_reason;
};

bool eg_truffle_log_probe(const char *prefix, gsize length) {
  static const char *const signatures[] = {PREFIX "Inline start ", PREFIX "inline start ",
                                           PREFIX "Inlined: ", PREFIX "Not inlined: "};
  for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
    if (memmem(prefix, length, signatures[i], strlen(signatures[i])))
      return true;
  g_autofree char *start = g_strndup(prefix, length);
  return strstr(start, "nlined: ") && g_regex_match_simple("^[ \\t]*(Not i|I)nlined: .*\\s+Reason: ", start,
                                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

EgTruffleLog *eg_truffle_log_new(void) {
  EgTruffleLog log = {g_string_chunk_new(4096), g_array_new(false, false, sizeof(Block)),
                      g_array_new(false, false, sizeof(EgRemark)), g_hash_table_new(g_str_hash, g_str_equal),
                      g_ptr_array_new()};
  return g_memdup2(&log, sizeof log);
}

void eg_truffle_log_free(EgTruffleLog *self) {
  g_string_chunk_free(self->strings);
  g_array_unref(self->blocks);
  g_array_unref(self->rows);
  g_hash_table_unref(self->last_blocks);
  g_ptr_array_unref(self->callers);
  g_free(self);
}

/* Returns the text after the case-insensitive prefix `word`, or NULL. */
static char *skip_keyword(char *text, const char *word) {
  return g_ascii_strncasecmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

/* Returns the name that the sampler uses: `step` for `<bytecode step at 27c84386><OSR@11>`. */
static const char *normalize_name(EgTruffleLog *self, const char *logged_name) {
  g_autofree char *name = g_strdup(logged_name);
  static const char *const suffixes[] = {"<OSR", "<split-", "<opt>"};
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
    if (*name && strstr(name + 1, suffixes[i]))
      *strstr(name + 1, suffixes[i]) = '\0';
  char *address = g_strchomp(name)[0] == '<' && g_str_has_suffix(name, ">") ? g_strrstr(name, " at ") : NULL;
  char *inner = skip_keyword(name, "<bytecode ");
  bool is_bytecode = inner && address && address > inner;
  if (address)
    g_strlcpy(address, is_bytecode ? "" : ">", 2);
  return g_string_chunk_insert_const(self->strings, is_bytecode ? inner : name);
}

/* The value of `|name value`, or NULL. */
static const char *find_field(const char *fields, const char *name) {
  for (const char *at = fields; at && (at = strstr(at, name)); at++)
    if (at == fields || at[-1] == '|')
      return at + strlen(name) + strspn(at + strlen(name), " ");
  return NULL;
}

static guint32 parse_number_field(const char *fields, const char *name, guint32 default_value) {
  const char *value = find_field(fields, name);
  return value && g_ascii_isdigit(*value) ? (guint32)MIN(g_ascii_strtoull(value, NULL, 10), EG_MAX_DEPTH)
                                          : default_value;
}

/* Terminates `name` before its fields, and returns them, or NULL. A name may itself contain "|". */
static char *split_fields(char *name) {
  static const char *const first_fields[] = {"|call diff", "|Recursion Depth", "|Tier", "|"};
  for (gsize i = 0; i < G_N_ELEMENTS(first_fields); i++) {
    char *fields = strstr(name, first_fields[i]);
    if (fields) {
      *fields = '\0';
      return fields + 1;
    }
  }
  return NULL;
}

static guint32 find_block_index(const EgTruffleLog *self, const char *logged_name) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->last_blocks, logged_name)) - 1;
}

static Block *get_block(const EgTruffleLog *self, guint32 index) {
  return index < self->blocks->len ? &g_array_index(self->blocks, Block, index) : NULL;
}

/* Until an outcome line gives the tier, the absence of `call diff` identifies the first tier. */
static void start_block(EgTruffleLog *self, char *name) {
  const char *fields = split_fields(name);
  name = g_strstrip(name);
  Block block = {find_field(fields, "call diff") ? 2 : 1, .is_loop = strstr(name, "<OSR") != NULL};
  g_array_append_val(self->blocks, block);
  g_hash_table_insert(self->last_blocks, g_string_chunk_insert_const(self->strings, name),
                      GUINT_TO_POINTER(self->blocks->len));
  g_ptr_array_set_size(self->callers, 0);
  g_ptr_array_add(self->callers, (char *)normalize_name(self, name));
  self->last_depth = 0;
}

static void close_block(EgTruffleLog *self, char *name) {
  split_fields(name);
  guint32 index = find_block_index(self, g_strstrip(name));
  Block *block = get_block(self, index);
  if (block && !block->is_closed && index + 1 < self->blocks->len)
    block->overlaps_until = self->blocks->len;
  if (block)
    block->is_closed = true;
}

static void record_outcome(EgTruffleLog *self, char *name, bool is_success) {
  const char *fields = split_fields(name);
  name = g_strstrip(name);
  while (skip_keyword(name, "id=") || skip_keyword(name, "engine="))
    name = g_strchug(name + strcspn(name, " "));
  Block *block = get_block(self, find_block_index(self, name));
  self->has_outcomes = true;
  if (!block || block->is_installed || block->has_failed)
    return;
  block->tier = parse_number_field(fields, "Tier", block->tier);
  *(is_success ? &block->is_installed : &block->has_failed) = true;
}

static const char *describe_state(EgTruffleLog *self, const char *state, const char *fields) {
  guint32 recursion = parse_number_field(fields, "Recursion Depth", 0);
  const char *forced = find_field(fields, "Forced");
  g_autofree char *description = g_str_equal(state, "Cutoff") && recursion > DEFAULT_RECURSION_LIMIT
                                     ? g_strdup_printf("%s, Recursion Depth %u", state, recursion)
                                     : g_strconcat(state, forced && *forced == 't' ? ", Forced" : "", NULL);
  return g_string_chunk_insert_const(self->strings, description);
}

/* `column` is where the name starts after the prefix. It gives the depth of a row without fields. */
static void add_row(EgTruffleLog *self, const char *state, char *name, gsize column) {
  Block *block = get_block(self, self->blocks->len - 1);
  const char *fields = split_fields(name);
  gsize root_column = strlen("Inline start ");
  guint32 depth = parse_number_field(
      fields, "Depth", column > root_column ? (guint32)MIN((column - root_column) / 2, EG_MAX_DEPTH) : 0);
  if (!block || block->is_closed)
    return;
  block->is_corrupt |= depth == 0 || depth > self->last_depth + 1;
  self->last_depth = depth;
  /* TraceInliningDetails also lists the callees of calls that were not inlined. */
  if (depth == 0 || depth > self->callers->len)
    return;
  EgRemark row = {.caller = self->callers->pdata[depth - 1],
                  .callee = normalize_name(self, g_strstrip(name)),
                  .reason = describe_state(self, state, fields),
                  .depth = depth,
                  .compilation = self->blocks->len,
                  .kind = g_str_equal(state, "Inlined") ? EG_REMARK_INLINED : EG_REMARK_MISSED};
  g_array_append_val(self->rows, row);
  g_ptr_array_set_size(self->callers, (int)depth);
  if (row.kind == EG_REMARK_INLINED)
    g_ptr_array_add(self->callers, (char *)row.callee);
}

/* `Inlined: name` or `Not inlined: name`, and on the next line `Reason: word`. They name no caller or tier.
 */
static bool read_standalone_line(EgTruffleLog *self, char *text) {
  char *reason = self->expects_reason ? skip_keyword(text, "Reason:") : NULL;
  char *inlined = skip_keyword(text, "Inlined: ");
  char *name = inlined ? inlined : skip_keyword(text, "Not inlined: ");
  self->expects_reason = name != NULL;
  if (reason)
    g_array_index(self->rows, EgRemark, self->rows->len - 1).reason =
        g_string_chunk_insert_const(self->strings, g_strstrip(reason));
  if (name)
    g_array_append_vals(self->rows,
                        &(EgRemark){.callee = normalize_name(self, g_strstrip(name)),
                                    .reason = "",
                                    .kind = inlined ? EG_REMARK_INLINED : EG_REMARK_MISSED},
                        1);
  return reason || name;
}

static void read_engine_line(EgTruffleLog *self, char *text) {
  static const char *const states[] = {"Inlined", "Cutoff", "Expanded", "Removed", "Indirect", "BailedOut"};
  char *rest;
  if ((rest = skip_keyword(text, "Inline start ")))
    start_block(self, rest);
  else if ((rest = skip_keyword(text, "Inline done ")))
    close_block(self, rest);
  else if ((rest = skip_keyword(text, "opt done ")))
    record_outcome(self, rest, true);
  else if ((rest = skip_keyword(text, "opt failed ")))
    record_outcome(self, rest, false);
  for (gsize i = 0; !rest && i < G_N_ELEMENTS(states); i++)
    if ((rest = skip_keyword(text, states[i])) && *rest == ' ')
      add_row(self, states[i], rest, (gsize)(rest - text) + strspn(rest, " "));
}

bool eg_truffle_log_read_line(EgTruffleLog *self, char *line, GError **error) {
  char *prefix = strstr(line, PREFIX);
  char *text = prefix ? prefix + strlen(PREFIX) : line;
  text += strspn(text, " \t");
  if (*text && !read_standalone_line(self, text) && prefix)
    read_engine_line(self, text);
  return MAX(self->rows->len, self->blocks->len) <= EG_MAX_REMARKS ||
         eg_set_error(error, EG_ERROR_LIMIT, _("The log has more than the limit of %u decisions."),
                      EG_MAX_REMARKS);
}

bool eg_truffle_log_finish(EgTruffleLog *self, EgRemarks *remarks, GError **error) {
  guint n_unusable = 0;
  for (guint32 i = 0, overlap_end = 0; i < self->blocks->len; i++) {
    Block *block = get_block(self, i);
    overlap_end = MAX(overlap_end, block->overlaps_until);
    block->is_corrupt |= !block->is_closed || i < overlap_end;
    n_unusable += (guint)block->is_corrupt;
  }
  guint32 first_compilation = remarks->items->len; /* keeps compilation numbers unique across logs */
  for (guint i = 0, number = 0, previous = 0; i < self->rows->len; i++) {
    EgRemark row = g_array_index(self->rows, EgRemark, i);
    const Block *block = get_block(self, row.compilation - 1);
    if (block && (block->is_corrupt || (self->has_outcomes && !block->is_installed)))
      continue;
    number += row.compilation != previous;
    previous = row.compilation;
    row.compilation = block ? first_compilation + number : 0;
    row.tier = block ? block->tier : 0;
    row.is_in_loop = block && block->is_loop;
    row.compiler = EG_COMPILER_TRUFFLE;
    row.matches_by_name = true;
    if (!eg_remarks_add(remarks, &row, error))
      return false;
  }
  g_autofree char *parse_error = g_strdup_printf(
      ngettext("%'u compilation is incomplete or interleaved with another, and is ignored.",
               "%'u compilations are incomplete or interleaved with others, and are ignored.", n_unusable),
      n_unusable);
  if (n_unusable > 0)
    eg_remarks_set_parse_error(remarks, parse_error);
  return true;
}

static bool read_remarks(EgInput *input, EgRemarks *remarks, GError **error) {
  g_autoptr(EgTruffleLog) log = eg_truffle_log_new();
  g_autoptr(GString) text = g_string_new(NULL);
  GError *failure = NULL;
  for (EgLine line = {0}; !failure && eg_lines_read_next(input, &line, &failure);) {
    eg_text_strip_escapes(text, line.text, line.length);
    eg_truffle_log_read_line(log, text->str, &failure);
  }
  if (failure)
    g_propagate_error(error, failure);
  return !failure && eg_truffle_log_finish(log, remarks, error);
}

const EgRemarkFormat eg_truffle_log_format = {eg_truffle_log_probe, read_remarks};
