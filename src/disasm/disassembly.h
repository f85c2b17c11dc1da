#pragma once

#include "disasm/code-reader.h"
#include "model/view/flame-graph.h"

/* The disassembly of the concrete functions that contain a flame graph node, with the node's instructions
 * marked. */

/* Keeps a profile's binaries open between requests. It is reference-counted and thread-safe. */
typedef struct EgDisassembler EgDisassembler;

/* Keeps a reference to `profile`, and takes ownership of the strings of `options`. */
EgDisassembler *eg_disassembler_new(EgProfile *profile, EgSymbolOptions options);
EgDisassembler *eg_disassembler_ref(EgDisassembler *self);
void eg_disassembler_unref(EgDisassembler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgDisassembler, eg_disassembler_unref)

typedef struct {
  const EgDisassembledSymbol *symbol;
  const EgDisassembledInstruction *instruction; /* NULL in the header row of a symbol */
  guint64 weight; /* of the instruction and its callees; in a header row, of the symbol */
  guint32 depth;  /* the node's index in the instruction's `frames`, or EG_INVALID_INDEX */
} EgDisassemblyRow;

typedef struct {
  EgDisassembler *disassembler;
  GArray *rows; /* EgDisassemblyRow: grouped by symbol, by descending weight */
  guint32 hottest_row;
  guint32 n_instructions;
  guint32 n_marked;
  guint64 total_weight; /* the total weight of the view */
  guint64 unlisted;     /* the node's weight in code that could not be disassembled */
  char *lookup_error;   /* the translated reason for `unlisted`, or NULL */
} EgDisassembly;

/* Disassembles the node `node_index` of `graph`, a node of `function`, or all nodes of `function` if
 * `node_index` is EG_INVALID_INDEX. If nothing can be disassembled, the result has no rows and a
 * `lookup_error`. */
EgDisassembly *eg_disassembly_new(EgDisassembler *disassembler, const EgFlameGraph *graph, guint32 function,
                                  guint32 node_index);
void eg_disassembly_free(EgDisassembly *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgDisassembly, eg_disassembly_free)

/* Returns the row at the index `row`, valid as long as `self`. */
static inline const EgDisassemblyRow *eg_disassembly_get_row(const EgDisassembly *self, guint32 row) {
  return &g_array_index(self->rows, EgDisassemblyRow, row);
}

/* The caller frees the result of each of these functions with g_free(). */

/* Returns the mnemonic and operands of `instruction`, as in "call    malloc@plt". */
char *eg_instruction_format_text(const EgDisassembledInstruction *instruction);

/* Returns the `frames` of `instruction` from the index `depth` on, as in "main a.c:10 › helper b.h:3". */
char *eg_instruction_format_inline_frames(const EgDisassembledInstruction *instruction, guint32 depth);

/* Returns the short name of `disassembled` with its clone suffix, as in "main.cold". */
char *eg_disassembled_symbol_format_title(const EgDisassembledSymbol *disassembled);
