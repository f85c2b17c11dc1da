/* GCC's -fsave-optimization-record: [metadata, passes, records]. A record's message is the line of -fopt-info
 * split into an array, so its text identifies an inlining remark. */

#include "base/json.h"
#include "loader/common/remark-format.h"
#include "loader/remarks/messages.h"

static void append_string(EgJson *json, GString *text) {
  const char *string = eg_json_read_string(json);
  g_string_append(text, string ? string : "");
}

static void read_message(EgJson *json, GString *message) {
  for (bool is_array = eg_json_enter_array(json); is_array && eg_json_read_next_item(json);) {
    if (eg_json_peek(json) == EG_JSON_STRING)
      append_string(json, message);
    else if (eg_json_enter_object(json))
      while (eg_json_read_next_member(json))
        if (eg_json_key_equals(json, "symtab_node"))
          append_string(json, message);
  }
}

static void read_location(EgJson *json, GString *file, EgRemark *remark) {
  for (bool is_object = eg_json_enter_object(json); is_object && eg_json_read_next_member(json);) {
    if (eg_json_key_equals(json, "file"))
      append_string(json, file);
    else if (eg_json_key_equals(json, "line"))
      remark->line = (guint32)eg_json_read_integer(json, 0);
    else if (eg_json_key_equals(json, "column"))
      remark->column = (guint32)eg_json_read_integer(json, 0);
  }
}

static bool read_record(EgJson *json, EgRemarks *remarks, GError **error) {
  g_autoptr(GString) file = g_string_new(NULL);
  g_autoptr(GString) message = g_string_new(NULL);
  EgRemark remark = {.compiler = EG_COMPILER_GCC};
  bool is_note = false;
  for (bool is_object = eg_json_enter_object(json); is_object && eg_json_read_next_member(json);) {
    if (eg_json_key_equals(json, "kind"))
      is_note = g_strcmp0(eg_json_read_string(json), "note") == 0;
    else if (eg_json_key_equals(json, "location"))
      read_location(json, file, &remark);
    else if (eg_json_key_equals(json, "message"))
      read_message(json, message);
  }
  remark.file = remark.line ? file->str : NULL;
  return is_note || eg_add_gcc_message(remarks, remark, message->str, error);
}

static bool read_records(EgInput *input, EgRemarks *remarks, GError **error) {
  g_autoptr(EgJson) json = eg_json_new(input, NULL);
  if (eg_json_enter_array(json))
    for (guint part = 0; eg_json_read_next_item(json); part++)
      for (bool are_records = part == 2 && eg_json_enter_array(json);
           are_records && eg_json_read_next_item(json);)
        if (!read_record(json, remarks, error))
          return false;
  return eg_json_finish(json, error);
}

static bool starts_with_metadata(const char *prefix, gsize length) {
  const char *object = eg_json_probe(prefix, length) ? memchr(prefix, '{', length) : NULL;
  return object && memchr(prefix, '[', (gsize)(object - prefix)) &&
         eg_json_prefix_has_member(object, length - (gsize)(object - prefix),
                                   (const char *[]){"generator", NULL});
}

const EgRemarkFormat eg_gcc_json_format = {starts_with_metadata, read_records};
