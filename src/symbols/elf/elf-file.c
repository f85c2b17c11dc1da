#include "symbols/elf/elf-file.h"

#include "base/files.h"
#include "base/id-map.h"
#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <sys/auxv.h>

static gpointer initialize_libelf(gpointer) {
  elf_version(EV_CURRENT);
  return NULL;
}

static const guint8 *get_code_bytes(const void *file, guint64 address, guint64 length) {
  return eg_elf_file_get_bytes_at_address(file, address, length);
}

static GArray *list_plt_sections(const EgElfFile *self) {
  GArray *sections = g_array_new(false, false, sizeof(EgPltSection));
  for (EgSection section = {}; eg_elf_file_get_next_section(self, &section);)
    if (g_str_has_prefix(section.name, ".plt") || g_str_equal(section.name, ".iplt"))
      g_array_append_vals(
          sections,
          &(EgPltSection){section.header.sh_addr, section.header.sh_size, g_str_equal(section.name, ".plt")},
          1);
  return sections;
}

EgElfFile *eg_elf_file_new(const char *path, GBytes *bytes, EgCause *cause) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, initialize_libelf, NULL);

  g_autoptr(EgElfFile) self = g_new0(EgElfFile, 1);
  self->path = g_strdup(path);
  self->bytes = g_bytes_ref(bytes);
  gsize size;
  char *image = (char *)g_bytes_get_data(bytes, &size);
  self->elf = size >= sizeof(Elf64_Ehdr) ? elf_memory(image, size) : NULL;
  size_t n_sections = 0;
  if (!self->elf || !gelf_getehdr(self->elf, &self->header) || elf_getshdrnum(self->elf, &n_sections) != 0) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_NOT_ELF});
    return NULL;
  }
  if (self->header.e_shoff && n_sections == 0) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_ELF_TRUNCATED});
    return NULL;
  }
  self->architecture = eg_architecture_lookup(self->header.e_machine);
  self->code = (EgCodeImage){get_code_bytes, self};
  self->plt_sections = list_plt_sections(self);
  const void *id;
  ssize_t length = dwelf_elf_gnu_build_id(self->elf, &id);
  if (length > 0)
    self->build_id = eg_format_hex(id, MIN((gsize)length, 64));
  return g_steal_pointer(&self);
}

/* Converts the `error` and `error_number` that eg_map_regular_file() left. */
static EgCause convert_map_error(const GError *error, int error_number) {
  if (error->domain != G_FILE_ERROR)
    return (EgCause){EG_CAUSE_NOT_REGULAR_FILE};
  if (g_str_equal(error->message, g_strerror(error_number)))
    return (EgCause){EG_CAUSE_SYSTEM_ERROR, .number = (guint64)error_number};
  /* GMappedFile's messages name no path, so only a few are ever interned. */
  return (EgCause){EG_CAUSE_EXTERNAL_MESSAGE, {g_intern_string(error->message)}};
}

EgElfFile *eg_elf_file_new_from_path(const char *path, EgCause *cause) {
  struct stat status;
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = eg_map_regular_file(path, &status, &error);
  if (!bytes) {
    eg_set_cause(cause, convert_map_error(error, errno));
    return NULL;
  }
  EgElfFile *self = eg_elf_file_new(path, bytes, cause);
  if (self)
    self->status = status;
  return self;
}

EgElfFile *eg_open_running_vdso(void) {
  const GElf_Ehdr *header =
      (const GElf_Ehdr *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
  if (!header || header->e_ident[EI_CLASS] != ELFCLASS64)
    return NULL;
  g_autoptr(GBytes) image =
      g_bytes_new(header, header->e_shoff + (gsize)header->e_shnum * header->e_shentsize);
  return eg_elf_file_new("[vdso]", image, NULL);
}

EgElfFile *eg_elf_file_copy(const EgElfFile *self) {
  EgElfFile *copy = eg_elf_file_new(self->path, self->bytes, NULL);
  if (copy)
    copy->status = self->status;
  return copy;
}

void eg_elf_file_free(EgElfFile *self) {
  g_clear_pointer(&self->plt_sections, g_array_unref);
  elf_end(self->elf);
  g_bytes_unref(self->bytes);
  g_free(self->path);
  g_free(self->build_id);
  g_free(self);
}

bool eg_elf_file_get_next_section(const EgElfFile *self, EgSection *section) {
  size_t name_table_index;
  if (elf_getshdrstrndx(self->elf, &name_table_index) != 0)
    return false;
  while ((section->section = elf_nextscn(self->elf, section->section)))
    if (gelf_getshdr(section->section, &section->header) &&
        (section->name = elf_strptr(self->elf, name_table_index, section->header.sh_name)))
      return true;
  return false;
}

bool eg_elf_file_find_section(const EgElfFile *self, const char *name, EgSection *section) {
  for (*section = (EgSection){0}; eg_elf_file_get_next_section(self, section);) {
    bool matches = g_str_has_prefix(section->name, ".zdebug") ? g_str_equal(section->name + 2, name + 1)
                                                              : g_str_equal(section->name, name);
    if (matches && section->header.sh_type != SHT_NOBITS && section->header.sh_size > 0)
      return true;
  }
  return false;
}

bool eg_elf_file_has_section(const EgElfFile *self, const char *name) {
  EgSection section;
  return eg_elf_file_find_section(self, name, &section);
}

const guint8 *eg_elf_file_get_bytes_at_offset(const EgElfFile *self, guint64 offset, guint64 length) {
  return g_bytes_get_region(self->bytes, 1, offset, length);
}

static bool find_segment(const EgElfFile *self, guint64 value, bool by_address, GElf_Phdr *segment) {
  for (int i = 0; i < self->header.e_phnum && gelf_getphdr(self->elf, i, segment); i++)
    if (segment->p_type == PT_LOAD &&
        value - (by_address ? segment->p_vaddr : segment->p_offset) < segment->p_filesz)
      return true;
  return false;
}

const guint8 *eg_elf_file_get_bytes_at_address(const EgElfFile *self, guint64 address, guint64 length) {
  GElf_Phdr segment;
  if (!find_segment(self, address, true, &segment))
    return NULL;
  return eg_elf_file_get_bytes_at_offset(self, address - segment.p_vaddr + segment.p_offset, length);
}

guint64 eg_elf_file_get_base_address(const EgElfFile *self) {
  GElf_Phdr segment;
  for (int i = 0; i < self->header.e_phnum && gelf_getphdr(self->elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD)
      return segment.p_vaddr;
  return 0;
}

bool eg_elf_file_convert_offset_to_address(const EgElfFile *self, guint64 offset, guint64 *address) {
  GElf_Phdr segment;
  if (!find_segment(self, offset, false, &segment))
    return false;
  *address = offset - segment.p_offset + segment.p_vaddr;
  return true;
}

bool eg_elf_file_has_changed(const EgElfFile *self) {
  struct stat current;
  return self->status.st_ino && stat(self->path, &current) == 0 && current.st_ino == self->status.st_ino &&
         (current.st_size != self->status.st_size ||
          eg_file_get_mtime(&current) != eg_file_get_mtime(&self->status));
}

guint64 eg_elf_file_get_stamp(const EgElfFile *self) {
  const struct stat *status = &self->status;
  guint64 identity[] = {status->st_dev, status->st_ino, (guint64)status->st_size,
                        (guint64)eg_file_get_mtime(status)};
  return eg_hash_bytes(identity, sizeof identity) | 1;
}

static guint64 hash_range(const EgElfFile *self, guint64 hash, guint64 address, guint64 offset,
                          guint64 size) {
  const guint8 *bytes = eg_elf_file_get_bytes_at_offset(self, offset, size);
  guint64 parts[] = {hash, address, bytes ? eg_hash_bytes(bytes, size) : 0};
  return eg_hash_bytes(parts, sizeof parts);
}

guint64 eg_elf_file_hash_build(const EgElfFile *self) {
  guint64 hash = 0;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(self->elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
      hash = hash_range(self, hash, segment.p_vaddr, segment.p_offset, segment.p_filesz);
  /* Moving source lines changes only these. The debug link has the checksum of the separate debug file. */
  static const char *const sections[] = {".debug_line", ".gnu_debuglink", ".note.gnu.build-id"};
  EgSection section;
  for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
    if (eg_elf_file_find_section(self, sections[i], &section))
      hash = hash_range(self, hash, 0, section.header.sh_offset, section.header.sh_size);
  return MAX(hash, 1);
}
