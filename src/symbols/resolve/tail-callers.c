#include "symbols/resolve/tail-callers.h"

#include "base/id-map.h"
#include "model/inlining/call-index.h"
#include "symbols/elf/demangle.h"
#include "symbols/elf/instructions.h"

typedef struct {
  const EgSymbolTable *symbols;
  EgIdMap list_ids; /* by the entry of a sampled function */
  GPtrArray *lists; /* GString */
} TailCallerIndex;

static void record_jump(guint64 address, guint64 target, gpointer data) {
  const TailCallerIndex *self = data;
  guint32 list = eg_id_map_lookup(&self->list_ids, 0, target);
  const EgSymbol *tail_caller =
      list == EG_INVALID_INDEX ? NULL : eg_symbol_table_find(self->symbols, address);
  if (!tail_caller || tail_caller == eg_symbol_table_find(self->symbols, target))
    return;
  g_autofree char *name = eg_demangle(tail_caller->name);
  g_autofree char *entry = eg_format_tail_caller_key(name);
  GString *names = self->lists->pdata[list];
  if (names->len < strlen(entry) || !g_str_equal(names->str + names->len - strlen(entry), entry))
    g_string_append(names, entry);
}

static void free_list(gpointer list) {
  g_string_free(list, true);
}

void eg_add_tail_callers(EgBuilder *builder, EgBinary *binary, const GArray *addresses) {
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(free_list);
  TailCallerIndex self = {eg_binary_get_symbols(binary), .lists = lists};
  eg_id_map_init(&self.list_ids);
  g_autofree guint32 *ids = g_new(guint32, addresses->len + 1);
  for (guint i = 0; i < addresses->len; i++) {
    const EgRange *function =
        eg_symbol_table_find_range(self.symbols, g_array_index(addresses, EgResolvedAddress, i).address);
    ids[i] = function ? eg_id_map_intern(&self.list_ids, 0, function->start, lists->len) : EG_INVALID_INDEX;
    if (ids[i] == lists->len)
      g_ptr_array_add(lists, g_string_new(NULL));
  }
  eg_for_each_jump(eg_binary_get_file(binary), record_jump, &self);
  eg_id_map_clear(&self.list_ids);

  for (guint i = 0; i < addresses->len; i++) {
    const GString *list = ids[i] == EG_INVALID_INDEX ? NULL : lists->pdata[ids[i]];
    if (!list || list->len == 0)
      continue;
    guint32 location = g_array_index(addresses, EgResolvedAddress, i).location;
    EgCallSiteInfo info = *eg_profile_get_call_site_info(eg_builder_peek_profile(builder), location);
    info.tail_callers = eg_builder_intern_string(builder, list->str);
    eg_builder_set_call_site_info(builder, location, &info);
  }
}
