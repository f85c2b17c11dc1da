#include "base/id-map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

guint64 eg_hash_bytes(const void *bytes, gsize length) {
  return XXH3_64bits(bytes, length);
}

static void allocate_slots(EgIdMap *map, gsize n_slots) {
  map->slots = g_malloc_n(n_slots, sizeof *map->slots);
  map->mask = n_slots - 1;
  memset(map->slots, 0xff, n_slots * sizeof *map->slots);
}

void eg_id_map_init_sized(EgIdMap *map, gsize expected) {
  map->count = 0;
  allocate_slots(map, (gsize)1 << g_bit_storage(MAX(expected + expected / 2, 255)));
}

void eg_id_map_init(EgIdMap *map) {
  eg_id_map_init_sized(map, 0);
}

void eg_id_map_clear(EgIdMap *map) {
  g_clear_pointer(&map->slots, g_free);
}

void eg_id_map_grow(EgIdMap *map) {
  g_autofree EgIdMapSlot *old = map->slots;
  gsize n_old = map->mask + 1;
  allocate_slots(map, n_old * 2);
  for (gsize i = 0; i < n_old; i++)
    if (old[i].id != EG_INVALID_INDEX)
      *eg_id_map_probe(map, old[i].owner, old[i].key) = old[i];
}
