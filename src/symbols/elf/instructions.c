#include "symbols/elf/instructions.h"

bool eg_may_follow_call(const EgElfFile *binary, guint64 address) {
  return !binary->architecture ||
         binary->architecture->decode_call_ending_at(&binary->code, address, &(EgCallInstruction){});
}

guint64 eg_get_jump_target(const EgElfFile *binary, guint64 function_start) {
  const EgArchitecture *architecture = binary->architecture;
  const guint8 *code = eg_elf_file_get_bytes_at_address(binary, function_start,
                                                        sizeof architecture->landing_pad + EG_MAX_JUMP_SIZE);
  if (!architecture || !code)
    return 0;
  gsize offset = eg_load_code_u32(code) == architecture->landing_pad ? sizeof architecture->landing_pad : 0;
  return architecture->decode_jump(code + offset, function_start + offset);
}

void eg_for_each_jump(const EgElfFile *binary, EgJumpFunc function, gpointer data) {
  const EgArchitecture *architecture = binary->architecture;
  for (EgSection section = {}; architecture && eg_elf_file_get_next_section(binary, &section);) {
    const GElf_Shdr *header = &section.header;
    const guint8 *code =
        eg_elf_file_get_bytes_at_offset(binary, header->sh_offset, header->sh_size + EG_MAX_JUMP_SIZE - 1);
    if (code && (header->sh_flags & SHF_EXECINSTR) && header->sh_size < G_MAXINT64)
      architecture->for_each_jump(code, header->sh_size, header->sh_addr, function, data);
  }
}
