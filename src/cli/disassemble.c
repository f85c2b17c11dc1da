#include "base/error.h"
#include "base/options.h"
#include "cli/command.h"
#include "cli/json-writer.h"
#include "cli/text-table.h"
#include "describe/weight-text.h"
#include "disasm/disassembly.h"
#include "model/analysis/function-table.h"
#include "model/view/transform.h"

#include <glib/gi18n.h>
#include <stdio.h>

static char *function_name;
static gboolean use_json;

static const GOptionEntry options[] = {
    {"function", 'f', 0, G_OPTION_ARG_FILENAME, &function_name,
     N_("The function to list; the one with the most self weight unless given"), N_("FUNCTION")},
    EG_SWITCH_OPTION("json", &use_json, N_("Print JSON")),
    G_OPTION_ENTRY_NULL,
};

/* Returns the matching function with the greatest total weight or, without --function, the function with the
 * greatest self weight. */
static guint32 select_function(const EgFlameGraph *graph, GError **error) {
  g_autoptr(GArray) rows = eg_build_function_table(graph->profile, graph->calls);
  g_autofree guint8 *matches_name =
      function_name ? eg_transform_select_frames(graph->profile, &(EgTransform){.name = function_name})
                    : NULL;
  const EgFunctionTotal *max_row = !function_name && rows->len ? (EgFunctionTotal *)rows->data : NULL;
  for (guint i = 0; matches_name && i < rows->len; i++) {
    const EgFunctionTotal *row = &g_array_index(rows, EgFunctionTotal, i);
    if (matches_name[row->frame] && (!max_row || row->total > max_row->total))
      max_row = row;
  }
  if (max_row)
    return max_row->function;
  if (function_name)
    eg_set_error(error, EG_ERROR_USAGE, _("This view has no function “%s”."), function_name);
  else
    eg_set_error(error, EG_ERROR_USAGE, _("This view has no samples."));
  return EG_INVALID_INDEX;
}

static void print_text(const EgDisassembly *disassembly) {
  for (guint i = 0; i < disassembly->rows->len; i++) {
    const EgDisassemblyRow *row = eg_disassembly_get_row(disassembly, i);
    g_autofree char *percentage =
        row->weight ? eg_format_percentage(eg_compute_fraction(row->weight, disassembly->total_weight))
                    : g_strdup("");
    g_autofree char *text = row->instruction ? eg_instruction_format_text(row->instruction)
                                             : eg_disassembled_symbol_format_title(row->symbol);
    g_autofree char *inline_frames =
        row->instruction ? eg_instruction_format_inline_frames(row->instruction, 0) : NULL;
    if (!row->instruction)
      putchar('\n');
    eg_print_cell(percentage, EG_PERCENTAGE_WIDTH);
    if (row->instruction)
      printf("%c %8" G_GINT64_MODIFIER "x  %-44s  %s\n", row->depth == EG_INVALID_INDEX ? ' ' : '*',
             row->instruction->address, text, inline_frames);
    else
      printf("%s:\n", text);
  }
}

static void write_instruction(EgJsonWriter *json, const EgDisassemblyRow *row, const EgScale *scale) {
  const EgDisassembledInstruction *instruction = row->instruction;
  g_autofree char *address = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", instruction->address);
  eg_json_begin_object(json, NULL);
  eg_json_write_string(json, "address", address);
  eg_json_write_string(json, "symbol", row->symbol->symbol);
  eg_json_write_string(json, "mnemonic", instruction->mnemonic);
  eg_json_write_string(json, "operands", instruction->mnemonic ? instruction->operands : NULL);
  eg_json_write_string(json, "target", instruction->target);
  eg_json_write_weight(json, "weight", scale, row->weight);
  eg_json_write_boolean(json, "marked", row->depth != EG_INVALID_INDEX);
  eg_json_begin_array(json, "chain");
  for (guint32 i = 0; i < instruction->n_frames; i++) {
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "name", instruction->frames[i].name);
    eg_json_write_string(json, "file", instruction->frames[i].file);
    eg_json_write_count(json, "line", instruction->frames[i].line);
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
  eg_json_end_object(json);
}

static void print_json(const EgDisassembly *disassembly, const char *name, const EgScale *scale) {
  EgJsonWriter *json = eg_json_begin_document();
  eg_json_write_string(json, "function", name);
  eg_json_write_string(json, "unit", eg_unit_get_id(scale->unit));
  eg_json_write_weight(json, "total", scale, disassembly->total_weight);
  eg_json_write_weight(json, "unlisted", scale, disassembly->unlisted);
  eg_json_begin_array(json, "instructions");
  for (guint i = 0; i < disassembly->rows->len; i++)
    if (eg_disassembly_get_row(disassembly, i)->instruction)
      write_instruction(json, eg_disassembly_get_row(disassembly, i), scale);
  eg_json_end_array(json);
  eg_json_end_document(json);
}

static bool run_disassemble(const EgCommandContext *context, GError **error) {
  g_autoptr(EgFlameGraph) graph = eg_flame_graph_new(context->profile, &context->view);
  guint32 function = select_function(graph, error);
  if (function == EG_INVALID_INDEX)
    return false;
  const char *name = context->profile->functions[function].name;
  g_autoptr(EgDisassembler) disassembler =
      eg_disassembler_new(context->profile, (EgSymbolOptions){g_strdupv(context->symbols->symbol_paths),
                                                              g_strdup(context->symbols->sysroot)});
  g_autoptr(EgDisassembly) disassembly = eg_disassembly_new(disassembler, graph, function, EG_INVALID_INDEX);
  if (disassembly->rows->len == 0)
    return eg_set_error(error, EG_ERROR_UNREADABLE, "%s: %s", name, disassembly->lookup_error);
  if (disassembly->lookup_error)
    fprintf(stderr, _("emberglass-cli: Not all of it is listed. %s\n"), disassembly->lookup_error);
  if (use_json) {
    print_json(disassembly, name, &graph->call_tree.scale);
  } else {
    printf(_("%s: %u of %u instructions, marked *\n"), name, disassembly->n_marked,
           disassembly->n_instructions);
    print_text(disassembly);
  }
  return true;
}

const EgCommand eg_disassemble_command = {
    .name = "disassemble",
    .summary = N_("A function’s instructions, with their weights and inline chains"),
    .options = {options},
    .input = EG_COMMAND_INPUT_VIEW,
    .run = run_disassemble,
};
