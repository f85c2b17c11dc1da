#include "loader/julia/completion.h"

static int compare_keys(gconstpointer a, gconstpointer b, gpointer keys) {
  return strcmp(((char **)keys)[*(const guint32 *)a], ((char **)keys)[*(const guint32 *)b]);
}

guint32 *eg_julia_complete_keys(const GPtrArray *keys) {
  g_autofree guint32 *sorted = g_new(guint32, keys->len + 1);
  for (guint32 i = 0; i < keys->len; i++)
    sorted[i] = i;
  g_qsort_with_data(sorted, (int)keys->len, sizeof *sorted, compare_keys, keys->pdata);

  /* In sorted order, the keys with a given prefix directly follow it. `longest` is the sorted index of the
   * completion of `next`. */
  guint32 *completions = g_new(guint32, keys->len + 1);
  for (guint32 i = keys->len, longest = 0; i-- > 0;) {
    const char *key = keys->pdata[sorted[i]];
    const char *next = i + 1 < keys->len ? keys->pdata[sorted[i + 1]] : NULL;
    bool is_repeat = next && g_str_equal(next, key);
    bool is_ambiguous = longest + 1 < keys->len && g_str_has_prefix(keys->pdata[sorted[longest + 1]], key);
    if (!is_repeat && (!next || !g_str_has_prefix(next, key) || is_ambiguous))
      longest = i;
    completions[sorted[i]] = sorted[longest];
  }
  return completions;
}
