#include "disasm/decoder.h"

#include "base/error.h"

#include <capstone.h>
#include <dlfcn.h>
#include <glib/gi18n.h>

static constexpr gsize MAX_INSTRUCTION_SIZE = 15;

/* The library is loaded on first use: relocating its tables would slow every start. */
static struct {
  typeof(&cs_open) open;
  typeof(&cs_close) close;
  typeof(&cs_option) option;
  typeof(&cs_malloc) malloc;
  typeof(&cs_free) free;
  typeof(&cs_disasm_iter) disasm_iter;
  typeof(&cs_insn_group) insn_group;
} library;

struct EgDecoder {
  const EgElfFile *binary;
  const EgDecoderSettings *settings;
  csh handle;
  cs_insn *decoded;
};

static gpointer load_library(gpointer) {
  void *handle = dlopen("libcapstone.so." G_STRINGIFY(CS_API_MAJOR), RTLD_NOW);
#define LOAD(name) (library.name = (typeof(library.name))dlsym(handle, "cs_" #name))
  bool is_complete = handle && LOAD(open) && LOAD(close) && LOAD(option) && LOAD(malloc) && LOAD(free) &&
                     LOAD(disasm_iter) && LOAD(insn_group);
  return is_complete ? handle : NULL;
}

/* Capstone 4 fills shared tables when it is first opened and first decodes. */
G_LOCK_DEFINE_STATIC(capstone);

EgDecoder *eg_decoder_new(const EgElfFile *binary, GError **error) {
  static GOnce once = G_ONCE_INIT;
  if (!binary->architecture) {
    eg_set_error(error, EG_ERROR_UNRECOGNIZED, _("only x86-64 and AArch64 code can be disassembled"));
    return NULL;
  }
  EgDecoder decoder = {binary, &binary->architecture->decoder};
  G_LOCK(capstone);
  bool is_open = g_once(&once, load_library, NULL) &&
                 library.open((cs_arch)decoder.settings->capstone_architecture,
                              (cs_mode)decoder.settings->capstone_mode, &decoder.handle) == CS_ERR_OK;
  G_UNLOCK(capstone);
  if (!is_open) {
    eg_set_error(error, EG_ERROR_USAGE, _("disassembling needs libcapstone, which is not installed"));
    return NULL;
  }
  library.option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
  decoder.decoded = library.malloc(decoder.handle);
  return g_memdup2(&decoder, sizeof decoder);
}

void eg_decoder_free(EgDecoder *self) {
  library.free(self->decoded, 1);
  library.close(&self->handle);
  g_free(self);
}

static EgFlow get_flow(const EgDecoder *self) {
  if (library.insn_group(self->handle, self->decoded, CS_GRP_CALL) ||
      (self->settings->is_ungrouped_call && self->settings->is_ungrouped_call(self->decoded)))
    return EG_FLOW_CALL;
  return library.insn_group(self->handle, self->decoded, CS_GRP_JUMP) ? EG_FLOW_JUMP : EG_FLOW_FALLTHROUGH;
}

bool eg_decoder_read(EgDecoder *self, guint64 address, EgInstruction *instruction) {
  size_t available = MAX_INSTRUCTION_SIZE + 1;
  const guint8 *code = NULL;
  while (!code && --available > 0)
    code = eg_elf_file_get_bytes_at_address(self->binary, address, available);
  if (!code)
    return false;
  guint expected_size = self->settings->get_instruction_size(code, (guint)available);
  G_LOCK(capstone);
  bool is_decoded = library.disasm_iter(self->handle, &code, &available, &address, self->decoded) &&
                    (!expected_size || self->decoded->size == expected_size);
  G_UNLOCK(capstone);
  *instruction = (EgInstruction){.size = MAX(expected_size, 1)};
  if (!is_decoded)
    return true;
  *instruction =
      (EgInstruction){self->decoded->size, self->decoded->mnemonic, self->decoded->op_str, get_flow(self)};
  if (instruction->flow != EG_FLOW_FALLTHROUGH) {
    EgCallInstruction branch = self->settings->get_branch_target(self->decoded);
    instruction->target = branch.target;
    instruction->pointer_address = branch.pointer_address;
  }
  return true;
}
