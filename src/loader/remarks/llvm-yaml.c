/* LLVM's optimisation records: clang's -fsave-optimization-record, and rustc's -Zremark-dir. */

#include "base/error.h"
#include "loader/common/lines.h"
#include "loader/common/remark-format.h"
#include "loader/remarks/messages.h"

#include <glib/gi18n.h>
#include <yaml.h>

/* A record, its arguments, one argument, and that one's position. */
constexpr int MAX_NESTING = 4;

typedef struct {
  GString *keys[MAX_NESTING + 1]; /* of the value being read, at each depth; empty if a key comes next */
  guint depth;
  bool is_about_inlining;
  GString *file;
  GString *message; /* the arguments' values, in order */
  EgRemark remark;
} Record;

static void read_value(Record *record, const char *value) {
  const char *outer = record->keys[1]->str;
  const char *key = record->keys[record->depth]->str;
  if (record->depth == 1 && g_str_equal(key, "Pass"))
    record->is_about_inlining = g_str_has_suffix(value, "inline");
  else if (record->depth == 3 && g_str_equal(outer, "Args"))
    g_string_append(record->message, value);
  else if (record->depth != 2 || !g_str_equal(outer, "DebugLoc"))
    return;
  else if (g_str_equal(key, "File"))
    g_string_assign(record->file, value);
  else if (g_str_equal(key, "Line") || g_str_equal(key, "Column"))
    *(*key == 'L' ? &record->remark.line : &record->remark.column) =
        (guint32)g_ascii_strtoull(value, NULL, 10);
}

static bool finish_record(Record *record, EgRemarks *remarks, GError **error) {
  record->remark.compiler =
      g_str_has_suffix(record->file->str, ".rs") ? EG_COMPILER_RUSTC : EG_COMPILER_CLANG;
  record->remark.file = record->remark.line ? record->file->str : NULL;
  bool is_added =
      !record->is_about_inlining || eg_add_llvm_message(remarks, record->remark, record->message->str, error);
  g_string_truncate(record->file, 0);
  g_string_truncate(record->message, 0);
  record->remark = (EgRemark){0};
  record->is_about_inlining = false;
  return is_added;
}

static bool read_event(Record *record, const yaml_event_t *event, EgRemarks *remarks, GError **error) {
  switch (event->type) {
  case YAML_MAPPING_START_EVENT:
  case YAML_SEQUENCE_START_EVENT:
    if (record->depth == MAX_NESTING)
      return eg_set_error(error, EG_ERROR_CORRUPT, _("Line %lu is nested deeper than any remark."),
                          (gulong)event->start_mark.line + 1);
    g_string_truncate(record->keys[++record->depth], 0);
    return true;
  case YAML_MAPPING_END_EVENT:
  case YAML_SEQUENCE_END_EVENT:
    g_string_truncate(record->keys[--record->depth], 0);
    return record->depth > 0 || finish_record(record, remarks, error);
  case YAML_SCALAR_EVENT:
    if (record->keys[record->depth]->len == 0) {
      g_string_assign(record->keys[record->depth], (const char *)event->data.scalar.value);
    } else {
      read_value(record, (const char *)event->data.scalar.value);
      g_string_truncate(record->keys[record->depth], 0);
    }
    return true;
  default:
    return true;
  }
}

static int feed_parser(void *input, unsigned char *buffer, size_t size, size_t *n_read) {
  gsize available;
  const guint8 *bytes = eg_input_peek(input, 1, &available);
  memcpy(buffer, bytes, *n_read = MIN(size, available));
  return eg_input_skip(input, *n_read);
}

static bool read_records(EgInput *input, EgRemarks *remarks, GError **error) {
  g_autoptr(GString) file = g_string_new(NULL);
  g_autoptr(GString) message = g_string_new(NULL);
  Record record = {.file = file, .message = message};
  for (gsize i = 0; i < G_N_ELEMENTS(record.keys); i++)
    record.keys[i] = g_string_new(NULL);
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input(&parser, feed_parser, input);

  bool is_ok = true;
  for (bool has_ended = false; is_ok && !has_ended;) {
    yaml_event_t event;
    is_ok = yaml_parser_parse(&parser, &event)
                ? read_event(&record, &event, remarks, error)
                : eg_set_error(error, EG_ERROR_CORRUPT, _("The YAML is damaged at line %lu: %s."),
                               (gulong)parser.problem_mark.line + 1, parser.problem ? parser.problem : "");
    has_ended = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
  for (gsize i = 0; i < G_N_ELEMENTS(record.keys); i++)
    g_string_free(record.keys[i], true);
  return is_ok;
}

static bool starts_with_record(const char *prefix, gsize length) {
  const char *end = prefix + length;
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&prefix, end, &line);)
    if (line.length > 0 && line.text[0] != '#')
      return line.length > 5 && memcmp(line.text, "--- !", 5) == 0 && g_ascii_isupper(line.text[5]);
  return false;
}

const EgRemarkFormat eg_llvm_yaml_format = {starts_with_record, read_records};
