#pragma once

#include "app/document/document.h"
#include "model/profile/profile.h"

#include <adwaita.h>

/* The instructions of the selected node. It emits "position-chosen", with a file and a line, when the user
 * selects an instruction of that node. */
#define EG_TYPE_DISASSEMBLY_PANE (eg_disassembly_pane_get_type())
G_DECLARE_FINAL_TYPE(EgDisassemblyPane, eg_disassembly_pane, EG, DISASSEMBLY_PANE, AdwBin)

/* Starts to disassemble the function of `frame`, a frame of the flame graph of `document`; or, if `frame` is
 * NULL, the function with the greatest self weight. The weights are those of `node_index`, or of all copies
 * if that is EG_INVALID_INDEX. */
void eg_disassembly_pane_show_function(EgDisassemblyPane *self, const EgDocument *document,
                                       const EgFrame *frame, guint32 node_index);

/* Selects the node's instruction with the greatest weight at `file` and `line`, if there is one. */
void eg_disassembly_pane_select_line(EgDisassemblyPane *self, const char *file, guint32 line);
