#include "symbols/dwarf/cfi.h"

#include "base/cursor.h"
#include "symbols/dwarf/debug-image.h"

#include <dwarf.h>

struct EgDebugFrame {
  GBytes *image;
  Elf *elf;
  Dwarf *dwarf;
};

/* libdw sees the index of .eh_frame only if its section comes first, which with gold it does not, and then
 * reads every entry of a large library. If it finds no such section at all, it takes the index from the
 * program headers. */
Dwarf_CFI *eg_open_eh_frame(const EgElfFile *file) {
  EgSection frames;
  EgSection index;
  Dwarf_CFI *cfi = NULL;
  if (eg_elf_file_find_section(file, ".eh_frame", &frames) &&
      eg_elf_file_find_section(file, ".eh_frame_hdr", &index) &&
      elf_ndxscn(frames.section) < elf_ndxscn(index.section)) {
    GElf_Shdr unnamed_header = frames.header;
    unnamed_header.sh_name = 0;
    gelf_update_shdr(frames.section, &unnamed_header);
    cfi = dwarf_getcfi_elf(file->elf);
    gelf_update_shdr(frames.section, &frames.header);
  }
  return cfi ? cfi : dwarf_getcfi_elf(file->elf);
}

/* libdw gives the start of a row, but not of its function; `.eh_frame_hdr` has a sorted table of those. */
guint64 eg_find_eh_frame_function_start(const EgElfFile *file, Dwarf_CFI *eh_frame, guint64 address) {
  static const guint8 expected_header[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                           DW_EH_PE_datarel | DW_EH_PE_sdata4};
  EgSection section;
  g_autofree Dwarf_Frame *frame = NULL;
  if (!eg_elf_file_find_section(file, ".eh_frame_hdr", &section) || section.header.sh_size < 12 ||
      !eh_frame || dwarf_cfi_addrframe(eh_frame, address, &frame) != 0)
    return 0;
  const guint8 *table =
      eg_elf_file_get_bytes_at_offset(file, section.header.sh_offset, section.header.sh_size);
  if (!table || memcmp(table, expected_header, sizeof expected_header) != 0)
    return 0;

  bool swapped = (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN);
  guint64 function_start = 0;
  for (gsize low = 0, high = MIN((section.header.sh_size - 12) / 8, eg_load_u32(table + 8, swapped));
       low < high;) {
    gsize middle = (low + high) / 2;
    guint64 start = section.header.sh_addr + (guint64)(gint32)eg_load_u32(table + 12 + 8 * middle, swapped);
    if (start <= address) {
      function_start = start;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return function_start;
}

EgDebugFrame *eg_debug_frame_new(const EgElfFile *file) {
  GBytes *image = eg_elf_file_has_section(file, ".debug_frame")
                      ? eg_debug_image_new(file, EG_DEBUG_SECTIONS_CFI, NULL)
                      : NULL;
  if (!image)
    return NULL;
  EgDebugFrame *self = g_new(EgDebugFrame, 1);
  self->image = image;
  self->dwarf = eg_debug_image_open(image, &self->elf);
  return self;
}

void eg_debug_frame_free(EgDebugFrame *self) {
  dwarf_end(self->dwarf);
  elf_end(self->elf);
  g_bytes_unref(self->image);
  g_free(self);
}

Dwarf_CFI *eg_debug_frame_get_cfi(EgDebugFrame *self) {
  return self->dwarf ? dwarf_getcfi(self->dwarf) : NULL;
}
