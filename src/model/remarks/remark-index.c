#include "model/remarks/remark-index.h"

#include "base/id-map.h"
#include "model/profile/names.h"
#include "model/remarks/remark-files.h"
#include "model/remarks/remark-names.h"

/* The remarks for one line, or one pair of names, form a list. */
typedef struct {
  guint32 remark;
  guint32 common_component_count;
  guint32 previous; /* or EG_INVALID_INDEX */
} Entry;

struct EgRemarkIndex {
  EgRemarks *remarks; /* borrowed */
  GArray *entries;
  GArray *list_ends;
  EgIdMap by_line;      /* (line, file) -> list */
  GHashTable *by_names; /* see join_names(); -> list + 1 */
  EgRemarkNames *names;
  bool has_positionless_remarks;
  guint8 *is_matched;
};

typedef enum { NAMES_DIFFER, NAMES_UNKNOWN, NAMES_SIMILAR, NAMES_EQUAL } NameMatch;

static void append_entry(EgRemarkIndex *self, guint32 list, guint32 remark, guint32 common_component_count) {
  if (list == self->list_ends->len)
    g_array_append_vals(self->list_ends, &(guint32){EG_INVALID_INDEX}, 1);
  guint32 *end = &g_array_index(self->list_ends, guint32, list);
  g_array_append_vals(self->entries, &(Entry){remark, common_component_count, *end}, 1);
  *end = self->entries->len - 1;
}

/* `caller` may be NULL. */
static char *join_names(const char *caller, const char *callee) {
  return g_strjoin("\n", callee, caller, NULL);
}

static void index_by_names(EgRemarkIndex *self, guint32 index) {
  const EgRemark *remark = eg_remarks_get_item(self->remarks, index);
  g_autofree char *names = join_names(remark->caller, remark->callee);
  if (!g_hash_table_contains(self->by_names, names))
    g_hash_table_insert(self->by_names, g_strdup(names), GUINT_TO_POINTER(self->list_ends->len + 1));
  append_entry(self, GPOINTER_TO_UINT(g_hash_table_lookup(self->by_names, names)) - 1, index, 0);
}

/* With link-time optimisation, GCC has no positions for its final decisions. */
static bool lacks_position(const EgRemark *remark) {
  return remark->compiler == EG_COMPILER_GCC && !remark->line;
}

EgRemarkIndex *eg_remark_index_new(const EgProfile *profile, EgRemarks *remarks) {
  EgRemarkIndex *self = g_new(EgRemarkIndex, 1);
  *self = (EgRemarkIndex){.remarks = remarks,
                          .entries = g_array_new(false, false, sizeof(Entry)),
                          .list_ends = g_array_new(false, false, sizeof(guint32)),
                          .by_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .names = eg_remark_names_new(remarks),
                          .is_matched = g_new0(guint8, remarks->items->len + 1)};
  eg_id_map_init(&self->by_line);
  g_autoptr(EgRemarkFiles) files = eg_remark_files_new(profile);
  const EgRemark *resolved = NULL;
  const GArray *matches = NULL;
  for (guint32 i = 0; i < remarks->items->len; i++) {
    const EgRemark *remark = eg_remarks_get_item(remarks, i);
    if (remark->matches_by_name && remark->callee)
      index_by_names(self, i);
    self->has_positionless_remarks |= lacks_position(remark);
    if (!resolved || resolved->file != remark->file || resolved->directory != remark->directory)
      matches = eg_remark_files_find(files, remark->file, remark->directory);
    resolved = remark;
    for (guint j = 0; j < matches->len; j++) {
      const EgFileMatch *match = &g_array_index(matches, EgFileMatch, j);
      append_entry(self,
                   eg_id_map_intern(&self->by_line, remark->line, (gsize)match->file, self->list_ends->len),
                   i, match->common_component_count);
    }
  }
  return self;
}

void eg_remark_index_free(EgRemarkIndex *self) {
  g_array_unref(self->entries);
  g_array_unref(self->list_ends);
  eg_id_map_clear(&self->by_line);
  g_hash_table_unref(self->by_names);
  eg_remark_names_free(self->names);
  g_free(self->is_matched);
  g_free(self);
}

static const Entry *get_entry(const EgRemarkIndex *self, guint32 index) {
  return index == EG_INVALID_INDEX ? NULL : &g_array_index(self->entries, Entry, index);
}

static const Entry *find_last_entry(const EgRemarkIndex *self, const EgFrame *frame, const char *caller,
                                    const char *callee) {
  if (!frame)
    return NULL;
  guint32 list = eg_id_map_lookup(&self->by_line, frame->line, (gsize)frame->file);
  for (guint i = 0; list == EG_INVALID_INDEX && i < 2 && g_hash_table_size(self->by_names) > 0; i++) {
    g_autofree char *names = join_names(i == 0 ? caller : NULL, callee);
    list = GPOINTER_TO_UINT(g_hash_table_lookup(self->by_names, names)) - 1;
  }
  return list == EG_INVALID_INDEX ? NULL : get_entry(self, g_array_index(self->list_ends, guint32, list));
}

static bool is_identifier_char(char character) {
  return g_ascii_isalnum(character) || character == '_';
}

/* A function's name in the profile, and the part of it that every compiler spells alike. */
typedef struct {
  const char *full_name;
  char *word; /* NULL for lambdas, closures and operators */
} Name;

static Name name_new(const char *full_name) {
  char *word = eg_name_shorten(full_name, EG_NAME_BARE);
  word[strcspn(word, "@")] = '\0';
  if (!is_identifier_char(word[word[0] == '~']) ||
      (g_str_has_prefix(word, "operator") && !is_identifier_char(word[8])))
    g_clear_pointer(&word, g_free);
  return (Name){full_name, word};
}

static void name_clear(Name *name) {
  g_free(name->word);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, name_clear)

static NameMatch compare_names(const EgRemark *remark, const char *remark_value, const Name *name) {
  if (remark_value && g_str_equal(remark_value, name->full_name))
    return NAMES_EQUAL;
  if (remark_value && remark->matches_by_name)
    return NAMES_DIFFER;
  if (!remark_value || !name->word)
    return NAMES_UNKNOWN;
  if (g_str_has_prefix(remark_value, "_Z") || g_str_has_prefix(remark_value, "_R")) {
    /* It could not be demangled, so it is no evidence against a match. An identifier follows its length in
     * it. */
    g_autofree char *encoded = g_strdup_printf("%zu%s", strlen(name->word), name->word);
    return strstr(remark_value, encoded) ? NAMES_SIMILAR : NAMES_UNKNOWN;
  }
  for (const char *at = remark_value; (at = strstr(at, name->word)); at++)
    if ((at == remark_value || !is_identifier_char(at[-1])) && !is_identifier_char(at[strlen(name->word)]))
      return NAMES_SIMILAR;
  return NAMES_DIFFER;
}

/* clang and rustc share an inliner, and with link-time optimisation speak of each other's code. */
static bool is_of_other_compiler(const EgRemark *remark, EgCompiler compiler) {
  return compiler != EG_COMPILER_UNKNOWN &&
         (remark->compiler == EG_COMPILER_GCC) != (compiler == EG_COMPILER_GCC);
}

/* Without columns, only the name tells the calls of one line apart. */
static NameMatch compare_calls(const EgRemark *remark, const EgRemarkQuery *query, const Name *callee) {
  bool has_columns = remark->column && query->frame->column;
  if ((has_columns && remark->column != query->frame->column) ||
      is_of_other_compiler(remark, query->compiler))
    return NAMES_DIFFER;
  NameMatch match = compare_names(remark, remark->callee, callee);
  return has_columns || match >= NAMES_SIMILAR ? match : NAMES_DIFFER;
}

static bool may_match_by_name(const EgRemarkIndex *self, const EgRemarkQuery *query) {
  return query->callee && !query->is_indirect && (self->has_positionless_remarks || !query->frame);
}

static bool matches_names(const EgRemark *remark, const EgRemarkQuery *query, const char *caller) {
  return (!query->frame || lacks_position(remark)) && !is_of_other_compiler(remark, query->compiler) &&
         !eg_have_different_scopes(remark->caller, caller) &&
         !eg_have_different_scopes(remark->callee, query->callee);
}

void eg_remark_index_mark_matched(EgRemarkIndex *self, const EgRemarkQuery *query) {
  guint32 named = may_match_by_name(self, query)
                      ? eg_remark_names_find_first(self->names, query->callers[0], query->callee)
                      : EG_INVALID_INDEX;
  for (; named != EG_INVALID_INDEX; named = eg_remark_names_find_next(self->names, named))
    if (!self->is_matched[named] &&
        matches_names(eg_remarks_get_item(self->remarks, named), query, query->callers[0]))
      self->is_matched[named] = true;
  const Entry *entry = find_last_entry(self, query->frame, query->callers[0], query->callee);
  if (!entry)
    return;
  g_auto(Name) callee = name_new(query->callee);
  for (; entry; entry = get_entry(self, entry->previous)) {
    const EgRemark *remark = eg_remarks_get_item(self->remarks, entry->remark);
    if (!self->is_matched[entry->remark] && compare_calls(remark, query, &callee) != NAMES_DIFFER)
      self->is_matched[entry->remark] = true;
  }
}

bool eg_remark_index_is_matched(const EgRemarkIndex *self, guint32 remark) {
  return self->is_matched[remark];
}

/* The greater, the better a remark fits; 0 if it does not. A compiler weighs a call again each time that its
 * caller is inlined, so a remark that names the outermost caller is the last. */
static guint64 score_remark(const EgRemark *remark, const Entry *entry, NameMatch callee,
                            const GArray *callers) {
  guint64 best = 0;
  for (guint i = 0; i < (remark->matches_by_name ? 1 : callers->len); i++) {
    NameMatch caller = compare_names(remark, remark->caller, &g_array_index(callers, Name, i));
    if (caller != NAMES_DIFFER)
      best = MAX(best, (guint64)caller << 8 | (caller >= NAMES_SIMILAR ? i : 0));
  }
  return best == 0 ? 0
                   : (guint64)(remark->kind != EG_REMARK_DEFERRED) << 60 | (guint64)callee << 56 |
                         (guint64)entry->common_component_count << 16 | best;
}

static bool differ_ignoring_numbers(const char *first, const char *second) {
  for (;; first++, second++) {
    first += strspn(first, "-0123456789");
    second += strspn(second, "-0123456789");
    if (*first != *second || !*first)
      return *first != *second;
  }
}

/* The best remark so far. Of those that fit equally, the last counts. */
typedef struct {
  EgReason found;
  guint64 quality;
  guint64 remark_value;
} BestMatch;

static void update_best_match(const EgRemarkIndex *self, BestMatch *best, guint32 index, guint64 quality) {
  const EgRemark *remark = eg_remarks_get_item(self->remarks, index);
  if (quality == 0 || quality < best->quality)
    return;
  if (!best->found.remark || quality > best->quality)
    *best = (BestMatch){.quality = quality};
  else if (remark->kind != EG_REMARK_INLINED && remark->tier == best->found.remark->tier)
    best->found.is_ambiguous |= differ_ignoring_numbers(remark->reason, best->found.remark->reason);
  guint64 remark_value = g_array_index(self->remarks->last_sequence_numbers, guint64, index);
  if (remark_value > best->remark_value) {
    best->found.remark = remark;
    best->remark_value = remark_value;
  }
}

static EgReason find_by_position(const EgRemarkIndex *self, const EgRemarkQuery *query) {
  BestMatch best = {0};
  const Entry *entry = find_last_entry(self, query->frame, query->callers[0], query->callee);
  if (!entry)
    return best.found;
  g_auto(Name) callee = name_new(query->callee);
  g_autoptr(GArray) callers = g_array_new(false, false, sizeof(Name));
  g_array_set_clear_func(callers, (GDestroyNotify)name_clear);
  for (const char *const *caller = query->callers; *caller; caller++)
    g_array_append_vals(callers, (Name[]){name_new(*caller)}, 1);

  for (; entry; entry = get_entry(self, entry->previous)) {
    const EgRemark *remark = eg_remarks_get_item(self->remarks, entry->remark);
    if ((remark->kind == EG_REMARK_INLINED) != query->is_inlined)
      continue;
    NameMatch match = compare_calls(remark, query, &callee);
    update_best_match(self, &best, entry->remark,
                      match == NAMES_DIFFER ? 0 : score_remark(remark, entry, match, callers));
  }
  return best.found;
}

/* GCC names the innermost caller that its early inliner left whole. */
static EgReason find_by_names(const EgRemarkIndex *self, const EgRemarkQuery *query) {
  BestMatch best = {0};
  for (const char *const *caller = query->callers; *caller && !best.found.remark; caller++)
    for (guint32 i = eg_remark_names_find_first(self->names, *caller, query->callee); i != EG_INVALID_INDEX;
         i = eg_remark_names_find_next(self->names, i)) {
      const EgRemark *remark = eg_remarks_get_item(self->remarks, i);
      if ((remark->kind == EG_REMARK_INLINED) == query->is_inlined && matches_names(remark, query, *caller))
        update_best_match(self, &best, i, remark->kind == EG_REMARK_DEFERRED ? 1 : 2);
    }
  best.found.is_matched_by_name = true;
  return best.found;
}

EgReason eg_remark_index_find(const EgRemarkIndex *self, const EgRemarkQuery *query) {
  EgReason by_position = find_by_position(self, query);
  bool is_final = by_position.remark && by_position.remark->kind != EG_REMARK_DEFERRED;
  EgReason named = !is_final && may_match_by_name(self, query) ? find_by_names(self, query) : (EgReason){0};
  return named.remark ? named : by_position;
}
