#include "symbols/elf/plt.h"

bool eg_plt_find_stub(const EgElfFile *binary, guint64 address, EgPltStub *stub) {
  for (guint i = 0; i < binary->plt_sections->len; i++) {
    const EgPltSection *section = &g_array_index(binary->plt_sections, EgPltSection, i);
    guint64 offset = address - section->start;
    if (offset >= section->size)
      continue;
    EgPltLayout layout = eg_architecture_get_plt_layout(binary->architecture, &binary->code, section->start,
                                                        section->may_have_header);
    stub->is_header = offset < layout.header_size;
    stub->offset = stub->is_header ? offset : (offset - layout.header_size) % layout.stub_size;
    stub->start = address - stub->offset;
    return true;
  }
  return false;
}

guint64 eg_plt_get_got_entry(const EgElfFile *binary, const EgPltStub *stub) {
  return binary->architecture ? binary->architecture->get_plt_got_entry(&binary->code, stub) : 0;
}

bool eg_relocation_iterator_read_next(EgRelocationIterator *self, const EgElfFile *binary) {
  static const char *const section_names[] = {".rela.plt", ".rela.dyn"};
  while (!self->data || !gelf_getrela(self->data, self->next_index++, &self->entry)) {
    if (self->next_section_index == G_N_ELEMENTS(section_names))
      return false;
    self->data = eg_elf_file_find_section(binary, section_names[self->next_section_index++], &self->section)
                     ? elf_getdata(self->section.section, NULL)
                     : NULL;
    self->next_index = 0;
  }
  return true;
}

EgRelocation eg_relocation_iterator_get(const EgRelocationIterator *self, const EgElfFile *binary) {
  const GElf_Rela *entry = &self->entry;
  EgRelocation relocation = {.address = entry->r_offset,
                             .target = (guint64)entry->r_addend,
                             .is_ifunc =
                                 binary->architecture &&
                                 GELF_R_TYPE(entry->r_info) == binary->architecture->irelative_relocation};
  Elf_Scn *table = GELF_R_SYM(entry->r_info) ? elf_getscn(binary->elf, self->section.header.sh_link) : NULL;
  GElf_Shdr header;
  GElf_Sym symbol;
  if (table && gelf_getshdr(table, &header) &&
      gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(entry->r_info), &symbol)) {
    relocation.symbol = elf_strptr(binary->elf, header.sh_link, symbol.st_name);
    relocation.target = symbol.st_shndx == SHN_UNDEF ? 0 : symbol.st_value;
  }
  return relocation;
}
