#include "base/interner.h"

#include "base/id-map.h"
#include "base/text.h"

typedef struct {
  const char *bytes;
  gsize length;
} Entry;

struct EgInterner {
  EgIdMap ids; /* keyed by (collision count, hash) */
  GStringChunk *storage;
  Entry *entries;
  guint32 count;
  gsize capacity;
};

EgInterner *eg_interner_new(void) {
  EgInterner *self = g_new0(EgInterner, 1);
  eg_id_map_init(&self->ids);
  self->storage = g_string_chunk_new(1 << 16);
  return self;
}

void eg_interner_free(EgInterner *self) {
  eg_id_map_clear(&self->ids);
  g_string_chunk_free(self->storage);
  g_free(self->entries);
  g_free(self);
}

guint32 eg_interner_add(EgInterner *self, const void *bytes, gsize length) {
  guint64 hash = eg_hash_bytes(bytes, length);
  for (guint32 collisions = 0;; collisions++) {
    guint32 id = eg_id_map_intern(&self->ids, collisions, hash, self->count);
    if (id == self->count) {
      EG_RESERVE(self->entries, self->capacity, (gsize)id + 1);
      self->entries[id] = (Entry){g_string_chunk_insert_len(self->storage, bytes, (gssize)length), length};
      return self->count++;
    }
    if (self->entries[id].length == length && memcmp(self->entries[id].bytes, bytes, length) == 0)
      return id;
  }
}

guint32 eg_interner_get_count(const EgInterner *self) {
  return self->count;
}

const char *eg_interner_get(const EgInterner *self, guint32 id, gsize *length) {
  if (length)
    *length = self->entries[id].length;
  return self->entries[id].bytes;
}

const char *eg_interner_add_text(EgInterner *self, const char *text) {
  if (!text)
    return NULL;
  gsize length = strlen(text);
  g_autofree char *escaped = eg_text_is_printable(text, length) ? NULL : eg_text_make_printable(text, length);
  guint32 id =
      escaped ? eg_interner_add(self, escaped, strlen(escaped)) : eg_interner_add(self, text, length);
  return eg_interner_get(self, id, NULL);
}
