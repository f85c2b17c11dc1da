#pragma once

#include "base/arrays.h"

/* An open-addressing hash table from (owner, key) to a 32-bit id. Interning a stack takes one lookup per
 * frame. */

typedef struct {
  guint64 key;
  guint32 owner;
  guint32 id;
} EgIdMapSlot;

typedef struct {
  EgIdMapSlot *slots;
  gsize mask;
  gsize count;
} EgIdMap;

/* Returns a non-cryptographic 64-bit hash of `length` bytes. */
guint64 eg_hash_bytes(const void *bytes, gsize length);

/* Initializes an empty `map`. Release it with eg_id_map_clear(). */
void eg_id_map_init(EgIdMap *map);

/* As eg_id_map_init(), with capacity for `expected` entries. */
void eg_id_map_init_sized(EgIdMap *map, gsize expected);

/* Frees the slots of `map`. */
void eg_id_map_clear(EgIdMap *map);

/* Doubles the capacity of `map`, which invalidates pointers to its slots. */
void eg_id_map_grow(EgIdMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgIdMap, eg_id_map_clear)

/* Returns the slot of (`owner`, `key`), or else the empty slot for it, whose id is EG_INVALID_INDEX. The
 * pointer is valid until the next insertion. */
static inline EgIdMapSlot *eg_id_map_probe(const EgIdMap *map, guint32 owner, guint64 key) {
  guint64 hash = (key ^ ((guint64)owner << 32 | owner) * 0xc2b2ae3d27d4eb4fULL) * 0x9e3779b97f4a7c15ULL;
  for (gsize i = hash ^ hash >> 32;; i++) {
    EgIdMapSlot *slot = &map->slots[i & map->mask];
    if (slot->id == EG_INVALID_INDEX || (slot->key == key && slot->owner == owner))
      return slot;
  }
}

/* Returns the id of (`owner`, `key`), or EG_INVALID_INDEX if there is none. */
static inline guint32 eg_id_map_lookup(const EgIdMap *map, guint32 owner, guint64 key) {
  return eg_id_map_probe(map, owner, key)->id;
}

/* Returns the id of (`owner`, `key`). If there is none, inserts and returns `new_id`. */
static inline guint32 eg_id_map_intern(EgIdMap *map, guint32 owner, guint64 key, guint32 new_id) {
  EgIdMapSlot *slot = eg_id_map_probe(map, owner, key);
  if (slot->id != EG_INVALID_INDEX)
    return slot->id;
  *slot = (EgIdMapSlot){key, owner, new_id};
  if (++map->count * 3 > map->mask * 2)
    eg_id_map_grow(map);
  return new_id;
}
