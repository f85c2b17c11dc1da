/* A PDB is a multi-stream file (MSF): numbered streams, whose blocks a directory lists. */

#include "symbols/locate/pdb-id.h"

#include "base/cursor.h"

#define MAGIC "Microsoft C/C++ MSF 7.00\r\n\032DS\0\0"
static constexpr guint32 INFO_STREAM = 1;
static constexpr guint32 DBI_STREAM = 3;
static constexpr bool IS_SWAPPED = G_BYTE_ORDER == G_BIG_ENDIAN;

typedef struct {
  EgCursor file;
  guint32 block_size;
  guint32 directory_map; /* the block that lists the directory's blocks */
} Pdb;

static EgCursor seek_block(const Pdb *self, guint32 block, guint64 offset) {
  EgCursor cursor = self->file;
  eg_cursor_consume(&cursor, (guint64)block * self->block_size + offset, 1);
  return cursor;
}

static guint32 read_directory_word(const Pdb *self, guint64 index) {
  EgCursor map = seek_block(self, self->directory_map, 4 * (4 * index / self->block_size));
  EgCursor word = seek_block(self, eg_cursor_read_u32(&map), 4 * index % self->block_size);
  return eg_cursor_read_u32(&word);
}

static guint64 count_blocks(const Pdb *self, guint32 stream) {
  guint64 size = read_directory_word(self, 1 + (guint64)stream);
  return size == G_MAXUINT32 ? 0 : (size + self->block_size - 1) / self->block_size;
}

/* The directory has the number of streams, their sizes, then the blocks of each. */
static EgCursor seek_stream(const Pdb *self, guint32 stream) {
  guint32 n_streams = read_directory_word(self, 0);
  if (stream >= n_streams || count_blocks(self, stream) == 0)
    return eg_make_cursor("", 0, IS_SWAPPED);
  guint64 index = 1 + (guint64)n_streams;
  for (guint32 earlier = 0; earlier < stream; earlier++)
    index += count_blocks(self, earlier);
  return seek_block(self, read_directory_word(self, index), 0);
}

char *eg_pdb_read_id(const guint8 *bytes, gsize length) {
  if (length < sizeof MAGIC + 24 || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
    return NULL;
  Pdb self = {eg_make_cursor(bytes, length, IS_SWAPPED), eg_load_u32(bytes + sizeof MAGIC, IS_SWAPPED),
              eg_load_u32(bytes + sizeof MAGIC + 20, IS_SWAPPED)};
  if (self.block_size < 512 || self.block_size > 65536)
    return NULL;
  EgCursor info = seek_stream(&self, INFO_STREAM);
  eg_cursor_consume(&info, 2, sizeof(guint32));
  guint32 age = eg_cursor_read_u32(&info);
  g_autoptr(GString) id = g_string_new(NULL);
  g_string_append_printf(id, "%08x", eg_cursor_read_u32(&info));
  for (int i = 0; i < 2; i++)
    g_string_append_printf(id, "%04x", eg_cursor_read_u16(&info));
  const guint8 *guid_tail = eg_cursor_consume(&info, 8, 1);
  for (int i = 0; guid_tail && i < 8; i++)
    g_string_append_printf(id, "%02x", guid_tail[i]);

  /* Tools that edit a PDB increment the info stream's age. The program refers to the DBI stream's. */
  EgCursor dbi = seek_stream(&self, DBI_STREAM);
  eg_cursor_consume(&dbi, 2, sizeof(guint32));
  guint32 linked_age = eg_cursor_read_u32(&dbi);
  return guid_tail ? g_strdup_printf("%s%x", id->str, linked_age ? linked_age : age) : NULL;
}
