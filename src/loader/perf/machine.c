#include "loader/perf/machine.h"

#include "base/text.h"

constexpr int CACHE_BITS = 15;
constexpr int KSYMBOL_UNREGISTER = 1;

typedef struct {
  guint64 address;
  guint32 epoch;
  guint32 location;
} CachedLocation;

struct EgMachine {
  EgBuilder *builder;
  EgModuleTable *module_table;
  GHashTable *processes;
  GHashTable *threads;
  GHashTable *labels; /* a thread's name -> its location + 1 */
  EgProcess kernel;
  EgDso *kernel_image;
  guint32 last_epoch;
  CachedLocation cache[1 << CACHE_BITS];
};

static void clear_process(EgProcess *process) {
  g_clear_pointer(&process->space, eg_address_space_unref);
  g_clear_pointer(&process->space_before_exec, eg_address_space_unref);
  g_clear_pointer(&process->jitdump_path, g_free);
  process->jit = NULL;
}

static void free_process(gpointer process) {
  clear_process(process);
  g_free(process);
}

/* Takes ownership of `space`. */
static void reset_process(EgMachine *self, EgProcess *process, EgAddressSpace *space) {
  clear_process(process);
  process->space = space;
  process->epoch = ++self->last_epoch;
}

EgMachine *eg_machine_new(EgBuilder *builder, EgModuleTable *module_table) {
  EgMachine *self = g_new0(EgMachine, 1);
  self->builder = builder;
  self->module_table = module_table;
  self->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
  self->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  self->labels = g_hash_table_new(NULL, NULL);
  self->kernel_image = eg_module_table_intern_dso(
      module_table, &(EgModuleKey){.kind = EG_MODULE_KERNEL, .file.path = EG_KERNEL_NAME});
  reset_process(self, &self->kernel, eg_address_space_new());
  return self;
}

void eg_machine_free(EgMachine *self) {
  clear_process(&self->kernel);
  g_hash_table_unref(self->labels);
  g_hash_table_unref(self->threads);
  g_hash_table_unref(self->processes);
  g_free(self);
}

static EgProcess *find_process(EgMachine *self, gint32 pid) {
  EgProcess *process = g_hash_table_lookup(self->processes, GINT_TO_POINTER(pid));
  if (!process) {
    process = g_new0(EgProcess, 1);
    process->pid = pid;
    reset_process(self, process, eg_address_space_new());
    g_hash_table_insert(self->processes, GINT_TO_POINTER(pid), process);
  }
  return process;
}

static EgRecordedThread *start_thread(EgMachine *self, gint32 pid, gint32 tid, const char *name) {
  EgRecordedThread *thread = g_new(EgRecordedThread, 1);
  *thread = (EgRecordedThread){find_process(self, pid), tid, EG_INVALID_INDEX, name, EG_INVALID_INDEX};
  g_hash_table_insert(self->threads, GINT_TO_POINTER(tid), thread);
  return thread;
}

static EgRecordedThread *find_thread(EgMachine *self, gint32 pid, gint32 tid) {
  EgRecordedThread *thread = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
  if (thread && (thread->process->pid == pid || pid == -1))
    return thread;
  const EgRecordedThread *leader = g_hash_table_lookup(self->threads, GINT_TO_POINTER(pid));
  return start_thread(self, pid, tid, leader ? leader->name : NULL);
}

static guint32 intern_label(EgMachine *self, const char *name) {
  guint32 label = GPOINTER_TO_UINT(g_hash_table_lookup(self->labels, name));
  if (!label) {
    label = eg_builder_add_label(self->builder, name, EG_CODE_COMMAND, EG_INVALID_INDEX) + 1;
    g_hash_table_insert(self->labels, (gpointer)name, GUINT_TO_POINTER(label));
  }
  return label - 1;
}

EgRecordedThread *eg_machine_get_sampled_thread(EgMachine *self, gint32 pid, gint32 tid) {
  EgRecordedThread *thread = find_thread(self, pid, tid);
  if (G_LIKELY(thread->name_label != EG_INVALID_INDEX))
    return thread;
  g_autofree char *default_name = tid == 0 ? g_strdup("swapper") : g_strdup_printf("[thread %d]", tid);
  const char *name = thread->name ? thread->name : eg_builder_intern_string(self->builder, default_name);
  if (thread->id == EG_INVALID_INDEX)
    thread->id = eg_builder_add_thread(self->builder, pid, tid, name);
  eg_builder_set_thread_name(self->builder, thread->id, name);
  thread->name_label = intern_label(self, name);
  return thread;
}

static void apply_comm(EgMachine *self, guint16 misc, EgCursor *body) {
  gint32 pid = (gint32)eg_cursor_read_u32(body);
  gint32 tid = (gint32)eg_cursor_read_u32(body);
  g_autofree char *name = eg_cursor_dup_string(body);
  EgRecordedThread *thread = find_thread(self, pid, tid);
  thread->name = *g_strstrip(name) ? eg_builder_intern_string(self->builder, name) : NULL;
  thread->name_label = EG_INVALID_INDEX;
  if (misc & PERF_RECORD_MISC_COMM_EXEC) {
    EgAddressSpace *previous_space = eg_address_space_ref(thread->process->space);
    reset_process(self, thread->process, eg_address_space_new());
    thread->process->space_before_exec = previous_space;
  }
}

void eg_perf_process_mark_user_mode(EgProcess *process) {
  if (G_UNLIKELY(process->space_before_exec))
    g_clear_pointer(&process->space_before_exec, eg_address_space_unref);
}

static void apply_fork(EgMachine *self, guint16 misc, EgCursor *body) {
  gint32 pid = (gint32)eg_cursor_read_u32(body);
  gint32 parent_pid = (gint32)eg_cursor_read_u32(body);
  gint32 tid = (gint32)eg_cursor_read_u32(body);
  gint32 parent_tid = (gint32)eg_cursor_read_u32(body);
  const EgRecordedThread *parent = find_thread(self, parent_pid, parent_tid);
  bool is_synthesized = (misc & PERF_RECORD_MISC_FORK_EXEC) != 0;
  if (pid != parent_pid && pid == tid)
    reset_process(self, find_process(self, pid),
                  is_synthesized ? eg_address_space_new() : eg_address_space_ref(parent->process->space));
  start_thread(self, pid, tid, parent->name);
}

static void add_mapping(EgMachine *self, EgProcess *process, const EgMapping *mapping) {
  if (eg_address_space_map(&process->space, mapping))
    process->epoch = ++self->last_epoch;
}

static bool is_anonymous(const char *path) {
  static const char *const prefixes[] = {
      "//anon", "/anon_hugepage", "/dev/zero", "/memfd:", "/SYSV", "[anon", "[heap]", "[stack"};
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(path, prefixes[i]))
      return true;
  return !*path;
}

static void map_in_kernel(EgMachine *self, EgMapping mapping, const EgRecordedFile *file) {
  if (g_str_has_prefix(file->path, EG_KERNEL_NAME)) {
    eg_module_table_set_kernel_mapping(self->module_table, file->path + strlen(EG_KERNEL_NAME),
                                       mapping.offset, mapping.end);
    if (file->build_id)
      eg_module_table_add_build_id(self->module_table, EG_KERNEL_NAME, file->build_id);
  } else if (file->path[0] == '[' || strstr(file->path, ".ko")) {
    mapping.module = eg_module_table_intern_dso(
        self->module_table,
        &(EgModuleKey){.kind = EG_MODULE_KERNEL_MODULE, .file = *file, .start = mapping.start});
    mapping.offset = mapping.start;
    add_mapping(self, &self->kernel, &mapping);
  }
}

static void map_in_process(EgMachine *self, EgProcess *process, EgMapping mapping,
                           const EgRecordedFile *file) {
  if (g_str_has_prefix(file->path, "[vdso")) {
    mapping.module =
        eg_module_table_intern_dso(self->module_table, &(EgModuleKey){.kind = EG_MODULE_VDSO, .file = *file});
    mapping.offset = 0;
  } else if (!is_anonymous(file->path)) {
    mapping.module =
        eg_module_table_intern_dso(self->module_table, &(EgModuleKey){.kind = EG_MODULE_FILE, .file = *file});
  }
  add_mapping(self, process, &mapping);
}

/* Returns the build id, if the record has one instead of the device and inode numbers. */
static char *parse_file_identity(guint16 misc, EgCursor *body, EgRecordedFile *file) {
  if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
    const guint8 *id = eg_cursor_consume(body, 24, 1);
    return id && id[0] ? eg_format_hex(id + 4, MIN(id[0], 20)) : NULL;
  }
  file->device = eg_cursor_read_u64(body);
  file->inode = eg_cursor_read_u64(body);
  file->generation = eg_cursor_read_u64(body);
  return NULL;
}

static void apply_mmap(EgMachine *self, const EgPerfRecord *record, EgCursor *body) {
  gint32 pid = (gint32)eg_cursor_read_u32(body);
  eg_cursor_read_u32(body);
  EgMapping mapping = {.start = eg_cursor_read_u64(body)};
  mapping.end = mapping.start + eg_cursor_read_u64(body);
  mapping.offset = eg_cursor_read_u64(body);
  EgRecordedFile file = {0};
  g_autofree char *build_id =
      record->type == PERF_RECORD_MMAP2 ? parse_file_identity(record->misc, body, &file) : NULL;
  eg_cursor_consume(body, record->type == PERF_RECORD_MMAP2, 8); /* protection and flags */
  g_autofree char *path = eg_cursor_dup_string(body);
  if (g_str_has_suffix(path, " (deleted)"))
    path[strlen(path) - strlen(" (deleted)")] = '\0';
  file.path = path;
  file.build_id = build_id;

  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  if (body->overrun || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;
  if (mode == PERF_RECORD_MISC_KERNEL) {
    map_in_kernel(self, mapping, &file);
  } else if (g_str_has_suffix(path, ".dump") && g_str_has_prefix(eg_path_get_basename(path), "jit-")) {
    EgProcess *process = find_process(self, pid);
    g_free(process->jitdump_path);
    process->jitdump_path = g_steal_pointer(&path);
    process->jit = NULL;
  } else if (!(record->misc & PERF_RECORD_MISC_MMAP_DATA)) {
    map_in_process(self, find_process(self, pid), mapping, &file);
  }
}

static void apply_kernel_symbol(EgMachine *self, EgCursor *body) {
  EgMapping mapping = {.start = eg_cursor_read_u64(body)};
  mapping.end = mapping.start + eg_cursor_read_u32(body);
  eg_cursor_read_u16(body);
  bool is_removal = eg_cursor_read_u16(body) & KSYMBOL_UNREGISTER;
  g_autofree char *name = eg_cursor_dup_string(body);
  if (body->overrun)
    return;
  mapping.offset = mapping.start;
  mapping.module =
      is_removal
          ? self->kernel_image
          : eg_module_table_intern_dso(self->module_table,
                                       &(EgModuleKey){.kind = EG_MODULE_KERNEL_SYMBOL, .file.path = name});
  add_mapping(self, &self->kernel, &mapping);
}

bool eg_machine_handles_record_type(guint32 record_type) {
  return record_type == PERF_RECORD_MMAP || record_type == PERF_RECORD_MMAP2 ||
         record_type == PERF_RECORD_COMM || record_type == PERF_RECORD_FORK ||
         record_type == PERF_RECORD_KSYMBOL;
}

bool eg_machine_process_record(EgMachine *self, const EgPerfRecord *record) {
  EgCursor body = record->body;
  if (record->type == PERF_RECORD_COMM)
    apply_comm(self, record->misc, &body);
  else if (record->type == PERF_RECORD_FORK)
    apply_fork(self, record->misc, &body);
  else if (record->type == PERF_RECORD_KSYMBOL)
    apply_kernel_symbol(self, &body);
  else
    apply_mmap(self, record, &body);
  return !body.overrun;
}

static guint32 intern_mapped_location(EgMachine *self, EgProcess *process, const EgMapping *mapping,
                                      guint64 address, guint64 time) {
  if (mapping->module)
    return eg_module_table_intern_location(self->module_table, mapping->module,
                                           address - mapping->start + mapping->offset, time);
  if (!process->jit)
    process->jit = eg_module_table_intern_dso(
        self->module_table, &(EgModuleKey){.kind = EG_MODULE_JIT,
                                           .pid = process->pid,
                                           .file.path = process->jitdump_path ? process->jitdump_path : ""});
  return eg_module_table_intern_location(self->module_table, process->jit, address, time);
}

guint32 eg_machine_resolve_address(EgMachine *self, EgProcess *process, guint64 address, guint64 time) {
  EgProcess *owner = process ? process : &self->kernel;
  CachedLocation *cached =
      &self->cache[(address + owner->epoch * 0x10001ULL) * 0x9e3779b97f4a7c15ULL >> (64 - CACHE_BITS)];
  if (G_LIKELY(cached->address == address && cached->epoch == owner->epoch))
    return cached->location;

  const EgMapping *mapping = eg_address_space_find(owner->space, address);
  if (!mapping && !process)
    return eg_module_table_intern_location(self->module_table, self->kernel_image, address, time);
  /* Until execve() returns, the user registers are still those of the old program. */
  bool is_cacheable = mapping && mapping->module;
  if (!mapping && owner->space_before_exec)
    mapping = eg_address_space_find(owner->space_before_exec, address);
  guint32 location = mapping ? intern_mapped_location(self, owner, mapping, address, time) : EG_INVALID_INDEX;
  if (is_cacheable)
    *cached = (CachedLocation){address, owner->epoch, location};
  return location;
}
