/* protobuf-c unpacks only complete messages in memory, so it is given one top-level field at a time. */

#include "loader/pprof/tables.h"

#include "base/cursor.h"
#include "base/error.h"
#include "base/limits.h"
#include "model/profile/builder.h"

#include <glib/gi18n.h>

constexpr gsize MAX_FIELD_HEADER_SIZE = 20;

/* The field numbers of the Profile message. */
enum {
  FIELD_SAMPLE_TYPE = 1,
  FIELD_SAMPLE = 2,
  FIELD_MAPPING = 3,
  FIELD_LOCATION = 4,
  FIELD_FUNCTION = 5,
  FIELD_STRING_TABLE = 6,
  FIELD_DEFAULT_SAMPLE_TYPE = 14
};

typedef struct {
  guint64 number;
  guint64 value;  /* of a varint field */
  guint64 length; /* of the payload after the header */
  bool is_integer;
} Field;

static guint64 read_varint(EgCursor *cursor) {
  guint64 value = 0;
  const guint8 *byte;
  for (guint shift = 0; shift < 64 && (byte = eg_cursor_consume(cursor, 1, 1)); shift += 7) {
    value |= (guint64)(*byte & 0x7f) << shift;
    if (*byte < 0x80)
      break;
  }
  return value;
}

/* Every field of the Profile message is a varint or length-delimited. */
static bool read_field_header(EgCursor *cursor, Field *field) {
  guint64 tag = read_varint(cursor);
  guint64 value = read_varint(cursor);
  bool is_integer = tag % 8 == PROTOBUF_C_WIRE_TYPE_VARINT;
  *field = (Field){tag / 8, value, is_integer ? 0 : value, is_integer};
  return field->number > 0 &&
         (is_integer ? field->number > FIELD_STRING_TABLE : tag % 8 == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}

/* The format has no magic number. The field headers must be consistent, and at least one field must be a
 * signature that text lacks: the empty first string, or a message whose first tag is 0x08 (an id or a name).
 */
bool eg_pprof_probe(const char *prefix, gsize length) {
  guint n_signatures = 0;
  Field field;
  for (EgCursor cursor = eg_make_cursor(prefix, length, false);
       eg_cursor_get_remaining(&cursor) > 0 && n_signatures < 4;) {
    if (!read_field_header(&cursor, &field) || (field.number > 15 && n_signatures == 0))
      return cursor.overrun && n_signatures > 0;
    bool is_complete = field.length <= eg_cursor_get_remaining(&cursor);
    const guint8 *bytes = eg_cursor_consume(&cursor, field.length, 1);
    if (is_complete && !field.is_integer)
      n_signatures +=
          field.number == FIELD_STRING_TABLE ? field.length == 0 : field.length > 1 && bytes[0] == '\b';
  }
  return n_signatures > 0;
}

static void free_message(gpointer message) {
  protobuf_c_message_free_unpacked(message, NULL);
}

static void init_tables(EgPprofTables *self) {
  *self = (EgPprofTables){.sample_types = g_ptr_array_new_with_free_func(free_message),
                          .mappings = g_ptr_array_new_with_free_func(free_message),
                          .locations = g_ptr_array_new_with_free_func(free_message),
                          .functions = g_ptr_array_new_with_free_func(free_message),
                          .string_storage = g_string_chunk_new(1 << 16),
                          .string_table = g_ptr_array_new(),
                          .nodes = g_array_new(false, false, sizeof(EgPprofNode)),
                          .label_sets = eg_interner_new(),
                          .rows = g_array_new(false, false, sizeof(EgPprofRow)),
                          .values = g_array_new(false, false, sizeof(gint64))};
  eg_id_map_init(&self->indices);
  eg_id_map_init(&self->node_ids);
}

void eg_pprof_tables_clear(EgPprofTables *self) {
  GPtrArray *arrays[] = {self->sample_types, self->mappings, self->locations, self->functions,
                         self->string_table};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_ptr_array_unref(arrays[i]);
  g_string_chunk_free(self->string_storage);
  g_array_unref(self->nodes);
  g_array_unref(self->rows);
  g_array_unref(self->values);
  eg_interner_free(self->label_sets);
  eg_id_map_clear(&self->indices);
  eg_id_map_clear(&self->node_ids);
}

const char *eg_pprof_tables_get_string(const EgPprofTables *self, gint64 index) {
  return index >= 0 && index < self->string_table->len ? self->string_table->pdata[index] : "";
}

static guint32 intern_labels(EgPprofTables *self, const Pprof__Sample *sample) {
  g_autofree EgPprofLabel *labels = g_new(EgPprofLabel, sample->n_labels + 1);
  for (gsize i = 0; i < sample->n_labels; i++)
    labels[i] = (EgPprofLabel){sample->labels[i]->key, sample->labels[i]->text, sample->labels[i]->number};
  return eg_interner_add(self->label_sets, labels, sample->n_labels * sizeof *labels);
}

static bool add_sample(EgPprofTables *self, const Pprof__Sample *sample) {
  if (self->rows->len > 0 && sample->n_values != self->n_values)
    return false;
  EgPprofRow row = {EG_INVALID_INDEX, intern_labels(self, sample)};
  for (gsize i = sample->n_location_ids; i-- > 0;) {
    EgPprofNode node = {sample->location_ids[i], row.node};
    row.node = eg_id_map_intern(&self->node_ids, node.parent, node.location_id, self->nodes->len);
    if (row.node == self->nodes->len)
      g_array_append_val(self->nodes, node);
  }
  self->n_values = sample->n_values;
  g_array_append_vals(self->values, sample->values, (guint)sample->n_values);
  g_array_append_val(self->rows, row);
  return true;
}

/* Takes ownership of `message`. Returns false for a duplicate `id`, as in two concatenated profiles. */
static bool add_message(EgPprofTables *self, GPtrArray *messages, EgPprofKind kind, gpointer message,
                        guint64 id) {
  g_ptr_array_add(messages, message);
  return eg_id_map_intern(&self->indices, kind, id, messages->len - 1) == messages->len - 1;
}

static bool add_field(EgPprofTables *self, const Field *field, const guint8 *bytes) {
  if (field->number == FIELD_DEFAULT_SAMPLE_TYPE && field->is_integer)
    self->default_sample_type = (gint64)field->value;
  if (field->number == FIELD_STRING_TABLE)
    g_ptr_array_add(self->string_table, g_string_chunk_insert_len(self->string_storage, (const char *)bytes,
                                                                  (gssize)field->length));
  if (field->number >= FIELD_STRING_TABLE)
    return true;

  const ProtobufCFieldDescriptor *kind =
      protobuf_c_message_descriptor_get_field(&pprof__profile__descriptor, (unsigned)field->number);
  gpointer message = protobuf_c_message_unpack(kind->descriptor, NULL, field->length, bytes);
  if (!message)
    return false;
  if (field->number == FIELD_MAPPING)
    return add_message(self, self->mappings, EG_PPROF_MAPPING, message, ((Pprof__Mapping *)message)->id);
  if (field->number == FIELD_LOCATION)
    return add_message(self, self->locations, EG_PPROF_LOCATION, message, ((Pprof__Location *)message)->id);
  if (field->number == FIELD_FUNCTION)
    return add_message(self, self->functions, EG_PPROF_FUNCTION, message, ((Pprof__Function *)message)->id);
  if (field->number == FIELD_SAMPLE_TYPE) {
    g_ptr_array_add(self->sample_types, message);
    return true;
  }
  bool is_added = add_sample(self, message);
  free_message(message);
  return is_added;
}

static bool check_limits(const EgPprofTables *self, GError **error) {
  if (MAX(self->sample_types->len, self->n_values) > EG_MAX_EVENTS)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The profile has more than the limit of %u value types."),
                        EG_MAX_EVENTS);
  return eg_check_sample_limit(MAX(self->rows->len, self->values->len), error) &&
         eg_check_stack_node_limit(MAX(self->nodes->len, self->indices.count + self->string_table->len),
                                   error);
}

bool eg_pprof_tables_read(EgPprofTables *self, EgInput *input, const EgProgress *progress, GError **error) {
  init_tables(self);
  for (guint64 n_fields = 0; check_limits(self, error); n_fields++) {
    gulong position = eg_input_get_position(input);
    gsize available;
    const guint8 *bytes = eg_input_peek(input, MAX_FIELD_HEADER_SIZE, &available);
    if (available == 0)
      return true;
    if (n_fields % 16384 == 0)
      eg_progress_report(progress, _("Reading stacks…"), eg_input_get_progress(input));

    Field field;
    EgCursor cursor = eg_make_cursor(bytes, available, false);
    bool is_valid = read_field_header(&cursor, &field);
    if (is_valid && field.length > EG_MAX_PPROF_RECORD_BYTES)
      return eg_set_error(error, EG_ERROR_LIMIT,
                          _("The record at byte %lu is longer than the limit of %u MiB."), position,
                          EG_MAX_PPROF_RECORD_BYTES >> 20);
    eg_input_skip(input, available - eg_cursor_get_remaining(&cursor));
    bytes = eg_input_peek(input, is_valid ? field.length : 0, &available);
    if (cursor.overrun || (is_valid && available < field.length))
      return eg_set_error(error, EG_ERROR_CORRUPT, _("The file is cut short in the record at byte %lu."),
                          position);
    if (!is_valid || !add_field(self, &field, bytes))
      return eg_set_error(error, EG_ERROR_CORRUPT, _("The record at byte %lu is damaged."), position);
    eg_input_skip(input, field.length);
  }
  return false;
}
