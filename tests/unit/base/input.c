#include "support.h"

#include "base/input.h"

#include <glib/gstdio.h>

#define MARK "\xef\xbb\xbf"

constexpr gsize MAPPED_WINDOW_SIZE = 4U << 20; /* as in input.c */

static EgInput *open_text(const char *text) {
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  EgInput *input = eg_input_open(path, NULL, NULL);
  g_unlink(path);
  return input;
}

/* Consumes all available bytes after each peek, so that no peek spans two windows. */
static void assert_contents(EgInput *input, const char *expected) {
  g_autoptr(GString) actual = g_string_new(NULL);
  for (gsize available = 1; available > 0;) {
    const guint8 *bytes = eg_input_peek(input, 1, &available);
    g_string_append_len(actual, (const char *)bytes, (gssize)available);
    g_assert_true(eg_input_skip(input, available));
  }
  g_assert_cmpmem(actual->str, actual->len, expected, strlen(expected));
  g_assert_true(eg_input_check_error(input, NULL));
  g_assert_false(eg_input_is_truncated(input));
}

static void assert_decoded_text(const char *text, const char *expected) {
  g_autoptr(EgInput) input = open_text(text);
  eg_input_remove_byte_order_marks(input);
  assert_contents(input, expected);
}

static void test_marks_are_removed(void) {
  assert_decoded_text(MARK, "");
  assert_decoded_text(MARK MARK "x\n", "x\n");
  assert_decoded_text("x\n" MARK "y" MARK MARK "z\n" MARK, "x\nyz\n");
}

static void test_similar_bytes_are_kept(void) {
  const char *const texts[] = {"\xef", "x\xef\xbb", "\xef\xbb\xbe\xef\xef\xbf\xbd", "\xbb\xbf"};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    assert_decoded_text(texts[i], texts[i]);
}

static void test_mark_at_window_boundary(void) {
  for (gsize offset = MAPPED_WINDOW_SIZE - 3; offset <= MAPPED_WINDOW_SIZE + 1; offset++) {
    g_autofree char *padding = g_strnfill(offset, 'x');
    g_autofree char *text = g_strconcat(padding, MARK "y", NULL);
    g_autofree char *expected = g_strconcat(padding, "y", NULL);
    assert_decoded_text(text, expected);
  }
}

static void test_binary_input_keeps_marks(void) {
  g_autoptr(EgInput) input = open_text(MARK "x\n" MARK);
  assert_contents(input, MARK "x\n" MARK);
}

void add_tests(void) {
  g_test_add_func("/input/marks-are-removed", test_marks_are_removed);
  g_test_add_func("/input/similar-bytes-are-kept", test_similar_bytes_are_kept);
  g_test_add_func("/input/mark-at-window-boundary", test_mark_at_window_boundary);
  g_test_add_func("/input/binary-input-keeps-marks", test_binary_input_keeps_marks);
}
