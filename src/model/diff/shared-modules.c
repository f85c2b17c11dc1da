#include "model/diff/shared-modules.h"

bool *eg_flag_shared_modules(const EgProfile *profile, const EgProfile *other) {
  bool *is_shared = g_new0(bool, profile->n_modules);
  g_autoptr(GHashTable) by_hash = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GHashTable) by_build_id = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < other->n_modules; i++) {
    const EgModule *module = &other->modules[i];
    g_hash_table_insert(by_hash, (gpointer)&module->build_hash, (gpointer)module);
    if (module->build_id)
      g_hash_table_insert(by_build_id, (gpointer)module->build_id, (gpointer)module);
  }
  for (guint32 i = 0; i < profile->n_modules; i++) {
    const EgModule *module = &profile->modules[i];
    const EgModule *candidate = module->build_id ? g_hash_table_lookup(by_build_id, module->build_id) : NULL;
    if (!candidate)
      candidate = g_hash_table_lookup(by_hash, &module->build_hash);
    is_shared[i] = candidate && eg_module_is_same_build(module, candidate);
  }
  return is_shared;
}
