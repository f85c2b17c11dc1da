#include "loader/perf/address-space.h"

struct EgAddressSpace {
  guint ref_count;
  GTree *mappings; /* keyed by their `end`; none overlap */
};

EgAddressSpace *eg_address_space_new(void) {
  EgAddressSpace *self = g_new(EgAddressSpace, 1);
  self->ref_count = 1;
  self->mappings = g_tree_new_full(eg_compare_leading_u64_with_data, NULL, NULL, g_free);
  return self;
}

EgAddressSpace *eg_address_space_ref(EgAddressSpace *self) {
  self->ref_count++;
  return self;
}

void eg_address_space_unref(EgAddressSpace *self) {
  if (--self->ref_count == 0) {
    g_tree_unref(self->mappings);
    g_free(self);
  }
}

static gboolean insert_copy(gpointer, gpointer mapping, gpointer space) {
  EgMapping *copy = g_memdup2(mapping, sizeof *copy);
  g_tree_insert(((EgAddressSpace *)space)->mappings, &copy->end, copy);
  return false;
}

static EgMapping *find_first_ending_after(const EgAddressSpace *self, guint64 address) {
  GTreeNode *node = g_tree_upper_bound(self->mappings, &address);
  return node ? g_tree_node_value(node) : NULL;
}

static void unshare_address_space(EgAddressSpace **self) {
  if ((*self)->ref_count == 1)
    return;
  EgAddressSpace *copy = eg_address_space_new();
  g_tree_foreach((*self)->mappings, insert_copy, copy);
  eg_address_space_unref(*self);
  *self = copy;
}

bool eg_address_space_map(EgAddressSpace **self, const EgMapping *mapping) {
  if (mapping->end <= mapping->start)
    return false;
  unshare_address_space(self);
  bool has_replaced = false;
  for (EgMapping *old; (old = find_first_ending_after(*self, mapping->start)) && old->start < mapping->end;) {
    EgMapping prefix = {old->start, mapping->start, old->offset, old->module};
    if (old->end > mapping->end) {
      old->offset += mapping->end - old->start;
      old->start = mapping->end;
    } else {
      g_tree_remove((*self)->mappings, &old->end);
    }
    if (prefix.start < prefix.end)
      insert_copy(NULL, &prefix, *self);
    has_replaced = true;
  }
  insert_copy(NULL, (gpointer)mapping, *self);
  return has_replaced;
}

const EgMapping *eg_address_space_find(const EgAddressSpace *self, guint64 address) {
  const EgMapping *mapping = find_first_ending_after(self, address);
  return mapping && mapping->start <= address ? mapping : NULL;
}
