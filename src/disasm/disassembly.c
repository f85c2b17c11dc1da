#include "disasm/disassembly.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "describe/node-description.h"
#include "model/analysis/node-locations.h"
#include "model/profile/names.h"
#include "symbols/elf/demangle.h"

#include <glib/gi18n.h>

struct EgDisassembler {
  EgProfile *profile;
  EgSymbolOptions options;
  GMutex lock;
  EgCodeReader **readers; /* for each module, once it is needed */
};

EgDisassembler *eg_disassembler_new(EgProfile *profile, EgSymbolOptions options) {
  EgDisassembler *self = g_atomic_rc_box_new0(EgDisassembler);
  self->profile = eg_profile_ref(profile);
  self->options = options;
  g_mutex_init(&self->lock);
  self->readers = g_new0(EgCodeReader *, profile->n_modules + 1);
  return self;
}

EgDisassembler *eg_disassembler_ref(EgDisassembler *self) {
  return g_atomic_rc_box_acquire(self);
}

static void clear_disassembler(gpointer data) {
  EgDisassembler *self = data;
  eg_begin_mapped_reads();
  for (guint32 i = 0; i < self->profile->n_modules; i++)
    g_clear_pointer(&self->readers[i], eg_code_reader_free);
  eg_end_mapped_reads();
  g_free(self->readers);
  g_mutex_clear(&self->lock);
  eg_symbol_options_clear(&self->options);
  eg_profile_unref(self->profile);
}

void eg_disassembler_unref(EgDisassembler *self) {
  g_atomic_rc_box_release_full(self, clear_disassembler);
}

/* A symbol in which the node has samples. */
typedef struct {
  const EgDisassembledSymbol *disassembled;
  guint32 module;
  guint64 weight;
  guint64 *weights; /* for each instruction */
} ConcreteFunction;

typedef struct {
  EgDisassembler *disassembler;
  EgDisassembly *result;
  bool is_single_node; /* a node is one path of inlined calls, not every instance of the function */
  bool is_by_line;
  GPtrArray *concrete_functions;
  GHashTable *functions_by_symbol;
  EgInterner *prefixes;        /* numbers each prefix of the inline frames */
  GHashTable *marked_prefixes; /* the numbers of the node's prefixes, + 1 */
} Listing;

static void free_concrete_function(gpointer concrete_function) {
  g_free(((ConcreteFunction *)concrete_function)->weights);
  g_free(concrete_function);
}

static guint32 extend_prefix(Listing *listing, guint32 module, guint32 previous, const EgCodeFrame *frame) {
  guint64 key[] = {module, listing->is_single_node ? previous : 0, frame->function,
                   listing->is_by_line ? (gsize)frame->file : 0, listing->is_by_line ? frame->line : 0};
  return eg_interner_add(listing->prefixes, key, sizeof key);
}

static EgCodeReader *get_code_reader(EgDisassembler *self, const EgFrame *frame, guint64 address,
                                     GError **error) {
  const EgModule *module = frame->module == EG_INVALID_INDEX ? NULL : &self->profile->modules[frame->module];
  EgCodeReader *reader = module ? self->readers[frame->module] : NULL;
  EgCodeKind kind = eg_frame_get_function(self->profile, frame)->kind;
  if (kind == EG_CODE_JIT)
    eg_set_error(error, EG_ERROR_UNREADABLE, _("it was generated while the program ran"));
  else if (kind == EG_CODE_KERNEL && module && !module->binary)
    eg_set_error(error, EG_ERROR_UNREADABLE, _("kernel code needs its vmlinux, which was not found"));
  else if (!module || (module->binary && !address) ||
           (!module->binary && frame->diagnostic == EG_INVALID_INDEX))
    eg_set_error(error, EG_ERROR_UNREADABLE, _("the profile gives no addresses in a binary for it"));
  else if (!reader)
    return self->readers[frame->module] = eg_code_reader_new(module, &self->options, error);
  else if (!eg_code_reader_is_valid(reader))
    eg_set_error(error, EG_ERROR_UNREADABLE, _("it has changed since the profile was opened"));
  else
    return reader;
  return NULL;
}

static const EgFrame *get_concrete_frame(const EgProfile *profile, const EgNodeLocation *node_location) {
  return &profile->frames[profile->location_frames[profile->locations[node_location->location].first]];
}

static ConcreteFunction *find_concrete_function(Listing *listing, const EgNodeLocation *node_location,
                                                GError **error) {
  const EgFrame *frame = get_concrete_frame(listing->disassembler->profile, node_location);
  guint64 address = listing->disassembler->profile->locations[node_location->location].address;
  EgCodeReader *reader = get_code_reader(listing->disassembler, frame, address, error);
  const EgDisassembledSymbol *disassembled =
      reader ? eg_code_reader_disassemble_symbol(reader, address, error) : NULL;
  ConcreteFunction *concrete_function = g_hash_table_lookup(listing->functions_by_symbol, disassembled);
  if (concrete_function || !disassembled)
    return concrete_function;
  concrete_function = g_memdup2(
      &(ConcreteFunction){disassembled, frame->module, 0, g_new0(guint64, disassembled->n_instructions)},
      sizeof *concrete_function);
  g_hash_table_insert(listing->functions_by_symbol, (gpointer)disassembled, concrete_function);
  g_ptr_array_add(listing->concrete_functions, concrete_function);
  return concrete_function;
}

static void add_unlisted_weight(Listing *listing, guint32 module, guint64 weight, const char *reason) {
  EgDisassembly *result = listing->result;
  result->unlisted += weight;
  if (!result->lookup_error && module == EG_INVALID_INDEX)
    result->lookup_error = g_strdup_printf(_("This cannot be disassembled: %s."), reason);
  else if (!result->lookup_error)
    result->lookup_error =
        g_strdup_printf(_("This code of %s cannot be disassembled: %s."),
                        eg_path_get_basename(listing->disassembler->profile->modules[module].path), reason);
}

static void add_node_location(Listing *listing, ConcreteFunction *concrete_function,
                              const EgNodeLocation *node_location) {
  const EgLocation *location = &listing->disassembler->profile->locations[node_location->location];
  gsize index = EG_UPPER_BOUND(concrete_function->disassembled->instructions,
                               concrete_function->disassembled->n_instructions, address, location->address) -
                1;
  const EgDisassembledInstruction *instruction = &concrete_function->disassembled->instructions[index];
  if (node_location->depth >= instruction->n_frames) {
    add_unlisted_weight(listing, concrete_function->module, node_location->weight,
                        _("its debug information has changed since the profile was opened"));
    return;
  }
  concrete_function->weight += node_location->weight;
  concrete_function->weights[index] += node_location->weight;
  guint32 prefix = EG_INVALID_INDEX;
  for (guint32 depth = 0; depth <= node_location->depth; depth++)
    prefix = extend_prefix(listing, concrete_function->module, prefix, &instruction->frames[depth]);
  g_hash_table_add(listing->marked_prefixes, GUINT_TO_POINTER(prefix + 1));
}

static void add_node_locations(Listing *listing, const EgNodeLocation *node_locations, guint count) {
  g_autofree ConcreteFunction **concrete_functions = g_new(ConcreteFunction *, count + 1);
  for (guint i = 0; i < count; i++) {
    g_autoptr(GError) error = NULL;
    if (!(concrete_functions[i] = find_concrete_function(listing, &node_locations[i], &error)))
      add_unlisted_weight(listing,
                          get_concrete_frame(listing->disassembler->profile, &node_locations[i])->module,
                          node_locations[i].weight, error->message);
  }
  for (guint i = 0; i < count; i++) {
    if (concrete_functions[i]) {
      eg_code_reader_resolve_frames(listing->disassembler->readers[concrete_functions[i]->module]);
      add_node_location(listing, concrete_functions[i], &node_locations[i]);
    }
  }
}

static guint32 find_marked_depth(Listing *listing, const ConcreteFunction *concrete_function,
                                 const EgDisassembledInstruction *instruction) {
  guint32 prefix = EG_INVALID_INDEX;
  for (guint32 depth = 0; depth < instruction->n_frames; depth++) {
    prefix = extend_prefix(listing, concrete_function->module, prefix, &instruction->frames[depth]);
    if (g_hash_table_contains(listing->marked_prefixes, GUINT_TO_POINTER(prefix + 1)))
      return depth;
  }
  return EG_INVALID_INDEX;
}

static void append_rows(Listing *listing, const ConcreteFunction *concrete_function) {
  EgDisassembly *result = listing->result;
  if (!eg_code_reader_is_valid(listing->disassembler->readers[concrete_function->module])) {
    add_unlisted_weight(listing, concrete_function->module, concrete_function->weight,
                        _("it has changed since the profile was opened"));
    return;
  }
  g_array_append_vals(
      result->rows,
      &(EgDisassemblyRow){concrete_function->disassembled, NULL, concrete_function->weight, EG_INVALID_INDEX},
      1);
  for (guint32 i = 0; i < concrete_function->disassembled->n_instructions; i++) {
    const EgDisassembledInstruction *instruction = &concrete_function->disassembled->instructions[i];
    EgDisassemblyRow row = {concrete_function->disassembled, instruction, concrete_function->weights[i],
                            find_marked_depth(listing, concrete_function, instruction)};
    if (row.weight > (result->hottest_row ? eg_disassembly_get_row(result, result->hottest_row)->weight : 0))
      result->hottest_row = result->rows->len;
    g_array_append_val(result->rows, row);
    result->n_instructions++;
    result->n_marked += row.depth != EG_INVALID_INDEX;
  }
}

static int compare_by_weight_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE((*(ConcreteFunction *const *)b)->weight, (*(ConcreteFunction *const *)a)->weight);
}

EgDisassembly *eg_disassembly_new(EgDisassembler *disassembler, const EgFlameGraph *graph, guint32 function,
                                  guint32 node_index) {
  EgDisassembly *self = g_new0(EgDisassembly, 1);
  self->disassembler = eg_disassembler_ref(disassembler);
  self->rows = g_array_new(false, false, sizeof(EgDisassemblyRow));
  self->total_weight = graph->nodes[0].total;

  g_autoptr(GArray) node_locations = eg_node_get_locations(graph, function, node_index);
  g_autoptr(GPtrArray) concrete_functions = g_ptr_array_new_with_free_func(free_concrete_function);
  g_autoptr(GHashTable) functions_by_symbol = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) marked_prefixes = g_hash_table_new(NULL, NULL);
  g_autoptr(EgInterner) prefixes = eg_interner_new();
  Listing listing = {disassembler,
                     self,
                     node_index != EG_INVALID_INDEX,
                     node_index != EG_INVALID_INDEX && graph->options.grouping == EG_GROUP_BY_LINE,
                     concrete_functions,
                     functions_by_symbol,
                     prefixes,
                     marked_prefixes};
  g_mutex_lock(&disassembler->lock);
  eg_begin_mapped_reads();
  add_node_locations(&listing, (EgNodeLocation *)node_locations->data, node_locations->len);
  g_ptr_array_sort(concrete_functions, compare_by_weight_descending);
  for (guint i = 0; i < concrete_functions->len; i++)
    append_rows(&listing, concrete_functions->pdata[i]);
  eg_end_mapped_reads();
  g_mutex_unlock(&disassembler->lock);
  if (node_locations->len == 0)
    add_unlisted_weight(&listing, EG_INVALID_INDEX, 0, _("it has no weight in this view"));
  return self;
}

void eg_disassembly_free(EgDisassembly *self) {
  eg_disassembler_unref(self->disassembler);
  g_array_unref(self->rows);
  g_free(self->lookup_error);
  g_free(self);
}

static char *get_short_name(const char *name) {
  return eg_function_get_short_name(&(EgFunction){name}, EG_NAME_SHORT);
}

char *eg_instruction_format_text(const EgDisassembledInstruction *instruction) {
  g_autofree char *target = instruction->target ? get_short_name(instruction->target) : NULL;
  if (!instruction->mnemonic)
    return g_strdup_printf(_("(not decoded: %s)"), instruction->operands);
  return g_strchomp(
      g_strdup_printf("%-7s %s", instruction->mnemonic, target ? target : instruction->operands));
}

char *eg_instruction_format_inline_frames(const EgDisassembledInstruction *instruction, guint32 depth) {
  GString *text = g_string_new(NULL);
  for (guint32 i = depth; i < instruction->n_frames; i++) {
    g_autofree char *name = get_short_name(instruction->frames[i].name);
    g_autofree char *position =
        eg_format_short_position(instruction->frames[i].file, instruction->frames[i].line);
    g_string_append_printf(text, position ? "%s%s %s" : "%s%s", i > depth ? " › " : "", name, position);
  }
  return g_string_free(text, false);
}

char *eg_disassembled_symbol_format_title(const EgDisassembledSymbol *disassembled) {
  g_autofree char *name = get_short_name(disassembled->instructions[0].frames[0].name);
  g_autofree char *original = disassembled->symbol ? eg_strip_symbol_suffixes(disassembled->symbol) : NULL;
  const char *suffix = original && g_str_has_prefix(disassembled->symbol, original)
                           ? disassembled->symbol + strlen(original)
                           : "";
  return g_strconcat(name, suffix, NULL);
}
