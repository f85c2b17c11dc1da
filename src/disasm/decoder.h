#pragma once

#include "symbols/elf/elf-file.h"

/* Decodes a binary's instructions with capstone. One thread may use it at a time. */
typedef struct EgDecoder EgDecoder;

typedef enum : uint8_t {
  EG_FLOW_FALLTHROUGH,
  EG_FLOW_JUMP,
  EG_FLOW_CALL,
} EgFlow;

typedef struct {
  guint32 size;
  const char *mnemonic; /* NULL if capstone does not know the instruction */
  const char *operands; /* both strings are valid until the next eg_decoder_read() */
  EgFlow flow;
  guint64 target;          /* of a direct jump or call, or 0 */
  guint64 pointer_address; /* the fixed address from which an indirect one loads its target, or 0 */
} EgInstruction;

/* `binary` must outlive the result. Returns NULL and sets `error` if its architecture is unsupported or
 * capstone is not installed. */
EgDecoder *eg_decoder_new(const EgElfFile *binary, GError **error);
void eg_decoder_free(EgDecoder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgDecoder, eg_decoder_free)

/* Decodes the instruction at the link-time `address` into `instruction`. Returns false if the file has no
 * bytes there. */
[[nodiscard]] bool eg_decoder_read(EgDecoder *self, guint64 address, EgInstruction *instruction);
