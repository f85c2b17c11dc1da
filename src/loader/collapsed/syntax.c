#include "loader/collapsed/syntax.h"

/* Removes the last word of `line` and parses it into `count`, if it is a count that follows a blank. */
static bool strip_count(EgLine *line, EgCount *count) {
  const char *end = line->text + line->length;
  const char *start = end;
  while (start > line->text && !eg_is_blank(start[-1]))
    start--;
  if (start == line->text || !eg_count_parse(start, end, count))
    return false;
  while (start > line->text && eg_is_blank(start[-1]))
    start--;
  line->length = (gsize)(start - line->text);
  return true;
}

EgLineKind eg_collapsed_parse_line(EgLine *line, guint n_counts, EgCount *counts) {
  gsize indent = 0;
  while (indent < line->length && eg_is_blank(line->text[indent]))
    indent++;
  bool has_hash = indent < line->length && line->text[indent] == '#';
  if (line->length == 0 || (has_hash && indent + 1 < line->length && eg_is_blank(line->text[indent + 1])))
    return EG_LINE_IGNORED;
  for (guint i = n_counts; i-- > 0;)
    if (!strip_count(line, &counts[i]))
      return has_hash ? EG_LINE_IGNORED : EG_LINE_BAD;
  return memchr(line->text, '\0', line->length) ? EG_LINE_BAD : EG_LINE_STACK;
}

/* Matches `main;work`, but not a semicolon that precedes a blank or ends the line, as in prose and code. */
static bool has_callers(const EgLine *stack) {
  for (gsize i = 1; i + 1 < stack->length; i++)
    if (stack->text[i] == ';' && !eg_is_blank(stack->text[i + 1]))
      return true;
  return false;
}

/* Logs, tables and settings also end their lines in numbers, but in columns or after punctuation. */
static bool is_plausible_name(const EgLine *stack) {
  if (stack->length == 0)
    return false;
  const char *last = stack->text + stack->length - 1;
  bool has_letter = false;
  for (const char *at = stack->text; at <= last; at++) {
    if (*at == '\t' || (*at == ' ' && at < last && at[1] == ' '))
      return false;
    has_letter |= g_ascii_isalpha(*at) || (guchar)*at >= 0x80;
  }
  bool is_operator = g_strstr_len(stack->text, (gssize)stack->length, "operator") != NULL;
  return has_letter && (is_operator || !strchr(",:;=|", *last));
}

typedef struct {
  guint n_invalid;
  guint n_stacks;
  guint n_with_callers;
  guint n_single_frames;
  guint n_with_two_counts;
} LineStatistics;

static LineStatistics collect_line_statistics(const char *prefix, gsize length) {
  LineStatistics statistics = {0};
  const char *end = prefix + length;
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&prefix, end, &line);) {
    EgCount count;
    EgLineKind kind = eg_collapsed_parse_line(&line, 1, &count);
    statistics.n_invalid += kind == EG_LINE_BAD;
    if (kind != EG_LINE_STACK)
      continue;
    statistics.n_stacks++;
    statistics.n_with_two_counts += (guint)strip_count(&line, &count);
    if (has_callers(&line))
      statistics.n_with_callers++;
    else if (is_plausible_name(&line))
      statistics.n_single_frames++;
  }
  return statistics;
}

/* A name can end in a number too, but is unlikely to in four of five lines. */
guint eg_collapsed_detect_counts_per_line(const char *prefix, gsize length) {
  LineStatistics statistics = collect_line_statistics(prefix, length);
  return statistics.n_with_two_counts > 1 &&
                 statistics.n_with_two_counts >= statistics.n_stacks - statistics.n_stacks / 5
             ? 2
             : 1;
}

/* Many texts have lines that end in a number. Stacks with callers allow more invalid lines, such as a title,
 * than single frames do. */
bool eg_collapsed_probe(const char *prefix, gsize length) {
  if (memchr(prefix, '\0', MIN(length, 512)))
    return false;
  LineStatistics statistics = collect_line_statistics(prefix, length);
  guint n_plausible = statistics.n_with_callers + statistics.n_single_frames;
  guint n_implausible = statistics.n_invalid + statistics.n_stacks - n_plausible;
  if (n_plausible == 0) /* The prefix may contain only comments. */
    return n_implausible == 0 && length >= EG_PROBE_SIZE && memchr(prefix, '#', length);
  return n_implausible <=
         statistics.n_single_frames / 5 + (statistics.n_with_callers ? statistics.n_with_callers + 2 : 0);
}
