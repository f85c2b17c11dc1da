#include "loader/common/hybrid-events.h"

/* Returns `cycles:u` for `cpu_core/cycles/u` and `cpu_atom/cycles:u/`, or NULL if `name` has no core type. */
static char *strip_core_type(const char *name) {
  static const char *const pmu_prefixes[] = {"cpu_core/", "cpu_atom/", "cpu_lowpower/",
                                             "armv8_",    "armv9_",    "apple_"};
  g_auto(GStrv) parts = g_strsplit(name, "/", 3);
  for (gsize i = 0; i < G_N_ELEMENTS(pmu_prefixes) && g_strv_length(parts) == 3; i++)
    if (g_str_has_prefix(name, pmu_prefixes[i]))
      return g_strconcat(parts[1], *parts[2] && *parts[2] != ':' ? ":" : "", parts[2], NULL);
  return NULL;
}

/* An event that was requested twice counts the same occurrences twice, so only its first copy is merged. */
void eg_merge_hybrid_events(EgBuilder *builder) {
  const EgProfile *profile = eg_builder_peek_profile(builder);
  g_autoptr(GHashTable) first_events =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL); /* -> id + 1 */
  g_autoptr(GHashTable) seen_names = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0, count = profile->n_events; i < count; i++) {
    EgEvent event = profile->events[i];
    g_autofree char *name =
        g_hash_table_add(seen_names, (gpointer)event.name) ? strip_core_type(event.name) : NULL;
    guint32 first = name ? GPOINTER_TO_UINT(g_hash_table_lookup(first_events, name)) - 1 : EG_INVALID_INDEX;
    if (name && first == EG_INVALID_INDEX)
      g_hash_table_insert(first_events, g_steal_pointer(&name), GUINT_TO_POINTER(i + 1));
    if (first == EG_INVALID_INDEX || profile->events[first].unit != event.unit)
      continue;
    guint32 merged = profile->events[first].merged_into;
    if (merged == EG_INVALID_INDEX)
      merged = eg_builder_add_event(builder, name, event.unit);
    eg_builder_merge_event(builder, first, merged);
    eg_builder_merge_event(builder, i, merged);
  }
}
