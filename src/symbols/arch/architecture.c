#include "symbols/arch/architecture.h"

#include <elf.h>

static const EgArchitecture *const architectures[] = {&eg_x86_64_architecture, &eg_aarch64_architecture};

const EgArchitecture *eg_architecture_lookup(guint16 machine) {
  for (gsize i = 0; i < G_N_ELEMENTS(architectures); i++)
    if (architectures[i]->machine == machine)
      return architectures[i];
  return NULL;
}

const EgArchitecture *eg_architecture_lookup_perf(const char *name, guint64 register_mask) {
  for (gsize i = 0; i < G_N_ELEMENTS(architectures); i++)
    if (architectures[i]->matches_perf_recording(name, register_mask))
      return architectures[i];
  return NULL;
}

EgPltLayout eg_architecture_get_plt_layout(const EgArchitecture *self, const EgCodeImage *image,
                                           guint64 start, bool may_have_header) {
  return (self ? self : &eg_x86_64_architecture)->get_plt_layout(image, start, may_have_header);
}

guint64 eg_get_symbol_address_mask(guint16 machine) {
  /* On 32-bit Arm, bit 0 marks Thumb code. */
  return machine == EM_ARM ? ~1ULL : G_MAXUINT64;
}
