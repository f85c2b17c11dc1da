#include "synthetic-elf.h"

#include <dwarf.h>

#define APPEND(array, type, ...)                                                                             \
  g_byte_array_append((array), (const guint8 *)(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static void pad_to_size(GByteArray *array, guint64 size) {
  while (array->len < size)
    APPEND(array, guint8, 0);
}

static void align_to_word(GByteArray *array) {
  pad_to_size(array, (array->len + 7) & ~7U);
}

static Elf64_Shdr append_section(GByteArray *file, GString *names, const SyntheticSection *section) {
  pad_to_size(file, section->address);
  align_to_word(file);
  Elf64_Shdr header = {.sh_name = (Elf64_Word)names->len,
                       .sh_type = SHT_PROGBITS,
                       .sh_flags =
                           (section->address ? SHF_ALLOC : 0) | (section->is_code ? SHF_EXECINSTR : 0),
                       .sh_addr = section->address,
                       .sh_offset = file->len,
                       .sh_size = section->size};
  g_string_append_len(names, section->name, (gssize)strlen(section->name) + 1);
  g_byte_array_append(file, section->bytes, (guint)section->size);
  return header;
}

GBytes *build_elf(guint16 machine, const SyntheticSection *sections, gsize count) {
  GByteArray *file = g_byte_array_new();
  pad_to_size(file, sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr));
  g_autoptr(GString) names = g_string_new_len("", 1);
  g_autofree Elf64_Shdr *headers = g_new0(Elf64_Shdr, count + 2);
  for (gsize i = 0; i < count; i++)
    headers[i + 1] = append_section(file, names, &sections[i]);
  headers[count + 1] = (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_offset = file->len, .sh_size = names->len};
  g_byte_array_append(file, (const guint8 *)names->str, (guint)names->len);
  align_to_word(file);

  Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                   G_BYTE_ORDER == G_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
                       .e_type = ET_EXEC,
                       .e_machine = machine,
                       .e_version = EV_CURRENT,
                       .e_phoff = sizeof header,
                       .e_shoff = file->len,
                       .e_ehsize = sizeof header,
                       .e_phentsize = sizeof(Elf64_Phdr),
                       .e_phnum = 1,
                       .e_shentsize = sizeof(Elf64_Shdr),
                       .e_shnum = (Elf64_Half)(count + 2),
                       .e_shstrndx = (Elf64_Half)(count + 1)};
  Elf64_Phdr segment = {
      .p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_filesz = file->len, .p_memsz = file->len};
  memcpy(file->data, &header, sizeof header);
  memcpy(file->data + sizeof header, &segment, sizeof segment);
  g_byte_array_append(file, (const guint8 *)headers, (guint)((count + 2) * sizeof *headers));
  return g_byte_array_free_to_bytes(file);
}

/* Pads the CIE or FDE at `offset` with DW_CFA_nop, and sets its length field. */
static void finish_entry(GByteArray *section, guint offset) {
  align_to_word(section);
  guint32 length = section->len - offset - (guint32)sizeof length;
  memcpy(section->data + offset, &length, sizeof length);
}

GByteArray *build_cfi(guint16 machine, CfiFormat format, guint64 start, guint64 length,
                      const guint8 *instructions, gsize size) {
  bool is_eh_frame = format != CFI_DEBUG_FRAME;
  const char *augmentation = format == CFI_EH_FRAME_SIGNAL ? "zRS" : is_eh_frame ? "zR" : "";
  GByteArray *section = g_byte_array_new();
  APPEND(section, guint32, 0, is_eh_frame ? 0 : G_MAXUINT32);
  APPEND(section, guint8, 1); /* version */
  g_byte_array_append(section, (const guint8 *)augmentation, (guint)strlen(augmentation) + 1);
  APPEND(section, guint8, 1, 0x78, machine == EM_X86_64 ? 16 : 30); /* both factors, return address column */
  if (is_eh_frame)
    APPEND(section, guint8, 1, DW_EH_PE_absptr);
  if (machine == EM_X86_64)
    APPEND(section, guint8, DW_CFA_def_cfa, 7, 8, DW_CFA_offset + 16, 1);
  else
    APPEND(section, guint8, DW_CFA_def_cfa, 31, 0);
  finish_entry(section, 0);

  guint fde_offset = section->len;
  APPEND(section, guint32, 0, is_eh_frame ? fde_offset + 4 : 0);
  APPEND(section, guint64, start, length);
  if (is_eh_frame)
    APPEND(section, guint8, 0); /* no augmentation data */
  g_byte_array_append(section, instructions, (guint)size);
  finish_entry(section, fde_offset);
  return section;
}
