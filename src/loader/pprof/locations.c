#include "loader/pprof/locations.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>

typedef struct {
  EgModuleKey key; /* its path is NULL if the file gives none */
  char *build_id;
  guint64 bias; /* from an address to a file offset */
  bool has_inline_frames;
  bool has_line_numbers;
} Mapping;

struct EgPprofLocations {
  EgImport *import;
  const EgPprofTables *tables;
  Mapping *mappings;       /* with an extra element for locations without a mapping */
  guint32 *locations;      /* the builder's location + 1, or 0 until first use */
  GHashTable *definitions; /* name -> the only Pprof__Function of that name with a start line, or NULL */
};

static Mapping *get_mapping(const EgPprofLocations *self, const Pprof__Location *location) {
  guint32 index = eg_pprof_tables_find_index(self->tables, EG_PPROF_MAPPING, location->mapping_id);
  return &self->mappings[MIN(index, self->tables->mappings->len)];
}

/* The first mapping is the executable. --binary replaces its path unless it has both a path and a build id.
 */
static void init_mapping(EgPprofLocations *self, guint index) {
  const Pprof__Mapping *message = self->tables->mappings->pdata[index];
  Mapping *mapping = &self->mappings[index];
  const char *path = eg_pprof_tables_get_string(self->tables, message->path);
  mapping->build_id = eg_import_parse_build_id(eg_pprof_tables_get_string(self->tables, message->build_id));
  if (index == 0 && self->import->binary && (!mapping->build_id || !*path))
    path = self->import->binary;
  mapping->key = eg_import_make_module_key(*path ? path : NULL, mapping->build_id, EG_BY_FILE_OFFSET);
  mapping->bias = message->file_offset - message->start;
  mapping->has_inline_frames = message->has_inlined_frames;
}

static const char *get_function_name(const EgPprofLocations *self, const Pprof__Function *function) {
  const char *name = eg_pprof_tables_get_string(self->tables, function->name);
  name = *name ? name : eg_pprof_tables_get_string(self->tables, function->symbol);
  return *name ? name : NULL;
}

static void index_definitions(EgPprofLocations *self) {
  self->definitions = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < self->tables->functions->len; i++) {
    Pprof__Function *function = self->tables->functions->pdata[i];
    char *name = (char *)get_function_name(self, function);
    if (name && function->first_line > 0)
      g_hash_table_insert(self->definitions, name,
                          g_hash_table_contains(self->definitions, name) ? NULL : function);
  }
}

/* In pprof, a file belongs to a Function message and not to a line. So a function with lines in several
 * files, such as through an #include in its body, has a further message without a start line for each other
 * file. */
static const Pprof__Function *find_definition(const EgPprofLocations *self, const Pprof__Function *function) {
  const char *name = get_function_name(self, function);
  const Pprof__Function *definition = name && function->file && function->first_line == 0
                                          ? g_hash_table_lookup(self->definitions, name)
                                          : NULL;
  return definition ? definition : function;
}

EgPprofLocations *eg_pprof_locations_new(EgImport *import, const EgPprofTables *tables) {
  EgPprofLocations *self = g_new(EgPprofLocations, 1);
  *self = (EgPprofLocations){import, tables, g_new0(Mapping, tables->mappings->len + 1),
                             g_new0(guint32, tables->locations->len + 1)};
  for (guint i = 0; i < tables->mappings->len; i++)
    init_mapping(self, i);
  index_definitions(self);
  self->mappings[tables->mappings->len].key = eg_import_make_module_key(
      tables->mappings->len == 0 ? import->binary : NULL, NULL, EG_BY_LINK_TIME_ADDRESS);
  /* Go writes inline chains, but does not set `has_inlined_frames`. */
  for (guint i = 0; i < tables->locations->len; i++) {
    const Pprof__Location *location = tables->locations->pdata[i];
    get_mapping(self, location)->has_inline_frames |= location->n_lines > 1;
    get_mapping(self, location)->has_line_numbers |= location->n_lines > 0 && location->lines[0]->line > 0;
  }
  return self;
}

void eg_pprof_locations_free(EgPprofLocations *self) {
  for (guint i = 0; i < self->tables->mappings->len; i++)
    g_free(self->mappings[i].build_id);
  g_free(self->mappings);
  g_free(self->locations);
  g_hash_table_unref(self->definitions);
  g_free(self);
}

static guint32 convert_position(gint64 number) {
  return number > 0 && number < G_MAXUINT32 ? (guint32)number : 0;
}

/* A missing Function message is treated as a function without a name. */
static const Pprof__Function *get_function(const EgPprofLocations *self, const Pprof__Line *line) {
  static const Pprof__Function unnamed_function = PPROF__FUNCTION__INIT;
  guint32 index = eg_pprof_tables_find_index(self->tables, EG_PPROF_FUNCTION, line->function_id);
  return index == EG_INVALID_INDEX ? &unnamed_function : self->tables->functions->pdata[index];
}

static guint32 add_lines(EgPprofLocations *self, const Pprof__Location *location, const Mapping *mapping) {
  g_autofree EgFrame *frames = g_new(EgFrame, location->n_lines);
  for (gsize i = 0; i < location->n_lines; i++) {
    const Pprof__Line *line = location->lines[location->n_lines - 1 - i];
    const Pprof__Function *function = get_function(self, line);
    const Pprof__Function *definition = find_definition(self, function);
    const char *file = eg_pprof_tables_get_string(self->tables, definition->file);
    frames[i] =
        eg_import_make_named_frame(self->import, &mapping->key,
                                   &(EgFunction){get_function_name(self, function), *file ? file : NULL,
                                                 convert_position(definition->first_line)});
    if (definition != function)
      frames[i].file = eg_pprof_tables_get_string(self->tables, function->file);
    frames[i].line = convert_position(line->line);
    frames[i].column = convert_position(line->column);
    /* If the mapping has line numbers, a frame without one had no debug information, so its status stays
     * unknown. */
    if (i > 0)
      frames[i].status = EG_STATUS_INLINED;
    else if (location->n_lines > 1 ||
             (mapping->has_inline_frames && (frames[i].line || !mapping->has_line_numbers)))
      frames[i].status = EG_STATUS_CALLED;
  }
  guint32 location_index = eg_builder_add_location(self->import->builder);
  eg_builder_set_frames(self->import->builder, location_index, frames, (guint32)location->n_lines);
  return location_index;
}

static guint32 add_location(EgPprofLocations *self, const Pprof__Location *location) {
  const Mapping *mapping = get_mapping(self, location);
  bool has_name_only = location->n_lines == 1 && location->address && mapping->key.file.path &&
                       !mapping->has_inline_frames && !mapping->has_line_numbers;
  if (location->n_lines > 0 && !has_name_only)
    return add_lines(self, location, mapping);
  return eg_import_intern_address(
      self->import, &mapping->key, location->address + mapping->bias,
      has_name_only ? get_function_name(self, get_function(self, location->lines[0])) : NULL);
}

bool eg_pprof_locations_find(EgPprofLocations *self, guint64 id, guint32 *location, GError **error) {
  guint32 index = eg_pprof_tables_find_index(self->tables, EG_PPROF_LOCATION, id);
  if (index == EG_INVALID_INDEX)
    return eg_set_missing_frame_error(error);
  const Pprof__Location *message = self->tables->locations->pdata[index];
  if (message->n_lines > EG_MAX_DEPTH)
    return eg_set_depth_limit_error(error);
  if (!self->locations[index])
    self->locations[index] = add_location(self, message) + 1;
  *location = self->locations[index] - 1;
  return true;
}
