#include "loader/firefox/frames.h"

#include "base/ranges.h"

/* From format version 71, flags indicate which values of a row are valid. */
enum { FRAME_IS_INLINED = 1, FRAME_HAS_ADDRESS = 2, FRAME_HAS_LINE = 16, FRAME_HAS_COLUMN = 32 };
enum { FUNCTION_IS_JS = 1, FUNCTION_HAS_RESOURCE = 4, FUNCTION_HAS_SOURCE = 8, FUNCTION_HAS_LINE = 16 };

constexpr gsize GUID_DIGITS = 32;

typedef struct {
  EgModuleKey key;
  char *id;
  bool is_symbolicated; /* it has line numbers, and therefore inlined frames */
} Library;

/* A row of a processed frame table. */
typedef struct {
  EgFunction function;
  guint32 line, column;
  guint32 address; /* from its library's base, or EG_INVALID_INDEX */
  guint32 library; /* or EG_INVALID_INDEX */
  bool is_inlined, is_script;
} FrameRow;

struct EgFirefoxFrames {
  EgImport *import;
  const EgFirefoxTables *tables;
  const EgFirefoxTables *strings;
  const GArray *library_records;
  GHashTable *libraries; /* from index to Library; filled on first use */
  EgRanges ranges;       /* of Gecko's libraries */
  guint32 n_rows;
  guint32 *locations; /* for each row, as a caller and as a leaf: the location + 1, or 0 until first use */
};

/* An ELF file's breakpad id is the start of its build id, with its bytes in the order of a GUID. */
static char *parse_build_id(const EgFirefoxLibrary *record) {
  static const guint8 order[] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
  char *build_id = eg_import_parse_build_id(record->code_id);
  g_autofree char *guid = build_id ? NULL : eg_import_parse_build_id(record->breakpad_id);
  if (!guid || strlen(guid) < GUID_DIGITS || strspn(guid, "0") >= GUID_DIGITS)
    return build_id;
  char *build_id_prefix = g_malloc0(GUID_DIGITS + 1);
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    memcpy(build_id_prefix + 2 * i, guid + 2 * (gsize)order[i], 2);
  return build_id_prefix;
}

static void library_free(gpointer library) {
  g_free(((Library *)library)->id);
  g_free(library);
}

/* If `index` is out of range, returns a Library without a path. */
static Library *get_library(EgFirefoxFrames *self, guint32 index) {
  Library *library = g_hash_table_lookup(self->libraries, GUINT_TO_POINTER(index));
  if (library)
    return library;
  g_hash_table_insert(self->libraries, GUINT_TO_POINTER(index), library = g_new0(Library, 1));
  if (!self->library_records || index >= self->library_records->len)
    return library;
  const EgFirefoxLibrary *record = &g_array_index(self->library_records, EgFirefoxLibrary, index);
  const char *extension = record->debug_path ? strrchr(record->debug_path, '.') : NULL;
  bool has_pdb = extension && g_ascii_strcasecmp(extension, ".pdb") == 0;
  library->id = has_pdb ? eg_import_parse_build_id(record->breakpad_id) : parse_build_id(record);
  library->key = eg_import_make_module_key(record->path ? record->path : record->debug_path, library->id,
                                           EG_BY_IMAGE_BASE);
  if (has_pdb) {
    library->key.kind = EG_MODULE_WINDOWS;
    library->key.pdb_path = record->debug_path;
  }
  return library;
}

static guint32 get_index_if_flagged(const EgFirefoxFrames *self, EgFirefoxColumn column, guint32 row,
                                    EgFirefoxColumn flags, guint32 flag) {
  return eg_firefox_tables_get_index(self->tables, flags, row) & flag
             ? eg_firefox_tables_get_index(self->tables, column, row)
             : EG_INVALID_INDEX;
}

static bool get_boolean(const EgFirefoxFrames *self, EgFirefoxColumn column, guint32 row,
                        EgFirefoxColumn flags, guint32 flag) {
  return self->tables->columns[flags] ? (eg_firefox_tables_get_index(self->tables, flags, row) & flag) != 0
                                      : eg_firefox_tables_get_number(self->tables, column, row) > 0;
}

static guint32 zero_if_invalid(guint32 index) {
  return index == EG_INVALID_INDEX ? 0 : index;
}

static FrameRow read_row(const EgFirefoxFrames *self, guint32 frame) {
  const EgFirefoxTables *tables = self->tables;
  guint32 function = eg_firefox_tables_get_index(tables, EG_FIREFOX_FRAME_FUNCTION, frame);
  guint32 resource = get_index_if_flagged(self, EG_FIREFOX_FUNCTION_RESOURCE, function,
                                          EG_FIREFOX_FUNCTION_FLAGS, FUNCTION_HAS_RESOURCE);
  guint32 source = get_index_if_flagged(self, EG_FIREFOX_FUNCTION_SOURCE, function, EG_FIREFOX_FUNCTION_FLAGS,
                                        FUNCTION_HAS_SOURCE);
  guint32 file = source == EG_INVALID_INDEX
                     ? eg_firefox_tables_get_index(tables, EG_FIREFOX_FUNCTION_FILE, function)
                     : eg_firefox_tables_get_index(self->strings, EG_FIREFOX_SOURCE_FILE, source);
  return (FrameRow){
      .function = {eg_firefox_tables_get_string(
                       self->strings,
                       eg_firefox_tables_get_index(tables, EG_FIREFOX_FUNCTION_NAME, function)),
                   eg_firefox_tables_get_string(self->strings, file),
                   zero_if_invalid(get_index_if_flagged(self, EG_FIREFOX_FUNCTION_LINE, function,
                                                        EG_FIREFOX_FUNCTION_FLAGS, FUNCTION_HAS_LINE))},
      .line = zero_if_invalid(
          get_index_if_flagged(self, EG_FIREFOX_FRAME_LINE, frame, EG_FIREFOX_FRAME_FLAGS, FRAME_HAS_LINE)),
      .column = zero_if_invalid(get_index_if_flagged(self, EG_FIREFOX_FRAME_COLUMN, frame,
                                                     EG_FIREFOX_FRAME_FLAGS, FRAME_HAS_COLUMN)),
      .address = get_index_if_flagged(self, EG_FIREFOX_FRAME_ADDRESS, frame, EG_FIREFOX_FRAME_FLAGS,
                                      FRAME_HAS_ADDRESS),
      .library = tables->columns[EG_FIREFOX_FRAME_LIBRARY]
                     ? get_index_if_flagged(self, EG_FIREFOX_FRAME_LIBRARY, frame, EG_FIREFOX_FRAME_FLAGS,
                                            FRAME_HAS_ADDRESS)
                     : eg_firefox_tables_get_index(tables, EG_FIREFOX_RESOURCE_LIBRARY, resource),
      .is_inlined =
          get_boolean(self, EG_FIREFOX_FRAME_INLINE_DEPTH, frame, EG_FIREFOX_FRAME_FLAGS, FRAME_IS_INLINED),
      .is_script =
          get_boolean(self, EG_FIREFOX_FUNCTION_IS_JS, function, EG_FIREFOX_FUNCTION_FLAGS, FUNCTION_IS_JS)};
}

EgFirefoxFrames *eg_firefox_frames_new(EgImport *import, const EgFirefoxTables *tables,
                                       const EgFirefoxTables *strings, const GArray *libraries) {
  EgFirefoxFrames *self = g_new(EgFirefoxFrames, 1);
  *self = (EgFirefoxFrames){import, tables, strings, libraries,
                            g_hash_table_new_full(NULL, NULL, NULL, library_free)};
  self->n_rows = MAX(eg_firefox_tables_get_length(tables, EG_FIREFOX_FRAME_FUNCTION),
                     eg_firefox_tables_get_length(tables, EG_FIREFOX_FRAME_LOCATION));
  self->locations = g_new0(guint32, 2 * (gsize)self->n_rows + 1);
  for (guint32 i = 0; i < eg_firefox_tables_get_length(tables, EG_FIREFOX_FRAME_FUNCTION); i++) {
    FrameRow row = read_row(self, i);
    if (!row.is_script && (row.is_inlined || row.line))
      get_library(self, row.library)->is_symbolicated = true;
  }
  for (guint i = 0; libraries && tables->columns[EG_FIREFOX_FRAME_LOCATION] && i < libraries->len; i++)
    eg_ranges_add(&self->ranges, g_array_index(libraries, EgFirefoxLibrary, i).start,
                  g_array_index(libraries, EgFirefoxLibrary, i).end, i);
  eg_ranges_sort(&self->ranges);
  return self;
}

void eg_firefox_frames_free(EgFirefoxFrames *self) {
  eg_ranges_clear(&self->ranges);
  g_hash_table_unref(self->libraries);
  g_free(self->locations);
  g_free(self);
}

/* The name of an unsymbolicated frame is its address. */
static bool parse_address(const char *name, guint64 *address) {
  return g_str_has_prefix(name, "0x") &&
         g_ascii_string_to_unsigned(name + 2, 16, 0, G_MAXUINT64, address, NULL);
}

static guint32 add_named_frame(EgFirefoxFrames *self, const EgModuleKey *module, const FrameRow *row,
                               EgInlineStatus status) {
  EgFrame frame = eg_import_make_named_frame(self->import, module, &row->function);
  frame.line = row->line;
  frame.column = row->column;
  frame.status = status;
  return eg_import_add_frame(self->import, frame);
}

/* In the processed format, return addresses already point into the call instruction. */
static guint32 add_processed_location(EgFirefoxFrames *self, guint32 index) {
  FrameRow row = read_row(self, index);
  const Library *library = get_library(self, row.library);
  guint64 address;
  if (!row.function.name)
    return EG_INVALID_INDEX;
  if (!row.is_inlined && parse_address(row.function.name, &address))
    return eg_import_intern_address(self->import, &library->key,
                                    row.address == EG_INVALID_INDEX ? address : row.address, NULL);
  bool is_native = row.address != EG_INVALID_INDEX && library->key.file.path && !row.is_script;
  if (is_native && !library->is_symbolicated)
    return eg_import_intern_address(self->import, &library->key, row.address, row.function.name);
  bool has_inline_info =
      self->tables->columns[EG_FIREFOX_FRAME_INLINE_DEPTH] || self->tables->columns[EG_FIREFOX_FRAME_FLAGS];
  return add_named_frame(self, &library->key, &row,
                         row.is_inlined                             ? EG_STATUS_INLINED
                         : is_native && row.line && has_inline_info ? EG_STATUS_CALLED
                                                                    : EG_STATUS_UNKNOWN);
}

/* Gecko's text is `function (in library) + offset`, `function (url:line:column)[source]`, or a label. */
static guint32 add_gecko_text_location(EgFirefoxFrames *self, guint32 index, const char *text) {
  static GRegex *pattern;
  if (g_once_init_enter(&pattern))
    g_once_init_leave(&pattern,
                      g_regex_new("^(.*) \\(in ([^()]*)\\)(?: \\+ \\d+| \\(.*\\))?$|"
                                  "^(.*?) \\((?:.* -> )?(.+?):(\\d{1,9})(?::\\d+)?\\)(?:\\[\\d+\\])?$",
                                  G_REGEX_RAW, 0, NULL));
  g_autoptr(GMatchInfo) match = NULL;
  g_auto(GStrv) groups =
      strlen(text) < 4096 && g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
  FrameRow row = {{text}};
  EgModuleKey module = {0};
  g_autofree char *path = NULL;
  if (groups && g_strv_length(groups) <= 3) {
    row.function.name = groups[1];
    module = eg_import_make_module_key(groups[2], NULL, EG_BY_IMAGE_BASE);
  } else if (groups) {
    path = eg_import_convert_url_to_path(groups[4]);
    row.function = (EgFunction){*groups[3] ? groups[3] : EG_ANONYMOUS_NAME, path,
                                (guint32)g_ascii_strtoull(groups[5], NULL, 10)};
    row.line = zero_if_invalid(eg_firefox_tables_get_index(self->tables, EG_FIREFOX_FRAME_LINE, index));
    row.column = zero_if_invalid(eg_firefox_tables_get_index(self->tables, EG_FIREFOX_FRAME_COLUMN, index));
  }
  return add_named_frame(self, &module, &row, EG_STATUS_UNKNOWN);
}

static guint32 add_gecko_location(EgFirefoxFrames *self, guint32 index, bool is_leaf) {
  const char *text = eg_firefox_tables_get_string(
      self->strings, eg_firefox_tables_get_index(self->tables, EG_FIREFOX_FRAME_LOCATION, index));
  guint64 address;
  if (!text || !parse_address(text, &address))
    return text ? add_gecko_text_location(self, index, text) : EG_INVALID_INDEX;
  address -= (guint64)!is_leaf;
  const EgRange *range = eg_ranges_find(&self->ranges, address, NULL);
  if (range)
    address += g_array_index(self->library_records, EgFirefoxLibrary, range->value).offset - range->start;
  return eg_import_intern_address(
      self->import, &get_library(self, range ? (guint32)range->value : EG_INVALID_INDEX)->key, address, NULL);
}

bool eg_firefox_frames_get_location(EgFirefoxFrames *self, guint32 row, bool is_leaf, guint32 *location,
                                    GError **error) {
  if (row >= self->n_rows)
    return eg_set_missing_frame_error(error);
  bool is_gecko = self->tables->columns[EG_FIREFOX_FRAME_LOCATION] != NULL;
  guint32 *cached = &self->locations[2 * (gsize)row + (is_gecko && is_leaf)];
  if (!*cached)
    *cached = (is_gecko ? add_gecko_location(self, row, is_leaf) : add_processed_location(self, row)) + 1;
  *location = *cached - 1;
  return *location != EG_INVALID_INDEX || eg_set_missing_frame_error(error);
}
