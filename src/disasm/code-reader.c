#include "disasm/code-reader.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "describe/cause-text.h"
#include "disasm/decoder.h"
#include "symbols/elf/demangle.h"
#include "symbols/elf/plt.h"
#include "symbols/providers/selection.h"

#include <glib/gi18n.h>

static constexpr guint MAX_PLT_STUB_SIZE = 32;

/* An instruction whose frames are not resolved yet, and its locations in the builder. */
typedef struct {
  EgDisassembledSymbol *disassembled;
  guint32 index;
  guint32 location;
  guint32 target; /* or EG_INVALID_INDEX */
} PendingInstruction;

struct EgCodeReader {
  EgSymbolOptions options; /* borrows its strings */
  char *debug_file_directory;
  EgSymbolSearchContext search;
  EgSymbolizer *symbolizer;
  EgBinary *binary; /* belongs to `symbolizer` */
  GArray *pending;
  GArray *addresses; /* EgResolvedAddress, for `pending` */
  EgDecoder *decoder;
  EgBuilder *builder;               /* receives the frames of instructions from `symbolizer` */
  GHashTable *disassembled_symbols; /* by start address */
};

static void free_disassembled_symbol(gpointer data) {
  EgDisassembledSymbol *disassembled = data;
  for (guint32 i = 0; i < disassembled->n_instructions; i++)
    g_free(disassembled->instructions[i].frames);
  g_free(disassembled->instructions);
  g_free(disassembled);
}

static bool open_module(EgCodeReader *self, const EgModule *module, const EgSymbolOptions *options,
                        GError **error) {
  static const EgProgress no_progress;
  /* Downloads are disabled: loading the profile has cached the files. */
  self->options = (EgSymbolOptions){options->symbol_paths, options->sysroot};
  self->debug_file_directory = module->debug_file ? g_path_get_dirname(module->debug_file) : NULL;
  self->search = (EgSymbolSearchContext){&self->options, &no_progress, self->debug_file_directory};
  EgCause cause = {};
  if (!(self->symbolizer = eg_symbolizer_reopen(&self->search, module, &cause))) {
    g_autofree char *message = eg_cause_describe(&cause);
    return eg_set_error(error, EG_ERROR_UNREADABLE, "%s", message);
  }
  self->binary = eg_symbolizer_get_binary(self->symbolizer);
  self->decoder = eg_decoder_new(eg_binary_get_file(self->binary), error);
  return self->decoder != NULL;
}

EgCodeReader *eg_code_reader_new(const EgModule *module, const EgSymbolOptions *options, GError **error) {
  EgCodeReader *self = g_new0(EgCodeReader, 1);
  self->builder = eg_builder_new("code");
  self->disassembled_symbols =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_disassembled_symbol);
  self->pending = g_array_new(false, false, sizeof(PendingInstruction));
  self->addresses = eg_resolved_address_array_new();
  if (!open_module(self, module, options, error))
    g_clear_pointer(&self, eg_code_reader_free);
  return self;
}

void eg_code_reader_free(EgCodeReader *self) {
  g_array_unref(self->pending);
  g_array_unref(self->addresses);
  g_hash_table_unref(self->disassembled_symbols);
  eg_builder_free(self->builder);
  g_clear_pointer(&self->decoder, eg_decoder_free);
  g_clear_pointer(&self->symbolizer, eg_symbolizer_free);
  g_free(self->debug_file_directory);
  g_free(self);
}

bool eg_code_reader_is_valid(const EgCodeReader *self) {
  return !eg_binary_has_changed(self->binary);
}

/* Returns the range of the PLT stub, the symbol or else the unwind table entry that contains `address`. In
 * the last case, `end` is 0. */
static EgDisassembledSymbol find_bounds(EgBinary *binary, guint64 address) {
  EgPltStub stub;
  if (eg_plt_find_stub(eg_binary_get_file(binary), address, &stub)) {
    EgDisassembledSymbol disassembled = {stub.start, address + 1};
    while (disassembled.end < disassembled.start + MAX_PLT_STUB_SIZE &&
           eg_plt_find_stub(eg_binary_get_file(binary), disassembled.end, &stub) &&
           stub.start == disassembled.start)
      disassembled.end++;
    return disassembled;
  }
  const EgSymbolTable *symbols = eg_binary_get_symbols(binary);
  const EgRange *range = eg_symbol_table_find_range(symbols, address);
  return range
             ? (EgDisassembledSymbol){range->start, range->end, eg_symbol_table_find(symbols, address)->name}
             : (EgDisassembledSymbol){eg_binary_find_function_start(binary, address)};
}

static bool contains_address(EgBinary *binary, const EgDisassembledSymbol *disassembled, guint64 address) {
  if (!disassembled->end)
    return eg_binary_find_function_start(binary, address) == disassembled->start;
  /* An assembly label extends to the end of its section, unless another symbol comes first. */
  const EgRange *range =
      disassembled->symbol ? eg_symbol_table_find_range(eg_binary_get_symbols(binary), address) : NULL;
  return address >= disassembled->start && address < disassembled->end &&
         (!disassembled->symbol || (range && range->start == disassembled->start));
}

static guint32 add_location(EgCodeReader *self, guint64 address) {
  EgResolvedAddress resolved = {.address = address, .location = eg_builder_add_location(self->builder)};
  g_array_append_val(self->addresses, resolved);
  return resolved.location;
}

static void set_instruction_text(EgCodeReader *self, const EgInstruction *instruction,
                                 EgDisassembledInstruction *output) {
  const guint8 *code =
      eg_elf_file_get_bytes_at_address(eg_binary_get_file(self->binary), output->address, instruction->size);
  g_autofree char *bytes = instruction->mnemonic ? NULL : eg_format_hex(code, code ? instruction->size : 0);
  output->mnemonic = eg_builder_intern_string(self->builder, instruction->mnemonic);
  output->operands = eg_builder_intern_string(self->builder, bytes ? bytes : instruction->operands);
}

static const char *get_got_target_name(EgCodeReader *self, guint64 got_entry) {
  EgBinary *binary = self->binary;
  EgSection got; /* Outside the GOT, the pointer is a variable, with an unknown value. */
  if (!eg_elf_file_find_section(eg_binary_get_file(binary), ".got", &got) ||
      got_entry - got.header.sh_addr >= got.header.sh_size)
    return NULL;
  const char *symbol = eg_binary_find_got_entry_target(binary, got_entry);
  g_autofree char *name = symbol ? eg_demangle(symbol) : NULL;
  return eg_builder_intern_string(self->builder, name);
}

static bool decode_instructions(EgCodeReader *self, EgDisassembledSymbol *disassembled, GError **error) {
  EgBinary *binary = self->binary;
  gsize capacity = 0;
  guint64 address = disassembled->start;
  EgInstruction instruction;
  for (; contains_address(binary, disassembled, address) &&
         eg_decoder_read(self->decoder, address, &instruction);
       address += instruction.size) {
    if (disassembled->n_instructions == EG_MAX_INSTRUCTIONS)
      return eg_set_error(error, EG_ERROR_LIMIT, _("the function has more than the limit of %u instructions"),
                          EG_MAX_INSTRUCTIONS);
    EG_RESERVE(disassembled->instructions, capacity, (gsize)disassembled->n_instructions + 1);
    EgDisassembledInstruction *output = &disassembled->instructions[disassembled->n_instructions++];
    *output = (EgDisassembledInstruction){address};
    set_instruction_text(self, &instruction, output);
    PendingInstruction pending = {disassembled, disassembled->n_instructions - 1, add_location(self, address),
                                  EG_INVALID_INDEX};
    if (instruction.target &&
        (instruction.flow == EG_FLOW_CALL || !contains_address(binary, disassembled, instruction.target)))
      pending.target = add_location(self, instruction.target);
    else if (instruction.pointer_address)
      output->target = get_got_target_name(self, instruction.pointer_address);
    g_array_append_val(self->pending, pending);
  }
  disassembled->end = address;
  disassembled->symbol = eg_builder_intern_string(self->builder, disassembled->symbol);
  return true;
}

static void set_instruction_frames(const EgProfile *profile, const PendingInstruction *pending) {
  EgDisassembledInstruction *output = &pending->disassembled->instructions[pending->index];
  const EgLocation *location = &profile->locations[pending->location];
  output->n_frames = location->n_frames;
  output->frames = g_new(EgCodeFrame, location->n_frames);
  for (guint32 i = 0; i < location->n_frames; i++) {
    const EgFrame *frame = &profile->frames[profile->location_frames[location->first + i]];
    output->frames[i] =
        (EgCodeFrame){eg_frame_get_function(profile, frame)->name, frame->file, frame->line, frame->function};
  }
  if (pending->target != EG_INVALID_INDEX)
    output->target =
        eg_frame_get_function(
            profile, &profile->frames[profile->location_frames[profile->locations[pending->target].first]])
            ->name;
}

void eg_code_reader_resolve_frames(EgCodeReader *self) {
  GArray *addresses = self->addresses;
  if (addresses->len == 0)
    return;
  eg_symbolizer_resolve(self->symbolizer, addresses, NULL);
  eg_symbolizer_write_frames(self->symbolizer, self->builder, addresses);
  for (guint i = 0; i < self->pending->len; i++)
    set_instruction_frames(eg_builder_peek_profile(self->builder),
                           &g_array_index(self->pending, PendingInstruction, i));
  g_array_set_size(self->pending, 0);
  g_array_set_size(addresses, 0);
}

const EgDisassembledSymbol *eg_code_reader_disassemble_symbol(EgCodeReader *self, guint64 address,
                                                              GError **error) {
  EgDisassembledSymbol bounds = find_bounds(self->binary, address);
  EgDisassembledSymbol *disassembled = g_hash_table_lookup(self->disassembled_symbols, &bounds.start);
  if (!disassembled && bounds.start) {
    disassembled = g_memdup2(&bounds, sizeof bounds);
    guint n_pending = self->pending->len;
    guint n_addresses = self->addresses->len;
    if (!decode_instructions(self, disassembled, error)) {
      g_array_set_size(self->pending, n_pending);
      g_array_set_size(self->addresses, n_addresses);
      free_disassembled_symbol(disassembled);
      return NULL;
    }
    g_hash_table_insert(self->disassembled_symbols, &disassembled->start, disassembled);
  }
  if (disassembled && address < disassembled->end)
    return disassembled;
  eg_set_error(error, EG_ERROR_UNREADABLE,
               _("neither a symbol nor an unwind table tells where the function starts"));
  return NULL;
}
