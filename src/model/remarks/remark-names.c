#include "model/remarks/remark-names.h"

#include "base/id-map.h"
#include "model/profile/names.h"

struct EgRemarkNames {
  GHashTable *word_ids; /* from 1 */
  EgIdMap pair_ids;
  guint32 *firsts; /* for each pair */
  guint32 *nexts;  /* for each remark */
};

static bool is_constructor(const char *name, const char *own) {
  g_autofree char *scoped = eg_name_shorten(name, EG_NAME_SHORT);
  return g_str_has_prefix(scoped, own) && g_str_has_prefix(scoped + strlen(own), "::");
}

/* As GCC's linker plugin spells it, less the suffix of a clone or a stub. */
static char *normalize_name(const char *name) {
  g_autofree char *own = eg_name_shorten(name, EG_NAME_BARE);
  own[strcspn(own, ".@")] = '\0';
  if (own[0] == '~' || g_str_has_prefix(own, "__dt_"))
    return g_strdup("__dt");
  if (is_constructor(name, own) || g_str_has_prefix(own, "__ct_"))
    return g_strdup("__ct");
  if (g_str_has_prefix(own, "{lambda"))
    return g_strdup("operator()");
  /* A declaration starts with its return type. */
  const char *start = own;
  for (const char *at = own; *at && !g_str_has_prefix(start, "operator"); at++)
    start = strchr(" *&", *at) ? at + 1 : start;
  return g_strdup(start);
}

bool eg_have_different_scopes(const char *first, const char *second) {
  g_autofree char *one = eg_name_shorten(first, EG_NAME_SHORT);
  g_autofree char *other = eg_name_shorten(second, EG_NAME_SHORT);
  const char *scope_end = strstr(one, "::");
  return scope_end && strstr(other, "::") && strncmp(one, other, (gsize)(scope_end - one) + 2) != 0;
}

/* A log's names are interned and much repeated, so `known` keeps the id of each. */
static guint32 intern_word(EgRemarkNames *self, GHashTable *known, const char *name) {
  gpointer id = g_hash_table_lookup(known, name);
  if (id)
    return GPOINTER_TO_UINT(id);
  g_autofree char *word = normalize_name(name);
  if (!(id = g_hash_table_lookup(self->word_ids, word))) {
    id = GUINT_TO_POINTER(g_hash_table_size(self->word_ids) + 1);
    g_hash_table_insert(self->word_ids, g_steal_pointer(&word), id);
  }
  g_hash_table_insert(known, (char *)name, id);
  return GPOINTER_TO_UINT(id);
}

EgRemarkNames *eg_remark_names_new(const EgRemarks *remarks) {
  EgRemarkNames *self = g_new(EgRemarkNames, 1);
  *self = (EgRemarkNames){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .firsts = g_new(guint32, remarks->items->len + 1),
                          .nexts = g_new(guint32, remarks->items->len + 1)};
  eg_id_map_init(&self->pair_ids);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0, n_pairs = 0; i < remarks->items->len; i++) {
    const EgRemark *remark = eg_remarks_get_item(remarks, i);
    if (!remark->caller || !remark->callee || remark->matches_by_name)
      continue;
    guint32 caller = intern_word(self, known, remark->caller);
    guint32 pair =
        eg_id_map_intern(&self->pair_ids, caller, intern_word(self, known, remark->callee), n_pairs);
    self->nexts[i] = pair < n_pairs ? self->firsts[pair] : EG_INVALID_INDEX;
    self->firsts[pair] = i;
    n_pairs += pair == n_pairs;
  }
  return self;
}

void eg_remark_names_free(EgRemarkNames *self) {
  g_hash_table_unref(self->word_ids);
  eg_id_map_clear(&self->pair_ids);
  g_free(self->firsts);
  g_free(self->nexts);
  g_free(self);
}

static guint32 find_word(const EgRemarkNames *self, const char *name) {
  g_autofree char *word = normalize_name(name);
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->word_ids, word));
}

guint32 eg_remark_names_find_first(const EgRemarkNames *self, const char *caller, const char *callee) {
  guint32 pair = eg_id_map_lookup(&self->pair_ids, find_word(self, caller), find_word(self, callee));
  return pair == EG_INVALID_INDEX ? EG_INVALID_INDEX : self->firsts[pair];
}

guint32 eg_remark_names_find_next(const EgRemarkNames *self, guint32 remark) {
  return self->nexts[remark];
}
