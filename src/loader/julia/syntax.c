#include "loader/julia/syntax.h"

#include "base/text.h"
#include "loader/common/lines.h"

#define RULER "╎"
constexpr guint64 RULER_INTERVAL = 5;

/* Returns `text` without terminal escape sequences, and with no-break spaces replaced. */
static EgSpan strip_formatting(EgSpan text, GString *buffer) {
  if (!eg_span_find(text, "\033") && !eg_span_find(text, EG_NO_BREAK_SPACE))
    return text;
  eg_text_strip_escapes(buffer, text.start, eg_span_get_length(text));
  eg_text_replace_no_break_spaces(buffer);
  return (EgSpan){buffer->str, buffer->str + buffer->len};
}

/* Strips the prefix of a quoted reply, a source comment or a Markdown code span. */
static EgSpan strip_quote_prefix(EgSpan text) {
  while (!eg_span_is_empty(text) && *text.start && strchr(" \t>#`", *text.start))
    text.start++;
  return eg_span_trim(text);
}

static bool consume_count(EgSpan *text, guint64 *count) {
  EgSpan rest = eg_span_trim(*text);
  if (!eg_span_consume_number(&rest, 10, count) || *count > G_MAXUINT32 ||
      !eg_span_consume_prefix(&rest, " "))
    return false;
  *text = eg_span_trim(rest);
  return true;
}

/* `?` and -1 stand for no line. */
static bool consume_line_number(EgSpan *text, guint32 *line) {
  guint64 number = 0;
  if (!eg_span_consume_prefix(text, "?") && !eg_span_consume_prefix(text, "-1") &&
      !eg_span_consume_number(text, 10, &number))
    return false;
  *line = number <= G_MAXUINT32 ? (guint32)number : 0;
  return true;
}

/* `FILE:LINE; FUNCTION`, with two spaces for the semicolon since 1.12. */
static void split_location(EgSpan text, EgJuliaLine *row) {
  row->function = text;
  for (const char *colon = text.start; (colon = eg_span_find((EgSpan){colon, text.end}, ":")); colon++) {
    EgSpan rest = {colon + 1, text.end};
    guint32 line;
    if (consume_line_number(&rest, &line) && (eg_span_is_empty(rest) || eg_span_consume_prefix(&rest, ";") ||
                                              eg_span_consume_prefix(&rest, " "))) {
      row->file = (EgSpan){text.start, colon};
      row->line = line;
      row->function = eg_span_trim(rest);
      return;
    }
  }
}

/* Beyond half the terminal's width the indent stops growing, and `+N ` gives the remaining depth. */
static EgJuliaLineKind parse_tree_row(EgSpan text, EgJuliaLine *row) {
  bool is_unindented = false;
  for (;; row->depth++) {
    if (eg_span_consume_prefix(&text, RULER))
      is_unindented |= row->depth % RULER_INTERVAL != RULER_INTERVAL - 1;
    else if (!eg_span_consume_prefix(&text, " "))
      break;
  }
  const char *plus = text.start;
  guint64 extra;
  if (eg_span_consume_prefix(&text, "+")) {
    if (!eg_span_consume_number(&text, 10, &extra) || extra > G_MAXUINT32)
      return EG_JULIA_MALFORMED_ROW;
    row->depth += extra + (guint64)(text.start - plus) + 1;
  }
  if (!consume_count(&text, &row->count))
    return EG_JULIA_MALFORMED_ROW;
  split_location(text, row);
  return is_unindented ? EG_JULIA_UNINDENTED_ROW : EG_JULIA_TREE_ROW;
}

/* `COUNT OVERHEAD FILE LINE FUNCTION`, where the file can hold spaces. */
static bool parse_flat_row(EgSpan text, EgJuliaLine *row) {
  if (!consume_count(&text, &row->count) || !consume_count(&text, &row->overhead))
    return false;
  row->function = text;
  EgSpan rest = text;
  for (EgSpan word, file = eg_span_consume_word(&rest);
       !eg_span_is_empty(word = eg_span_consume_word(&rest));) {
    EgSpan number = word;
    if (consume_line_number(&number, &row->line) && eg_span_is_empty(number)) {
      row->file = file;
      row->function = eg_span_trim(rest);
      return true;
    }
    file.end = word.end;
  }
  row->line = 0;
  return true;
}

static EgSpan consume_label(EgSpan *text) {
  EgSpan rest = *text;
  guint64 id;
  bool is_thread = eg_span_consume_prefix(&rest, "Thread ") && eg_span_consume_number(&rest, 10, &id);
  if (!is_thread && !(eg_span_consume_prefix(&rest, "Task 0x") && eg_span_consume_number(&rest, 16, &id)))
    return (EgSpan){text->start, text->start};
  if (is_thread && eg_span_starts_with(rest, " (") && eg_span_find(rest, ")"))
    rest.start = eg_span_find(rest, ")") + 1;
  EgSpan label = {text->start, rest.start};
  *text = eg_span_trim(rest);
  return label;
}

static bool parse_title(EgSpan text, EgJuliaLine *title) {
  title->labels[0] = consume_label(&text);
  title->labels[1] = consume_label(&text);
  title->has_total = eg_span_consume_prefix(&text, "Total snapshots: ") &&
                     eg_span_consume_number(&text, 10, &title->count) && title->count <= G_MAXUINT32;
  return title->has_total || (eg_span_is_empty(text) && !eg_span_is_empty(title->labels[0]));
}

static bool is_flat_heading(EgSpan text) {
  static const char *const columns[] = {"Count", "Overhead", "File", "Line", "Function"};
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    if (!eg_span_starts_with(eg_span_consume_word(&text), columns[i]))
      return false;
  return true;
}

EgJuliaLine eg_julia_parse_line(EgSpan text, GString *buffer) {
  EgJuliaLine line = {0};
  text = strip_quote_prefix(strip_formatting(text, buffer));
  EgSpan row = text;
  eg_span_consume_number(&row, 10, &line.overhead);
  if (eg_span_consume_prefix(&row, RULER))
    line.kind = line.overhead <= G_MAXUINT32 ? parse_tree_row(row, &line) : EG_JULIA_MALFORMED_ROW;
  else if (eg_span_starts_with(text, "Overhead " RULER))
    line.kind = EG_JULIA_TREE_HEADING;
  else if (is_flat_heading(text))
    line.kind = EG_JULIA_FLAT_HEADING;
  else if (parse_title(text, &line))
    line.kind = EG_JULIA_TITLE;
  else if (parse_flat_row(text, &line))
    line.kind = EG_JULIA_FLAT_ROW;
  return line;
}

bool eg_julia_probe(const char *prefix, gsize length) {
  EgSpan text = {prefix, prefix + length};
  if (!eg_span_find(text, RULER) && !eg_span_find(text, "Overhead"))
    return false;
  g_autoptr(GString) buffer = g_string_new(NULL);
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&text.start, text.end, &line);) {
    EgJuliaLine parsed = eg_julia_parse_line(eg_line_get_span(&line), buffer);
    if (parsed.kind == EG_JULIA_TREE_HEADING || parsed.kind == EG_JULIA_FLAT_HEADING ||
        (parsed.kind != EG_JULIA_FLAT_ROW && !eg_span_is_empty(parsed.file)))
      return true;
  }
  return false;
}
