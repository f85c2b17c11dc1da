#include "support.h"

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"

static EgJson *create_reader(const char *text) {
  return eg_json_new_for_text(text, strlen(text));
}

static void test_unread_and_mistyped_values_are_skipped(void) {
  g_autoptr(EgJson) json =
      create_reader("{\"a\": [{\"b\": 0}], \"b\": [1.9e1, \"2\", [3], 1e99, -4], \"c\": \"\\u00e9\"}");
  g_autoptr(GString) actual = g_string_new(NULL);
  g_assert_true(eg_json_enter_object(json));
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "c"))
      g_string_append(actual, eg_json_read_string(json));
    else if (eg_json_key_equals(json, "b") && eg_json_enter_array(json))
      while (eg_json_read_next_item(json))
        g_string_append_printf(actual, "%d ", (int)eg_json_read_integer(json, 7));
  g_assert_cmpstr(actual->str, ==, "19 7 7 7 -4 é");
  g_assert_true(eg_json_finish(json, NULL));
}

static void assert_fails(const char *text, int code, const char *expected) {
  g_autoptr(EgJson) json = create_reader(text);
  g_autoptr(GError) error = NULL;
  eg_json_skip(json);
  g_assert_false(eg_json_finish(json, &error));
  g_assert_error(error, EG_ERROR, code);
  g_assert_nonnull(strstr(error->message, expected));
}

static void test_errors_name_offset_or_limit(void) {
  g_autofree char *deep = g_strnfill(EG_MAX_JSON_DEPTH + 1, '[');
  g_autofree char *unterminated = g_strnfill(EG_MAX_LINE_BYTES + (1U << 20), 'x');
  unterminated[0] = '"';
  assert_fails("{\"a\": [1, 2", EG_ERROR_CORRUPT, "ends at byte 11");
  assert_fails("{\"a\": 1} {", EG_ERROR_CORRUPT, "damaged at byte 10");
  assert_fails(deep, EG_ERROR_LIMIT, "nested deeper");
  assert_fails(unterminated, EG_ERROR_LIMIT, "64 MiB");
}

void add_tests(void) {
  g_test_add_func("/json/skipped-values", test_unread_and_mistyped_values_are_skipped);
  g_test_add_func("/json/failures", test_errors_name_offset_or_limit);
}
