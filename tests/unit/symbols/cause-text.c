#include "describe/cause-text.h"

#include "support.h"

static void test_every_code_has_its_own_text(void) {
  g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_assert_null(eg_cause_describe(&(EgCause){EG_CAUSE_NONE}));
  for (guint code = EG_CAUSE_NONE + 1; code < EG_N_CAUSE_CODES; code++) {
    char *text = eg_cause_describe(&(EgCause){(EgCauseCode)code, {"first", "second"}, 2});
    g_assert_nonnull(text);
    g_assert_true(g_hash_table_add(texts, text));
  }
}

void add_tests(void) {
  g_test_add_func("/cause-text/every-code-has-its-own-text", test_every_code_has_its_own_text);
}
