#include "symbols/dwarf/debug-image.h"

#include "base/arrays.h"
#include "base/cursor.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/tasks.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <zstd.h>

/* In a virtual machine, the first access to a huge page can cost more than its small pages would. */
static constexpr gsize MIN_HUGE_PAGE_IMAGE_SIZE = 64U << 20;

enum { STORED = 0, ZLIB = 1, ZSTD = 2 }; /* as in ELF's compression header */

static const char *const section_names[] = {
    ".debug_info",   ".debug_abbrev",      ".debug_line",  ".debug_line_str",
    ".debug_str",    ".debug_str_offsets", ".debug_addr",  ".debug_rnglists",
    ".debug_ranges", ".debug_frame",       ".debug_types",
};

typedef struct {
  const char *name;
  const guint8 *source;
  guint64 source_size;
  guint compression;
  guint8 *target;
  guint64 size;
  bool is_mapped; /* `source` is in a file mapping */
  bool is_inflated;
} ImageSection;

/* Everything in the image that is not a debug section. */
typedef struct {
  Elf64_Ehdr header;
  Elf64_Shdr sections[G_N_ELEMENTS(section_names) + 2];
  char names[256];
  gsize image_size;
} ImageHeaders;

static bool read_section_header(const EgElfFile *file, const EgSection *section,
                                ImageSection *image_section) {
  image_section->source =
      eg_elf_file_get_bytes_at_offset(file, section->header.sh_offset, section->header.sh_size);
  image_section->size = section->header.sh_size;
  if (!image_section->source)
    return false;
  EgCursor cursor = eg_make_cursor(image_section->source, image_section->size, G_BYTE_ORDER != G_BIG_ENDIAN);
  if (section->header.sh_flags & SHF_COMPRESSED) {
    GElf_Chdr header;
    if (!gelf_getchdr(section->section, &header))
      return false;
    eg_cursor_consume(&cursor, 1, gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    image_section->compression = header.ch_type ? header.ch_type : G_MAXUINT;
    image_section->size = header.ch_size;
  } else if (g_str_has_prefix(section->name, ".zdebug")) {
    eg_cursor_consume(&cursor, 1, strlen("ZLIB"));
    image_section->compression = ZLIB;
    image_section->size = eg_cursor_read_u64(&cursor);
  }
  image_section->is_mapped = file->status.st_ino != 0;
  image_section->source = cursor.at;
  image_section->source_size = eg_cursor_get_remaining(&cursor);
  return !cursor.overrun && image_section->size <= EG_MAX_SECTION_BYTES &&
         image_section->size / EG_MAX_EXPANSION <= image_section->source_size;
}

static void inflate_section(gpointer data) {
  ImageSection *image_section = data;
  if (image_section->compression == STORED) {
    memcpy(image_section->target, image_section->source, image_section->size);
    image_section->is_inflated = true;
  } else if (image_section->compression == ZSTD) {
    image_section->is_inflated =
        ZSTD_decompress(image_section->target, image_section->size, image_section->source,
                        image_section->source_size) == image_section->size;
  } else if (image_section->compression == ZLIB) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    image_section->is_inflated =
        libdeflate_zlib_decompress(inflater, image_section->source, image_section->source_size,
                                   image_section->target, image_section->size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
  }
  if (image_section->is_mapped)
    eg_drop_mapped_pages(image_section->source, image_section->source_size);
}

static void convert_to_file_order(void *headers, gsize size, Elf_Type type, const EgElfFile *file) {
  Elf_Data data = {.d_buf = headers, .d_type = type, .d_version = EV_CURRENT, .d_size = size};
  elf64_xlatetof(&data, &data, file->header.e_ident[EI_DATA]);
}

static void write_headers(ImageHeaders *image_headers, const EgElfFile *file, ImageSection *image_sections,
                          guint n_sections) {
  Elf64_Ehdr *header = &image_headers->header;
  *header = file->header;
  header->e_ident[EI_CLASS] = ELFCLASS64;
  header->e_ehsize = sizeof *header;
  header->e_phoff = header->e_phnum = 0;
  header->e_shoff = offsetof(ImageHeaders, sections);
  header->e_shentsize = sizeof(Elf64_Shdr);
  header->e_shnum = (Elf64_Half)(n_sections + 2);
  header->e_shstrndx = 1;
  image_headers->sections[1] = (Elf64_Shdr){.sh_type = SHT_STRTAB,
                                            .sh_offset = offsetof(ImageHeaders, names),
                                            .sh_size = sizeof image_headers->names};
  gsize name = 1;
  gsize offset = sizeof *image_headers;
  for (guint i = 0; i < n_sections; i++) {
    image_headers->sections[i + 2] = (Elf64_Shdr){.sh_name = (Elf64_Word)name,
                                                  .sh_type = SHT_PROGBITS,
                                                  .sh_offset = offset,
                                                  .sh_size = image_sections[i].size};
    name +=
        g_strlcpy(image_headers->names + name, image_sections[i].name, sizeof image_headers->names - name) +
        1;
    image_sections[i].target = (guint8 *)image_headers + offset;
    offset += image_sections[i].size + 1; /* A NUL terminates the last string of a corrupt section. */
  }
  convert_to_file_order(header, sizeof *header, ELF_T_EHDR, file);
  convert_to_file_order(image_headers->sections, sizeof image_headers->sections, ELF_T_SHDR, file);
}

static void unmap_image(gpointer image_headers) {
  munmap(image_headers, ((ImageHeaders *)image_headers)->image_size);
}

static GBytes *report_corrupt_section(const char *section_name, EgCause *cause) {
  eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUG_SECTION_CORRUPT, {section_name}});
  return NULL;
}

static int compare_by_size_descending(const void *a, const void *b) {
  return EG_COMPARE(((const ImageSection *)b)->size, ((const ImageSection *)a)->size);
}

GBytes *eg_debug_image_new(const EgElfFile *file, EgDebugSections sections, EgCause *cause) {
  ImageSection image_sections[G_N_ELEMENTS(section_names)] = {};
  guint n_sections = 0;
  gsize size = sizeof(ImageHeaders);
  bool is_compressed = false;
  for (gsize i = 0; i < G_N_ELEMENTS(section_names); i++) {
    EgSection section;
    if (!eg_elf_file_find_section(file, section_names[i], &section))
      continue;
    ImageSection image_section = {.name = section_names[i]};
    bool is_valid = read_section_header(file, &section, &image_section);
    /* Given the file itself, libdw would also inflate the sections that are not requested. */
    is_compressed |= image_section.compression != STORED;
    if (g_str_equal(image_section.name, ".debug_frame") != (sections == EG_DEBUG_SECTIONS_CFI))
      continue;
    if (!is_valid)
      return report_corrupt_section(image_section.name, cause);
    image_sections[n_sections++] = image_section;
    size += image_section.size + 1;
  }
  if (!is_compressed)
    return g_bytes_ref(file->bytes);

  ImageHeaders *image_headers = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (image_headers == MAP_FAILED) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUG_SECTIONS_TOO_LARGE});
    return NULL;
  }
  if (size >= MIN_HUGE_PAGE_IMAGE_SIZE)
    madvise(image_headers, size, MADV_HUGEPAGE);
  image_headers->image_size = size;
  g_autoptr(GBytes) image = g_bytes_new_with_free_func(image_headers, size, unmap_image, image_headers);
  qsort(image_sections, n_sections, sizeof *image_sections, compare_by_size_descending);
  write_headers(image_headers, file, image_sections, n_sections);
  eg_parallel_for(inflate_section, image_sections, n_sections, sizeof *image_sections);
  for (guint i = 0; i < n_sections; i++)
    if (!image_sections[i].is_inflated)
      return report_corrupt_section(image_sections[i].name, cause);
  return g_steal_pointer(&image);
}

Dwarf *eg_debug_image_open(GBytes *image, Elf **elf) {
  *elf = elf_memory((char *)g_bytes_get_data(image, NULL), g_bytes_get_size(image));
  return *elf ? dwarf_begin_elf(*elf, DWARF_C_READ, NULL) : NULL;
}
