#pragma once

#include "base/id-map.h"

/* Maps (parent, key) to a child in a tree whose node ids are assigned in creation order, with the root as 0.
 * Most nodes have one child, so the first child is stored in an array and needs no hashing. */

typedef struct {
  guint32 key;
  guint32 id; /* 0 for none */
} EgFirstChild;

typedef struct {
  EgFirstChild *first;
  gsize capacity;
  EgIdMap others;
} EgChildIndex;

/* Initializes `self` for a tree that has only the root. Release it with eg_child_index_clear(). */
static inline void eg_child_index_init(EgChildIndex *self) {
  *self = (EgChildIndex){g_new0(EgFirstChild, 1), 1};
  eg_id_map_init(&self->others);
}

static inline void eg_child_index_clear(EgChildIndex *self) {
  g_clear_pointer(&self->first, g_free);
  eg_id_map_clear(&self->others);
}

/* Returns the id of the child `key` of `parent`. If there is none, inserts and returns `new_id`. */
static inline guint32 eg_child_index_intern(EgChildIndex *self, guint32 parent, guint32 key, guint32 new_id) {
  EgFirstChild *first = &self->first[parent];
  if (!first->id)
    *first = (EgFirstChild){key, new_id};
  guint32 id = first->key == key ? first->id : eg_id_map_intern(&self->others, parent, key, new_id);
  if (id == new_id) {
    EG_RESERVE(self->first, self->capacity, (gsize)id + 1);
    self->first[id].id = 0;
  }
  return id;
}
