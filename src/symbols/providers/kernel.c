#include "symbols/providers/kernel.h"

#include "base/cursor.h"
#include "base/files.h"
#include "base/tasks.h"
#include "base/text.h"
#include "symbols/locate/identity.h"
#include "symbols/locate/locator.h"
#include "symbols/providers/kallsyms.h"

#include <sys/utsname.h>

#define KALLSYMS_PATH "/proc/kallsyms"

struct EgKernel {
  EgTask *load_task;
  GPtrArray *candidate_paths;
  char *ref_reloc_symbol;
  guint64 ref_reloc_address;
  bool is_running;

  EgKallsyms *symbols;
  guint64 bias;
  bool has_running_symbols;
  EgKallsyms *module_symbols; /* the running kernel's, if `symbols` are not, once a module needs them */
  GHashTable *module_biases;  /* a module's path -> guint64, or NULL if its load address is unknown */
};

static char *read_build_id_note(const char *path) {
  gsize length;
  g_autofree char *notes = eg_read_regular_file(path, &length);
  for (EgCursor cursor = eg_make_cursor(notes ? notes : "", notes ? length : 0, false);
       eg_cursor_get_remaining(&cursor) > 0;) {
    guint64 name_size = eg_cursor_read_u32(&cursor);
    guint64 size = eg_cursor_read_u32(&cursor);
    guint32 type = eg_cursor_read_u32(&cursor);
    const guint8 *name = eg_cursor_consume(&cursor, (name_size + 3) / 4, 4);
    const guint8 *description = eg_cursor_consume(&cursor, (size + 3) / 4, 4);
    if (!cursor.overrun && type == NT_GNU_BUILD_ID && name_size == 4 && memcmp(name, "GNU", 4) == 0)
      return eg_format_hex(description, size);
  }
  return NULL;
}

static EgKallsyms *read_kallsyms(const char *path) {
  char *text = eg_read_regular_file(path, NULL);
  return text ? eg_kallsyms_parse(text) : NULL;
}

bool eg_kernel_is_running(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded) {
  g_autofree char *build_id = read_build_id_note("/sys/kernel/notes");
  if (recorded->build_id && build_id)
    return eg_is_same_build(recorded->build_id, build_id);
  struct utsname system;
  if (search->kernel_release && search->host_name)
    return uname(&system) == 0 && g_str_equal(search->kernel_release, system.release) &&
           !eg_search_context_is_other_host(search);

  /* A killed recording has neither, but two kernels are unlikely to share their start and end addresses. */
  g_autoptr(EgKallsyms) running = recorded->ref_reloc_address ? read_kallsyms(KALLSYMS_PATH) : NULL;
  return running &&
         eg_kallsyms_get_address(running, recorded->ref_reloc_symbol) == recorded->ref_reloc_address &&
         (eg_kallsyms_get_address(running, "_etext") == recorded->end ||
          eg_kallsyms_get_address(running, "_edata") == recorded->end);
}

static void load_symbols(gpointer data) {
  EgKernel *self = data;
  for (guint i = 0; i < self->candidate_paths->len && !self->symbols; i++) {
    g_autoptr(EgKallsyms) symbols = read_kallsyms(self->candidate_paths->pdata[i]);
    guint64 ref_reloc_address = symbols ? eg_kallsyms_get_address(symbols, self->ref_reloc_symbol) : 0;
    if (ref_reloc_address) {
      self->symbols = g_steal_pointer(&symbols);
      self->bias = ref_reloc_address - self->ref_reloc_address;
      self->has_running_symbols = g_str_equal(self->candidate_paths->pdata[i], KALLSYMS_PATH);
    }
  }
}

EgKernel *eg_kernel_new(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded) {
  EgKernel *self = g_new0(EgKernel, 1);
  self->ref_reloc_symbol = g_strdup(recorded->ref_reloc_symbol);
  self->ref_reloc_address = recorded->ref_reloc_address;
  self->module_biases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  self->is_running = eg_kernel_is_running(search, recorded);

  /* A cached copy comes first: reading /proc/kallsyms takes longer than loading a small recording. */
  self->candidate_paths = g_ptr_array_new_with_free_func(g_free);
  eg_search_context_add_build_id_paths(search, recorded->build_id, "kallsyms", self->candidate_paths);
  if (self->is_running)
    g_ptr_array_add(self->candidate_paths, g_strdup(KALLSYMS_PATH));
  guint trusted_count;
  GPtrArray *trusted_paths = eg_search_context_list_candidate_paths(search, KALLSYMS_PATH, &trusted_count);
  g_ptr_array_set_size(trusted_paths, (int)trusted_count);
  g_ptr_array_extend_and_steal(self->candidate_paths, trusted_paths);
  if (self->ref_reloc_address)
    self->load_task = eg_task_start(load_symbols, self);
  return self;
}

static EgKallsyms *wait_for_symbols(EgKernel *self) {
  g_clear_pointer(&self->load_task, eg_task_join);
  return self->symbols;
}

void eg_kernel_free(EgKernel *self) {
  if (wait_for_symbols(self))
    eg_kallsyms_free(self->symbols);
  g_clear_pointer(&self->module_symbols, eg_kallsyms_free);
  g_hash_table_unref(self->module_biases);
  g_ptr_array_unref(self->candidate_paths);
  g_free(self->ref_reloc_symbol);
  g_free(self);
}

EgBinary *eg_kernel_open_image(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded,
                               guint64 *bias) {
  if (!recorded->build_id || !recorded->ref_reloc_address)
    return NULL;
  const char *release = search->kernel_release ? search->kernel_release : "";
  const char *const patterns[] = {"/usr/lib/debug/boot/vmlinux-",
                                  "",
                                  "/usr/lib/debug/lib/modules/",
                                  "/vmlinux",
                                  "/boot/vmlinux-",
                                  "",
                                  "/lib/modules/",
                                  "/build/vmlinux"};
  g_autoptr(GPtrArray) candidate_paths = g_ptr_array_new_with_free_func(g_free);
  for (gsize i = 0; i < G_N_ELEMENTS(patterns); i += 2) {
    g_autofree char *path = g_strconcat(patterns[i], release, patterns[i + 1], NULL);
    g_ptr_array_extend_and_steal(candidate_paths, eg_search_context_list_candidate_paths(search, path, NULL));
  }
  eg_search_context_add_build_id_paths(search, recorded->build_id, "debug", candidate_paths);
  eg_search_context_add_build_id_paths(search, recorded->build_id, "elf", candidate_paths);
  g_autoptr(EgElfFile) file = eg_locate_in_candidates(candidate_paths, recorded->build_id, ".symtab");
  guint64 ref_reloc_address = file ? eg_find_symbol_address(file, recorded->ref_reloc_symbol) : 0;
  *bias = ref_reloc_address ? ref_reloc_address - recorded->ref_reloc_address : 0;
  return ref_reloc_address ? eg_binary_new(search, g_steal_pointer(&file), "vmlinux") : NULL;
}

const char *eg_kernel_find(EgKernel *self, guint64 address) {
  return wait_for_symbols(self) ? eg_kallsyms_find(self->symbols, address + self->bias, NULL) : NULL;
}

/* Returns `snd_hda` for /lib/modules/…/snd-hda.ko.xz and for [snd_hda] */
static char *get_module_name(const char *path) {
  const char *name = eg_path_get_basename(path) + (path[0] == '[');
  return g_strdelimit(g_strndup(name, strcspn(name, ".]")), "-", '_');
}

/* A copy may be from another boot, with other module addresses, so the running kernel has priority. */
static void prefer_running_modules(EgKernel *self) {
  g_autoptr(EgKallsyms) running =
      self->is_running && !self->has_running_symbols ? read_kallsyms(KALLSYMS_PATH) : NULL;
  if (running && eg_kallsyms_get_address(running, self->ref_reloc_symbol))
    self->module_symbols = g_steal_pointer(&running);
}

static guint64 *find_module_bias(const EgKernel *self, const EgRecordedFile *module, const char *name,
                                 guint64 start) {
  guint64 bias = 0;
  /* Only a copy from the recording's own boot has the recorded module addresses. */
  if (!self->has_running_symbols && !self->module_symbols)
    return self->bias == 0 ? g_memdup2(&bias, sizeof bias) : NULL;

  g_autofree char *note_path = g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", name);
  g_autofree char *build_id = read_build_id_note(note_path);
  g_autofree char *list = eg_read_regular_file("/proc/modules", NULL);
  if (module->build_id && !eg_is_same_build(module->build_id, build_id))
    return NULL;
  for (char *rest = list, *line; (line = strsep(&rest, "\n"));) {
    const char *base = strstr(line, " 0x");
    if (base && g_str_has_prefix(line, name) && line[strlen(name)] == ' ') {
      bias = g_ascii_strtoull(base, NULL, 16) - start;
      return g_memdup2(&bias, sizeof bias);
    }
  }
  return NULL;
}

const char *eg_kernel_find_in_module(EgKernel *self, const EgRecordedFile *module, guint64 start,
                                     guint64 address) {
  if (!wait_for_symbols(self))
    return NULL;
  g_autofree char *name = get_module_name(module->path);
  if (g_hash_table_size(self->module_biases) == 0)
    prefer_running_modules(self);
  if (!g_hash_table_contains(self->module_biases, module->path))
    g_hash_table_insert(self->module_biases, g_strdup(module->path),
                        find_module_bias(self, module, name, start));
  const guint64 *bias = g_hash_table_lookup(self->module_biases, module->path);
  return bias ? eg_kallsyms_find(self->module_symbols ? self->module_symbols : self->symbols, address + *bias,
                                 name)
              : NULL;
}

EgCause eg_kernel_get_missing_reason(EgKernel *self) {
  if (wait_for_symbols(self))
    return (EgCause){};
  if (!self->ref_reloc_address)
    return (EgCause){EG_CAUSE_KERNEL_ADDRESS_HIDDEN};
  return (EgCause){self->is_running ? EG_CAUSE_KALLSYMS_RESTRICTED : EG_CAUSE_KERNEL_NOT_RUNNING};
}
