#include "symbols/resolve/module-table.h"

#include "base/id-map.h"
#include "base/tasks.h"
#include "model/profile/builder-import.h"
#include "symbols/elf/demangle.h"
#include "symbols/locate/identity.h"
#include "symbols/providers/selection.h"
#include "symbols/resolve/call-site-info.h"
#include "symbols/resolve/tail-callers.h"

#include <glib/gi18n.h>

/* Smaller debug files are read in about the time that a window takes to open. */
static constexpr gsize MIN_DWARF_SIZE_FOR_PARTIAL_PROFILE = 24U << 20;

struct EgDso {
  EgModuleKey key;
  guint32 index;
  EgSymbolizer *symbolizer; /* NULL until the module has a location */
  GArray *addresses;        /* EgResolvedAddress, one for each location; or NULL */
};

typedef enum : uint8_t { ROLE_UNSET, ROLE_UNNAMED, ROLE_START_ROUTINE, ROLE_ORDINARY } Role;

typedef struct {
  EgUnwindRule rule;
  EgDso *dso;
  guint64 address;
  Role role;
} Location;

struct EgModuleTable {
  EgBuilder *builder;
  GStringChunk *strings;
  EgInterner *dso_ids;
  GPtrArray *dsos;
  GHashTable *build_ids; /* path -> id, or NULL if the recording lists several */
  EgSymbolizerContext context;
  EgIdMap location_ids;
  GArray *locations; /* indexed like the builder's */
};

static void free_dso(gpointer data) {
  EgDso *dso = data;
  g_clear_pointer(&dso->addresses, g_array_unref);
  g_clear_pointer(&dso->symbolizer, eg_symbolizer_free);
  g_free(dso);
}

static void clear_location(gpointer location) {
  eg_unwind_rule_clear(&((Location *)location)->rule);
}

EgModuleTable *eg_module_table_new(EgBuilder *builder, const EgSymbolSearchContext *search) {
  EgModuleTable *self = g_new0(EgModuleTable, 1);
  self->builder = builder;
  self->context.search = search;
  self->strings = g_string_chunk_new(4096);
  self->dso_ids = eg_interner_new();
  self->dsos = g_ptr_array_new_with_free_func(free_dso);
  self->build_ids = g_hash_table_new(g_str_hash, g_str_equal);
  eg_id_map_init(&self->location_ids);
  self->locations = g_array_new(false, true, sizeof(Location));
  g_array_set_clear_func(self->locations, clear_location);
  return self;
}

void eg_module_table_free(EgModuleTable *self) {
  g_array_unref(self->locations);
  eg_id_map_clear(&self->location_ids);

  g_hash_table_unref(self->build_ids);
  g_ptr_array_unref(self->dsos);
  eg_symbolizer_context_clear(&self->context);
  eg_interner_free(self->dso_ids);
  g_string_chunk_free(self->strings);
  g_free(self);
}

static char *intern_string(EgModuleTable *self, const char *text) {
  return text ? g_string_chunk_insert_const(self->strings, text) : NULL;
}

void eg_module_table_add_build_id(EgModuleTable *self, const char *path, const char *build_id) {
  char *id = intern_string(self, build_id);
  gpointer previous_id;
  bool is_ambiguous =
      g_hash_table_lookup_extended(self->build_ids, path, NULL, &previous_id) && previous_id != id;
  g_hash_table_insert(self->build_ids, intern_string(self, path), is_ambiguous ? NULL : id);
}

void eg_module_table_set_kernel_mapping(EgModuleTable *self, const char *ref_reloc_symbol,
                                        guint64 ref_reloc_address, guint64 end) {
  self->context.recorded_kernel =
      (EgRecordedKernel){.ref_reloc_symbol = intern_string(self, ref_reloc_symbol),
                         .ref_reloc_address = ref_reloc_address,
                         .end = end};
}

EgDso *eg_module_table_intern_dso(EgModuleTable *self, const EgModuleKey *key) {
  EgModuleKey interned_key = *key;
  interned_key.file.path = intern_string(self, key->file.path);
  interned_key.file.build_id = intern_string(self, key->file.build_id);
  interned_key.pdb_path = intern_string(self, key->pdb_path);
  guint64 identity[] = {
      interned_key.kind,        (gsize)interned_key.file.path, (gsize)interned_key.file.build_id,
      interned_key.file.device, interned_key.file.inode,       interned_key.file.generation,
      interned_key.start,       (guint64)interned_key.pid,     interned_key.addressing};
  guint32 index = eg_interner_add(self->dso_ids, identity, sizeof identity);
  if (index == self->dsos->len) {
    EgDso dso = {.key = interned_key, .index = index};
    g_ptr_array_add(self->dsos, g_memdup2(&dso, sizeof dso));
  }
  return self->dsos->pdata[index];
}

static void open_dso(EgModuleTable *self, EgDso *dso) {
  if (!dso->key.file.build_id)
    dso->key.file.build_id = g_hash_table_lookup(self->build_ids, dso->key.file.path);
  self->context.recorded_kernel.build_id = g_hash_table_lookup(self->build_ids, EG_KERNEL_NAME);
  dso->symbolizer = eg_symbolizer_open(&self->context, &dso->key);
  dso->addresses = eg_resolved_address_array_new();
}

static void add_location(EgModuleTable *self, EgDso *dso, guint64 address_key) {
  EgResolvedAddress entry = {.address = eg_symbolizer_get_address(dso->symbolizer, address_key),
                             .location = eg_builder_add_location(self->builder)};
  eg_symbolizer_prefetch(dso->symbolizer, entry.address);
  g_array_append_val(dso->addresses, entry);
  g_array_set_size(self->locations, entry.location + 1);
  g_array_index(self->locations, Location, entry.location) = (Location){.dso = dso, .address = entry.address};
}

guint32 eg_module_table_intern_location(EgModuleTable *self, EgDso *dso, guint64 offset, guint64 time) {
  if (G_UNLIKELY(!dso->symbolizer))
    open_dso(self, dso);
  guint64 address_key = eg_symbolizer_get_address_key(dso->symbolizer, offset, time);
  guint32 new_location = eg_builder_peek_profile(self->builder)->n_locations;
  guint32 location = eg_id_map_intern(&self->location_ids, dso->index, address_key, new_location);
  if (location == new_location)
    add_location(self, dso, address_key);
  return location;
}

guint32 eg_module_table_intern_named_location(EgModuleTable *self, EgDso *dso, guint64 offset,
                                              const char *name) {
  guint32 location = eg_module_table_intern_location(self, dso, offset, 0);
  EgResolvedAddress *newest = &g_array_index(dso->addresses, EgResolvedAddress, dso->addresses->len - 1);
  if (newest->location == location && name)
    newest->recorded_name = name;
  return location;
}

const EgUnwindRule *eg_module_table_get_unwind_rule(EgModuleTable *self, guint32 location,
                                                    bool use_debug_frame) {
  Location *entry = &g_array_index(self->locations, Location, location);
  if (G_UNLIKELY(entry->rule.kind == EG_RULE_UNSET))
    eg_symbolizer_get_unwind_rule(entry->dso->symbolizer, entry->address, use_debug_frame, &entry->rule);
  return &entry->rule;
}

static Role classify_location(const Location *location) {
  static const char *const start_routines[] = {
      "__libc_start", "libc_start_main", "start_thread", "execute_native_thread_routine",
      "_dl_start",    "_start",          "lang_start",   "thread_start",
      "thread_proxy"};
  EgBinary *binary = eg_symbolizer_get_binary(location->dso->symbolizer);
  const EgSymbol *symbol =
      binary ? eg_symbol_table_find(eg_binary_get_symbols(binary), location->address) : NULL;
  for (gsize i = 0; symbol && i < G_N_ELEMENTS(start_routines); i++)
    if (eg_is_mangled(symbol->name) ? start_routines[i][0] != '_' && strstr(symbol->name, start_routines[i])
                                    : g_str_has_prefix(symbol->name, start_routines[i]))
      return ROLE_START_ROUTINE;
  return symbol ? ROLE_ORDINARY : ROLE_UNNAMED;
}

/* Stripped runtimes do not name their start routines; a call into another module is the only remaining
 * evidence.
 */
bool eg_module_table_is_thread_entry(EgModuleTable *self, guint32 caller, guint32 callee) {
  Location *location = &g_array_index(self->locations, Location, caller);
  if (location->role == ROLE_UNSET)
    location->role = classify_location(location);
  return location->role == ROLE_START_ROUTINE ||
         (location->role == ROLE_UNNAMED && callee != EG_INVALID_INDEX &&
          g_array_index(self->locations, Location, callee).dso != location->dso);
}

static void reject_replaced_binaries(EgModuleTable *self) {
  g_autoptr(GHashTable) latest_files = g_hash_table_new(NULL, NULL); /* by interned path */
  for (guint i = 0; i < self->dsos->len; i++) {
    EgDso *dso = self->dsos->pdata[i];
    if (dso->key.file.inode)
      g_hash_table_insert(latest_files, (gpointer)dso->key.file.path, &dso->key.file);
  }
  for (guint i = 0; i < self->dsos->len; i++) {
    const EgDso *dso = self->dsos->pdata[i];
    const EgRecordedFile *latest = g_hash_table_lookup(latest_files, dso->key.file.path);
    if (latest && dso->symbolizer && eg_symbolizer_get_binary(dso->symbolizer) &&
        eg_was_replaced_during_recording(&dso->key.file, latest))
      eg_symbolizer_reject_file(dso->symbolizer, EG_DIAGNOSTIC_BINARY_REBUILT,
                                (EgCause){EG_CAUSE_REPLACED_DURING_RECORDING});
  }
}

/* The work on one module that has locations. */
typedef struct {
  EgSymbolizer *symbolizer;
  GArray *addresses;
  GCancellable *cancellable;
} Job;

static int compare_by_count_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const Job *)b)->addresses->len, ((const Job *)a)->addresses->len);
}

static GArray *create_jobs(const EgModuleTable *self) {
  GArray *jobs = g_array_new(false, false, sizeof(Job));
  for (guint i = 0; i < self->dsos->len; i++) {
    const EgDso *dso = self->dsos->pdata[i];
    Job job = {dso->symbolizer, dso->addresses, self->context.search->progress->cancellable};
    if (job.symbolizer)
      g_array_append_val(jobs, job);
  }
  g_array_sort(jobs, compare_by_count_descending);
  return jobs;
}

/* Publishes a profile whose names come from symbol tables, if the DWARF will take long to load. */
static void publish_partial_profile(EgModuleTable *self, const GArray *jobs) {
  gsize dwarf_size = 0;
  for (guint i = 0; i < jobs->len; i++) {
    const EgBinary *binary = eg_symbolizer_get_binary(g_array_index(jobs, Job, i).symbolizer);
    dwarf_size += binary ? eg_binary_get_dwarf_size(binary) : 0;
  }
  if (dwarf_size < MIN_DWARF_SIZE_FOR_PARTIAL_PROFILE)
    return;
  g_autoptr(EgBuilder) builder = eg_builder_new_partial(self->builder);
  for (guint i = 0; i < jobs->len; i++) {
    const Job *job = &g_array_index(jobs, Job, i);
    eg_symbolizer_write_frames(job->symbolizer, builder, job->addresses);
  }
  EgProfile *partial_profile = eg_builder_finish(builder, NULL);
  const EgProgress *progress = self->context.search->progress;
  if (partial_profile)
    progress->on_partial_profile(partial_profile, progress->data);
}

static void resolve_addresses(gpointer data) {
  const Job *job = data;
  eg_symbolizer_resolve(job->symbolizer, job->addresses, job->cancellable);
}

static void write_results(EgModuleTable *self, const Job *job) {
  eg_symbolizer_write_frames(job->symbolizer, self->builder, job->addresses);
  EgBinary *binary = eg_symbolizer_get_binary(job->symbolizer);
  if (!binary || !self->context.search->describes_calls)
    return;
  eg_add_call_site_info(self->builder, binary, job->addresses);
  if (self->context.search->finds_tail_callers)
    eg_add_tail_callers(self->builder, binary, job->addresses);
}

bool eg_module_table_symbolize(EgModuleTable *self, GError **error) {
  const EgProgress *progress = self->context.search->progress;
  eg_progress_report(progress, _("Finding inlined functions…"), -1);
  reject_replaced_binaries(self);
  g_autoptr(GArray) jobs = create_jobs(self);
  if (progress->on_partial_profile)
    publish_partial_profile(self, jobs);
  eg_parallel_for(resolve_addresses, jobs->data, jobs->len, sizeof(Job));
  for (guint i = 0; i < jobs->len && !g_cancellable_is_cancelled(progress->cancellable); i++)
    write_results(self, &g_array_index(jobs, Job, i));
  return !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}
