#include "loader/perf/header.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>

constexpr int PIPE_HEADER_SIZE = 16;
constexpr int FILE_HEADER_SIZE = 104;
constexpr guint MAX_SECTION_SIZE = 256U << 20;
constexpr int BUILD_ID_HAS_SIZE = 1 << 15;
constexpr int UPDATE_NAME = 2;

enum {
  FEATURE_BUILD_ID = 2,
  FEATURE_HOSTNAME = 3,
  FEATURE_OS_RELEASE = 4,
  FEATURE_ARCH = 6,
  FEATURE_CMDLINE = 11,
  FEATURE_EVENT_DESC = 12,
  FEATURE_DIR_FORMAT = 24,
  FEATURE_CPU_PMU_CAPS = 28,
};

typedef struct {
  guint64 offset;
  guint64 size;
} Section;

bool eg_perf_has_magic(const char *prefix, gsize length) {
  return length >= 8 && (memcmp(prefix, "PERFILE2", 8) == 0 || memcmp(prefix, "2ELIFREP", 8) == 0);
}

void eg_perf_header_clear(EgPerfHeader *self) {
  if (self->pending_names)
    g_string_free(g_steal_pointer(&self->pending_names), true);
}

static char *read_string(EgCursor *cursor) {
  EgCursor text = eg_cursor_read_slice(cursor, eg_cursor_read_u32(cursor));
  return eg_cursor_dup_string(&text);
}

static const char *read_interned_string(EgPerfHeader *self, EgCursor *cursor) {
  g_autofree char *text = read_string(cursor);
  return *text ? eg_builder_intern_string(self->events->builder, text) : NULL;
}

static void read_build_id(EgPerfHeader *self, const EgPerfRecord *record) {
  EgCursor body = record->body;
  eg_cursor_read_u32(&body);
  const guint8 *id = eg_cursor_consume(&body, 24, 1);
  g_autofree char *path = eg_cursor_dup_string(&body);
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  if (!id || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;
  g_autofree char *hex = eg_format_hex(id, record->misc & BUILD_ID_HAS_SIZE ? MIN(id[20], 20) : 20);
  if (hex[strspn(hex, "0")] == '\0')
    return;
  if (g_str_has_suffix(path, " (deleted)"))
    path[strlen(path) - strlen(" (deleted)")] = '\0';
  /* perf names the kernel by its image's path if it found one. */
  bool is_image = mode == PERF_RECORD_MISC_KERNEL && path[0] != '[' && !strstr(path, ".ko");
  eg_module_table_add_build_id(self->module_table, is_image ? EG_KERNEL_NAME : path, hex);
}

static void read_build_ids(EgPerfHeader *self, EgCursor list) {
  while (eg_cursor_get_remaining(&list) >= EG_RECORD_HEADER_SIZE) {
    EgPerfRecord record = eg_perf_record_parse_header(list.at, list.swapped);
    if (record.size < EG_RECORD_HEADER_SIZE || !eg_cursor_consume(&list, record.size, 1))
      return;
    read_build_id(self, &record);
  }
}

static void read_event_names(EgPerfHeader *self, EgCursor list) {
  guint32 count = eg_cursor_read_u32(&list);
  guint32 attr_size = eg_cursor_read_u32(&list);
  GPtrArray *events = self->events->events;
  for (guint32 i = 0; i < MIN(count, events->len) && !list.overrun; i++) {
    eg_cursor_consume(&list, attr_size, 1);
    guint32 n_ids = eg_cursor_read_u32(&list);
    char *name = read_string(&list);
    EgCursor ids = eg_cursor_read_slice(&list, (guint64)n_ids * 8);
    EgPerfEvent *event = n_ids ? eg_perf_events_find_by_id(self->events, eg_cursor_read_u64(&ids)) : NULL;
    eg_perf_event_set_name(event ? event : events->pdata[i], name);
  }
}

/* Some pipes name their events before they describe them. The list is read once they are all there. */
static void apply_pending_names(EgPerfHeader *self, bool swapped) {
  if (!self->pending_names)
    return;
  EgCursor list = eg_make_cursor(self->pending_names->str, self->pending_names->len, swapped);
  EgCursor count = list;
  if (eg_cursor_read_u32(&count) == self->events->events->len)
    read_event_names(self, list);
}

static void store_pending_names(EgPerfHeader *self, EgCursor list) {
  eg_perf_header_clear(self);
  self->pending_names = g_string_new_len((const char *)list.at, (gssize)eg_cursor_get_remaining(&list));
}

static void read_capabilities(EgPerfHeader *self, EgCursor list) {
  for (guint32 remaining = eg_cursor_read_u32(&list); remaining > 0 && !list.overrun; remaining--) {
    g_autofree char *name = read_string(&list);
    g_autofree char *value = read_string(&list);
    if (g_str_equal(name, "branches"))
      self->hardware->max_branches = (guint32)g_ascii_strtoull(value, NULL, 10);
  }
}

static void read_command(EgPerfHeader *self, EgCursor body) {
  g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, g_free, true);
  for (guint32 count = eg_cursor_read_u32(&body); count > 0 && eg_cursor_get_remaining(&body) >= sizeof count;
       count--)
    g_ptr_array_add(arguments, read_string(&body));
  g_autofree char *command = arguments->len ? eg_format_command_line((char **)arguments->pdata) : NULL;
  eg_builder_set_command(self->events->builder, command);
}

static void read_feature(EgPerfHeader *self, guint64 feature, EgCursor body) {
  if (feature == FEATURE_BUILD_ID)
    read_build_ids(self, body);
  else if (feature == FEATURE_HOSTNAME)
    self->search->host_name = read_interned_string(self, &body);
  else if (feature == FEATURE_OS_RELEASE)
    self->search->kernel_release = read_interned_string(self, &body);
  else if (feature == FEATURE_ARCH)
    self->hardware->architecture = read_interned_string(self, &body);
  else if (feature == FEATURE_EVENT_DESC && self->events->events->len == 0)
    store_pending_names(self, body);
  else if (feature == FEATURE_EVENT_DESC)
    read_event_names(self, body);
  else if (feature == FEATURE_CMDLINE)
    read_command(self, body);
  else if (feature == FEATURE_CPU_PMU_CAPS)
    read_capabilities(self, body);
}

/* Pipes that predate feature records name their events with this record. */
static void read_event_type(EgPerfHeader *self, EgCursor body) {
  guint64 config = eg_cursor_read_u64(&body);
  for (guint i = 0; i < self->events->events->len; i++) {
    EgPerfEvent *event = self->events->events->pdata[i];
    EgCursor name = body;
    if (event->config == config && event->type == PERF_TYPE_TRACEPOINT && !event->name)
      eg_perf_event_set_name(event, eg_cursor_dup_string(&name));
  }
}

bool eg_perf_header_process_record(EgPerfHeader *self, const EgPerfRecord *record, GError **error) {
  EgCursor body = record->body;
  if (record->type == EG_RECORD_ATTR) {
    EgCursor fields = body;
    eg_cursor_read_u32(&fields);
    guint32 size = eg_cursor_read_u32(&fields);
    EgCursor attr = eg_cursor_read_slice(&body, size ? size : PERF_ATTR_SIZE_VER0);
    if (!eg_perf_events_add(self->events, attr, body, error))
      return false;
    apply_pending_names(self, body.swapped);
  } else if (record->type == EG_RECORD_BUILD_ID) {
    read_build_id(self, record);
  } else if (record->type == EG_RECORD_EVENT_TYPE) {
    read_event_type(self, body);
  } else if (record->type == EG_RECORD_FEATURE) {
    guint64 feature = eg_cursor_read_u64(&body);
    read_feature(self, feature, body);
  } else if (record->type == EG_RECORD_EVENT_UPDATE && eg_cursor_read_u64(&body) == UPDATE_NAME) {
    EgPerfEvent *event = eg_perf_events_find_by_id(self->events, eg_cursor_read_u64(&body));
    eg_perf_event_set_name(event, eg_cursor_dup_string(&body));
  }
  return true;
}

static Section read_section_descriptor(EgCursor *cursor) {
  Section section = {.offset = eg_cursor_read_u64(cursor)};
  section.size = eg_cursor_read_u64(cursor);
  return section;
}

/* Returns a copy of `section`, which the caller frees, and sets `cursor` to it. The cursor is overrun if the
 * section is outside the file or too large. */
static guint8 *read_section(EgPerfStream *stream, Section section, EgCursor *cursor) {
  guint64 file_size = eg_input_get_size(stream->input);
  gsize available = 0;
  guint8 *copy = NULL;
  if (section.offset <= file_size && section.size <= MIN(file_size - section.offset, MAX_SECTION_SIZE)) {
    eg_input_seek(stream->input, section.offset);
    const guint8 *bytes = eg_input_peek(stream->input, section.size, &available);
    copy = available >= section.size ? g_memdup2(bytes, section.size) : NULL;
  }
  *cursor =
      copy ? eg_make_cursor(copy, section.size, stream->swapped) : eg_make_cursor("", 0, stream->swapped);
  cursor->overrun = !copy && section.size > 0;
  return copy;
}

static bool read_attrs(EgPerfHeader *self, EgPerfStream *stream, Section section, guint64 entry_size,
                       GError **error) {
  EgCursor entries;
  g_autofree guint8 *bytes = read_section(stream, section, &entries);
  if (!bytes || entry_size < PERF_ATTR_SIZE_VER0 + sizeof(Section) || entry_size > section.size)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The recording’s event attributes are truncated or corrupt."));
  for (guint64 remaining_id_bytes = MAX_SECTION_SIZE; eg_cursor_get_remaining(&entries) >= entry_size;) {
    EgCursor attr = eg_cursor_read_slice(&entries, entry_size - sizeof(Section));
    Section id_section = read_section_descriptor(&entries);
    id_section.size = MIN(id_section.size, remaining_id_bytes);
    remaining_id_bytes -= id_section.size;
    EgCursor ids;
    G_GNUC_UNUSED g_autofree guint8 *id_bytes = read_section(stream, id_section, &ids);
    if (!eg_perf_events_add(self->events, attr, ids, error))
      return false;
  }
  return true;
}

/* The bitmap consists of `long`s of unknown size. The host name feature is always set, which identifies the
 * word order. */
static guint64 read_feature_bits(EgCursor *header) {
  guint64 bits = eg_cursor_read_u64(header);
  guint64 swapped_halves = bits << 32 | bits >> 32;
  return !(bits >> FEATURE_HOSTNAME & 1) && (swapped_halves >> FEATURE_HOSTNAME & 1) ? swapped_halves : bits;
}

static void read_features(EgPerfHeader *self, EgPerfStream *stream, guint64 features) {
  EgCursor table;
  Section table_section = {stream->end, (guint64)__builtin_popcountll(features) * sizeof(Section)};
  G_GNUC_UNUSED g_autofree guint8 *table_bytes = read_section(stream, table_section, &table);
  for (guint feature = 0; feature < 64; feature++) {
    if (!(features >> feature & 1))
      continue;
    Section section = read_section_descriptor(&table);
    EgCursor body;
    G_GNUC_UNUSED g_autofree guint8 *bytes = read_section(stream, section, &body);
    if (table.overrun || (body.overrun && section.size <= MAX_SECTION_SIZE))
      self->parse_error = (EgCause){EG_CAUSE_FEATURE_SECTIONS_MISSING};
    else
      read_feature(self, feature, body);
  }
}

bool eg_perf_header_read(EgPerfHeader *self, EgPerfStream *stream, GError **error) {
  gsize available;
  const guint8 *start = eg_input_peek(stream->input, PIPE_HEADER_SIZE, &available);
  stream->swapped = (start[0] == '2') != (G_BYTE_ORDER == G_BIG_ENDIAN);
  stream->end = G_MAXUINT64;
  guint64 size = available >= PIPE_HEADER_SIZE ? eg_load_u64(start + 8, stream->swapped) : 0;
  if (size == PIPE_HEADER_SIZE)
    return eg_input_skip(stream->input, size);

  /* The build ids are at the end of a file, and are needed from its first sample on. */
  if (!eg_input_make_seekable(stream->input, error))
    return false;
  EgCursor header;
  G_GNUC_UNUSED g_autofree guint8 *bytes =
      read_section(stream, (Section){0, MIN(size, FILE_HEADER_SIZE)}, &header);
  eg_cursor_consume(&header, PIPE_HEADER_SIZE, 1);
  guint64 attr_size = eg_cursor_read_u64(&header);
  Section attrs = read_section_descriptor(&header);
  Section data = read_section_descriptor(&header);
  read_section_descriptor(&header);
  if (header.overrun)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("The recording’s header is truncated or corrupt."));
  guint64 features = read_feature_bits(&header);
  if (!read_attrs(self, stream, attrs, attr_size, error))
    return false;

  self->has_data_files = features >> FEATURE_DIR_FORMAT & 1;
  if (data.size == 0) {
    self->parse_error = (EgCause){EG_CAUSE_RECORDING_UNFINISHED};
  } else {
    stream->end = data.offset + MIN(data.size, G_MAXINT64);
    read_features(self, stream, features);
  }
  eg_input_seek(stream->input, data.offset);
  return true;
}
