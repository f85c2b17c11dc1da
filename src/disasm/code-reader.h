#pragma once

#include "model/profile/profile.h"
#include "symbols/locate/options.h"

/* Disassembles one module of a loaded profile, and caches the results. One thread may use it at a time. An
 * EgDisassembledSymbol is valid as long as its reader, and immutable once its frames are resolved. */
typedef struct EgCodeReader EgCodeReader;

/* One inline frame of an instruction. */
typedef struct {
  const char *name;
  const char *file; /* NULL exactly when `line` is 0 */
  guint32 line;
  guint32 function; /* equal for the copies of one function in this module */
} EgCodeFrame;

typedef struct {
  guint64 address;
  const char *mnemonic; /* NULL if capstone does not know the instruction */
  const char *operands; /* if `mnemonic` is NULL, its bytes in hexadecimal */
  const char *target;   /* the other function that it calls or jumps to, or NULL */
  EgCodeFrame *frames;  /* the concrete function first */
  guint32 n_frames;
} EgDisassembledInstruction;

/* The code of one symbol: a function, or a clone or cold part of one. */
typedef struct {
  guint64 start;
  guint64 end;
  const char *symbol; /* or NULL */
  EgDisassembledInstruction *instructions;
  guint32 n_instructions;
} EgDisassembledSymbol;

/* `module` and the strings of `options` must outlive the result. On failure, returns NULL and sets `error`.
 * Error messages, here and below, are clauses that follow "NAME cannot be disassembled: ". */
EgCodeReader *eg_code_reader_new(const EgModule *module, const EgSymbolOptions *options, GError **error);
void eg_code_reader_free(EgCodeReader *self);

/* Returns the symbol that contains the link-time `address`, or NULL and sets `error`. It reads no DWARF: the
 * `frames` and `target` of new instructions are not set until eg_code_reader_resolve_frames(). */
const EgDisassembledSymbol *eg_code_reader_disassemble_symbol(EgCodeReader *self, guint64 address,
                                                              GError **error);

/* Sets the `frames` and `target` of all instructions that were disassembled since the last call. */
void eg_code_reader_resolve_frames(EgCodeReader *self);

/* Returns false if the module's files were modified, which invalidates all results of `self`. */
bool eg_code_reader_is_valid(const EgCodeReader *self);
