#pragma once

#include "disasm/disassembly.h"

#include <adwaita.h>

/* The rows of a disassembly. It emits "row-chosen" when the user selects one. */
#define EG_TYPE_INSTRUCTION_LIST (eg_instruction_list_get_type())
G_DECLARE_FINAL_TYPE(EgInstructionList, eg_instruction_list, EG, INSTRUCTION_LIST, AdwBin)

/* Shows `disassembly`, takes ownership of it, and selects its instruction with the greatest weight. */
void eg_instruction_list_set_disassembly(EgInstructionList *self, EgDisassembly *disassembly);

/* Selects the marked instruction with the greatest weight at `file` and `line`, unless an instruction of that
 * line is selected already. */
void eg_instruction_list_select_line(EgInstructionList *self, const char *file, guint32 line);

/* Returns the selected row, or NULL. It is valid until the disassembly is replaced. */
const EgDisassemblyRow *eg_instruction_list_get_selected_row(EgInstructionList *self);
