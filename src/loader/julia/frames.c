#include "loader/julia/frames.h"

#include "base/id-map.h"
#include "loader/julia/completion.h"
#include "model/profile/names.h"
#include "symbols/elf/demangle.h"

#define ELLIPSIS "…"
constexpr int ADDRESS_DIGITS = 16;

/* The text of a row, interned in the builder, with each truncation marked by ELLIPSIS. */
typedef struct {
  const char *file;
  const char *function;
  gsize line;
} RowKey;

typedef struct {
  RowKey key;
  const char *name;  /* without its signature; completed from a less truncated row if possible */
  const char *scope; /* the file, completed likewise */
  bool is_c;
  bool has_signature;
  guint32 function;
} Row;

struct EgJuliaFrames {
  EgBuilder *builder;
  EgInterner *ids;
  GArray *rows;
  EgIdMap locations; /* by row id and category */
  bool has_c_frames;
  bool truncation_keeps_package; /* `@Base/…ay.jl`, since 1.12 */
};

EgJuliaFrames *eg_julia_frames_new(EgBuilder *builder) {
  EgJuliaFrames *self = g_new(EgJuliaFrames, 1);
  *self = (EgJuliaFrames){builder, eg_interner_new(), g_array_new(false, false, sizeof(Row))};
  eg_id_map_init(&self->locations);
  return self;
}

void eg_julia_frames_free(EgJuliaFrames *self) {
  eg_interner_free(self->ids);
  g_array_unref(self->rows);
  eg_id_map_clear(&self->locations);
  g_free(self);
}

static Row *get_row(const EgJuliaFrames *self, guint32 id) {
  return &g_array_index(self->rows, Row, id);
}

static const char *intern_concatenation(const EgJuliaFrames *self, const char *prefix, EgSpan text,
                                        const char *suffix) {
  g_autofree char *middle = eg_span_dup(text);
  g_autofree char *joined = g_strconcat(prefix, middle, suffix, NULL);
  return eg_builder_intern_string(self->builder, joined);
}

/* Returns the start of the argument list in `f(x)`, `Vector{typeof(f)}(x)` or `(::Closure)(x)`, or NULL. */
static const char *find_signature(const char *function) {
  int depth = 0;
  for (const char *cursor = function; *cursor; cursor++) {
    if (*cursor == '(' && depth == 0 && cursor > function)
      return cursor;
    depth += (*cursor == '(' || *cursor == '{') - (*cursor == ')' || *cursor == '}');
  }
  return NULL;
}

static bool is_c_code(const RowKey *key) {
  static const char *const extensions[] = {".c",   ".h", ".cc", ".cpp", ".hpp", ".tcc",
                                           ".inc", ".S", ".s",  ".f",   ".rs"};
  for (gsize i = 0; i < G_N_ELEMENTS(extensions); i++)
    if (g_str_has_suffix(key->file, extensions[i]))
      return true;
  if (strstr(key->file, "/include/c++/") || g_str_has_prefix(key->function, "operator"))
    return !g_str_has_suffix(key->file, ".jl");
  return key->line == 0 && *key->file && !g_str_has_suffix(key->file, ".jl") &&
         !find_signature(key->function) && !strchr(key->file, '[') && !g_str_equal(key->file, "none");
}

static Row make_row(const EgJuliaFrames *self, RowKey key) {
  Row row = {key, key.function, key.file, is_c_code(&key)};
  const char *signature = row.is_c ? NULL : find_signature(key.function);
  if (signature)
    row.name = intern_concatenation(self, "", (EgSpan){key.function, signature}, "");
  row.has_signature = signature || (!row.is_c && key.function[0] == '(');
  if (row.is_c && eg_is_mangled(key.function)) {
    g_autofree char *demangled = eg_demangle(key.function);
    row.name = eg_builder_intern_string(self->builder, demangled);
  }
  return row;
}

/* `combine=false` puts an address before each function. */
static void strip_address(EgSpan *function, bool is_truncated) {
  EgSpan rest = *function;
  guint64 address;
  if (eg_span_consume_prefix(&rest, "0x") && eg_span_consume_number(&rest, 16, &address) &&
      (rest.start - function->start == 2 + ADDRESS_DIGITS || (is_truncated && eg_span_is_empty(rest))))
    *function = eg_span_trim(rest);
}

guint32 eg_julia_frames_intern_row(EgJuliaFrames *self, const EgJuliaLine *row, bool is_last_partial_line) {
  EgSpan file = row->file;
  EgSpan function = row->function;
  bool is_file_truncated = eg_span_consume_prefix(&file, "...");
  bool is_truncated = eg_span_strip_suffix(&function, "...") || eg_span_strip_suffix(&function, ELLIPSIS) ||
                      (is_last_partial_line && !eg_span_ends_with(function, ")"));
  strip_address(&function, is_truncated);
  RowKey key = {intern_concatenation(self, is_file_truncated ? ELLIPSIS : "", file, ""),
                intern_concatenation(self, "", function, is_truncated ? ELLIPSIS : ""),
                is_last_partial_line && eg_span_is_empty(function) ? 0 : row->line};
  guint32 id = eg_interner_add(self->ids, &key, sizeof key);
  if (id == self->rows->len) {
    Row new_row = make_row(self, key);
    g_array_append_val(self->rows, new_row);
    self->has_c_frames |= new_row.is_c;
    self->truncation_keeps_package |= key.file[0] == '@' && strstr(key.file, "/" ELLIPSIS);
  }
  return id;
}

/* Paths are truncated at the start, so the key is the reversed path. */
static char *make_file_key(const EgJuliaFrames *self, const Row *row) {
  const char *file = row->key.file;
  int package_length = self->truncation_keeps_package && file[0] == '@' ? (int)strcspn(file, "/") : 0;
  const char *ellipsis = strstr(file + package_length, ELLIPSIS);
  g_autofree char *reversed =
      g_strreverse(g_strdup(ellipsis ? ellipsis + strlen(ELLIPSIS) : file + package_length));
  return g_strdup_printf("%.*s:%s%s", package_length, file, reversed,
                         ellipsis ? "" : EG_JULIA_KEY_TERMINATOR);
}

static char *make_name_key(const EgJuliaFrames *, const Row *row) {
  bool is_truncated = g_str_has_suffix(row->name, ELLIPSIS);
  return g_strdup_printf("%s:%zu\t%.*s%s", row->scope, row->key.line,
                         (int)(strlen(row->name) - (is_truncated ? strlen(ELLIPSIS) : 0)), row->name,
                         is_truncated ? "" : EG_JULIA_KEY_TERMINATOR);
}

static guint32 *complete_row_keys(const EgJuliaFrames *self,
                                  char *(*make_key)(const EgJuliaFrames *, const Row *)) {
  g_autoptr(GPtrArray) keys = g_ptr_array_new_full(self->rows->len, g_free);
  for (guint32 i = 0; i < self->rows->len; i++)
    g_ptr_array_add(keys, make_key(self, get_row(self, i)));
  return eg_julia_complete_keys(keys);
}

static guint32 intern_function(const EgJuliaFrames *self, const Row *row) {
  g_autofree char *unknown =
      eg_format_unknown_function_name(*row->scope ? row->scope : NULL, EG_CODE_NATIVE, 0);
  EgFunction function = {.name = *row->name ? row->name : unknown};
  /* A truncated name can be a prefix of several functions, so the line is part of its identity. */
  return eg_builder_intern_function(self->builder, &function, row->scope,
                                    g_str_has_suffix(row->name, ELLIPSIS) ? (guint32)row->key.line : 0);
}

/* A function is named with its signature if all its rows have the same one, and otherwise `name(…)`. */
static void add_signatures(const EgJuliaFrames *self) {
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  g_autofree guint8 *has_signature = g_new0(guint8, profile->n_functions + 1);
  for (guint32 i = 0; i < self->rows->len; i++) {
    const Row *row = get_row(self, i);
    const EgFunction *function = &profile->functions[row->function];
    if (!row->has_signature || g_str_has_suffix(row->name, ELLIPSIS))
      continue;
    bool is_same = !has_signature[row->function] || function->name == row->key.function;
    const char *name = is_same && g_str_has_suffix(row->key.function, ")")
                           ? row->key.function
                           : intern_concatenation(self, row->name, (EgSpan){0}, "(" ELLIPSIS ")");
    eg_builder_set_function_name(self->builder, row->function, name);
    has_signature[row->function] = true;
  }
}

void eg_julia_frames_resolve_functions(EgJuliaFrames *self) {
  g_autofree guint32 *files = complete_row_keys(self, make_file_key);
  for (guint32 i = 0; i < self->rows->len; i++)
    get_row(self, i)->scope = get_row(self, files[i])->key.file;
  g_autofree guint32 *names = complete_row_keys(self, make_name_key);
  for (guint32 i = 0; i < self->rows->len; i++) {
    Row *row = get_row(self, i);
    row->name = get_row(self, names[i])->name;
    row->function = intern_function(self, row);
  }
  add_signatures(self);
}

static void set_status(const EgJuliaFrames *self, const Row *row, EgFrame *frame) {
  if (row->is_c)
    return;
  if (row->has_signature) {
    frame->status = EG_STATUS_CALLED;
    frame->inference = EG_INFERENCE_JULIA_SIGNATURE;
  } else if (g_str_has_suffix(row->key.function, ELLIPSIS)) {
    frame->diagnostic =
        eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_NAMES_TRUNCATED});
  } else if (g_str_equal(row->name, "top-level scope")) {
    frame->status = EG_STATUS_CALLED;
  } else if (*row->key.file && *row->name) {
    frame->status = EG_STATUS_INLINED;
    frame->inference = EG_INFERENCE_JULIA_NO_SIGNATURE;
  }
}

static EgFrame complete_frame(const EgJuliaFrames *self, const Row *row, EgFrame frame) {
  frame.file = *row->key.file ? row->key.file : NULL;
  frame.line = (guint32)row->key.line;
  frame.symbol = row->has_signature || eg_is_mangled(row->key.function) ? row->key.function : NULL;
  frame.module = frame.diagnostic = EG_INVALID_INDEX;
  if (row->is_c && !frame.line)
    frame.module = eg_builder_intern_module(self->builder, &(EgModule){.path = row->scope});
  set_status(self, row, &frame);
  return frame;
}

static guint32 add_location(const EgJuliaFrames *self, const Row *row, EgFrame frame) {
  frame = complete_frame(self, row, frame);
  guint32 location = eg_builder_add_location(self->builder);
  eg_builder_set_frames(self->builder, location, &frame, 1);
  return location;
}

guint32 eg_julia_frames_get_location(EgJuliaFrames *self, guint32 id, EgFrameCategory *category) {
  const Row *row = get_row(self, id);
  EgJuliaCategories categories = eg_julia_categorize_frame(row->name, row->scope, row->is_c, *category);
  *category = categories.callees;

  guint32 next_location = eg_builder_peek_profile(self->builder)->n_locations;
  guint32 location = eg_id_map_intern(&self->locations, id, categories.own, next_location);
  return location == next_location
             ? add_location(self, row, (EgFrame){.function = row->function, .category = categories.own})
             : location;
}

guint32 eg_julia_frames_get_flat_location(EgJuliaFrames *self, guint32 id, guint32 count) {
  const Row *row = get_row(self, id);
  EgFunction function = {.name = row->has_signature
                                     ? row->key.function
                                     : eg_builder_peek_profile(self->builder)->functions[row->function].name,
                         .file = row->key.file,
                         .line = (guint32)row->key.line};
  guint32 function_index = eg_builder_intern_function(self->builder, &function, NULL, id + 1);
  return eg_builder_add_flat_report_location(
      self->builder, complete_frame(self, row, (EgFrame){.function = function_index}), count);
}

bool eg_julia_frames_has_c_frames(const EgJuliaFrames *self) {
  return self->has_c_frames;
}
