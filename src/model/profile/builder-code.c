/* The builder's modules, diagnostics, functions, frames and locations, and their side tables. */

#include "base/cursor.h"
#include "model/profile/builder-private.h"

/* Items are interned by arrays of integers, never by their own bytes, which include padding. */

guint32 eg_builder_intern_module(EgBuilder *self, const EgModule *module) {
  EgModule copy = *module;
  const char **strings[] = {&copy.path, &copy.build_id, &copy.binary, &copy.debug_file};
  for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
    *strings[i] = eg_builder_intern_string(self, *strings[i]);
  guint64 key[] = {(gsize)copy.path,       (gsize)copy.build_id, (gsize)copy.binary,
                   (gsize)copy.debug_file, copy.binary_stamp,    copy.build_hash};
  guint32 id = eg_interner_add(self->module_ids, key, sizeof key);
  if (id == self->profile->n_modules)
    EG_APPEND(self, self->profile, modules, copy);
  return id;
}

guint32 eg_builder_add_diagnostic(EgBuilder *self, const EgDiagnostic *diagnostic) {
  EgDiagnostic copy = *diagnostic;
  copy.subject = eg_builder_intern_string(self, copy.subject);
  for (gsize i = 0; i < G_N_ELEMENTS(copy.cause.strings); i++)
    copy.cause.strings[i] = eg_builder_intern_string(self, copy.cause.strings[i]);
  guint64 key[] = {copy.kind,
                   copy.side,
                   (gsize)copy.subject,
                   copy.cause.code,
                   (gsize)copy.cause.strings[0],
                   (gsize)copy.cause.strings[1],
                   copy.cause.number};
  guint32 id = eg_interner_add(self->diagnostic_ids, key, sizeof key);
  if (id == self->profile->n_diagnostics)
    EG_APPEND(self, self->profile, diagnostics, copy);
  else
    EG_MUTABLE(self->profile->diagnostics)[id].count += copy.count;
  return id;
}

guint32 eg_builder_intern_function(EgBuilder *self, const EgFunction *function, const char *scope,
                                   guint32 scope_line) {
  EgFunction copy = {eg_builder_intern_string(self, function->name),
                     function->line ? eg_builder_intern_string(self, function->file) : NULL,
                     function->file ? function->line : 0, function->kind};
  gsize key[] = {(gsize)copy.name, copy.kind, (gsize)eg_builder_intern_string(self, scope), scope_line};
  guint32 id = eg_interner_add(self->function_ids, key, sizeof key);
  if (id == self->profile->n_functions)
    EG_APPEND(self, self->profile, functions, copy);
  else if (!self->profile->functions[id].file)
    EG_MUTABLE(self->profile->functions)[id] = copy;
  return id;
}

void eg_builder_set_function_name(EgBuilder *self, guint32 function, const char *name) {
  EG_MUTABLE(self->profile->functions)[function].name = eg_builder_intern_string(self, name);
}

guint32 eg_builder_add_location(EgBuilder *self) {
  EG_APPEND(self, self->profile, locations, ((EgLocation){0}));
  return self->profile->n_locations - 1;
}

/* Frames that differ only in `inclusive_count`, which is kept in a side table, stay distinct. */
static guint32 intern_frame(EgBuilder *self, EgFrame frame, guint32 inclusive_count) {
  if (!frame.file || !frame.line) {
    frame.file = NULL;
    frame.line = frame.column = 0;
  }
  frame.file = eg_builder_intern_string(self, frame.file);
  frame.symbol = eg_builder_intern_string(self, frame.symbol);
  guint8 attributes[sizeof(guint64)] = {
      frame.status,      frame.inference,         frame.category,
      frame.is_restored, frame.is_reinlined_part, frame.is_inlined_in_other_build};
  guint64 key[] = {(gsize)frame.file,
                   (gsize)frame.symbol,
                   (guint64)frame.function << 32 | frame.module,
                   (guint64)frame.line << 32 | frame.column,
                   (guint64)frame.diagnostic << 32 | inclusive_count,
                   eg_load_u64(attributes, false)};
  guint32 id = eg_interner_add(self->frame_ids, key, sizeof key);
  if (id == self->profile->n_frames)
    EG_APPEND(self, self->profile, frames, frame);
  return id;
}

static void append_location_frame(EgBuilder *self, guint32 location, guint32 frame) {
  EgLocation *target = &EG_MUTABLE(self->profile->locations)[location];
  if (target->n_frames++ == 0)
    target->first = self->profile->n_location_frames;
  EG_APPEND(self, self->profile, location_frames, frame);
}

void eg_builder_set_frames(EgBuilder *self, guint32 location, const EgFrame *frames, guint32 n_frames) {
  EG_MUTABLE(self->profile->locations)[location].n_frames = 0;
  for (guint32 i = 0; i < n_frames; i++)
    append_location_frame(self, location, intern_frame(self, frames[i], 0));
}

void eg_builder_set_location_address(EgBuilder *self, guint32 location, guint64 address) {
  EG_MUTABLE(self->profile->locations)[location].address = address;
}

guint32 eg_builder_add_label(EgBuilder *self, const char *name, EgCodeKind kind, guint32 diagnostic) {
  guint32 function = eg_builder_intern_function(self, &(EgFunction){.name = name, .kind = kind}, NULL, 0);
  guint32 location = eg_builder_add_location(self);
  eg_builder_set_frames(
      self, location, &(EgFrame){.function = function, .module = EG_INVALID_INDEX, .diagnostic = diagnostic},
      1);
  return location;
}

guint32 eg_builder_get_no_stack_location(EgBuilder *self) {
  if (self->no_stack_location == EG_INVALID_INDEX)
    self->no_stack_location = eg_builder_add_label(self, EG_NO_STACK_NAME, EG_CODE_MARKER, EG_INVALID_INDEX);
  return self->no_stack_location;
}

void eg_builder_set_call_counts(EgBuilder *self, const EgCallCount *counts, guint32 n_counts) {
  EgSideTables *tables = &self->profile->side_tables;
  g_free(EG_MUTABLE(tables->call_counts));
  tables->call_counts = g_memdup2(counts, n_counts * sizeof *counts);
  tables->n_call_counts = n_counts;
  if (n_counts > 1)
    qsort(EG_MUTABLE(tables->call_counts), n_counts, sizeof *counts, eg_compare_leading_u64);
}

guint32 eg_builder_add_flat_report_location(EgBuilder *self, EgFrame frame, guint32 inclusive_count) {
  EgSideTables *tables = &self->profile->side_tables;
  guint32 id = intern_frame(self, frame, inclusive_count);
  while (tables->n_reported_inclusive_counts <= id)
    EG_APPEND(self, tables, reported_inclusive_counts, 0);
  EG_MUTABLE(tables->reported_inclusive_counts)[id] = inclusive_count;
  guint32 location = eg_builder_add_location(self);
  append_location_frame(self, location, id);
  return location;
}

void eg_builder_set_call_site_info(EgBuilder *self, guint32 location, const EgCallSiteInfo *info) {
  EgSideTables *tables = &self->profile->side_tables;
  while (tables->n_call_site_info <= location)
    EG_APPEND(self, tables, call_site_info, ((EgCallSiteInfo){0}));
  EG_MUTABLE(tables->call_site_info)[location] = *info;
}
