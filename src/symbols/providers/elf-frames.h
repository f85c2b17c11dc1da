#pragma once

#include "symbols/providers/binary.h"
#include "symbols/providers/frame-writer.h"
#include "symbols/providers/module-key.h"

/* Sets the frames of `addresses`, an array of EgResolvedAddress in `binary`, a module of `kind`. The concrete
 * function's name comes from the DWARF, the symbol table, the PLT or the recording. If `is_dwarf_pending`,
 * frames get the diagnostic EG_DIAGNOSTIC_DEBUG_INFO_UNREAD. */
void eg_write_elf_frames(const EgFrameWriter *writer, EgBinary *binary, EgModuleKind kind,
                         bool is_dwarf_pending, const GArray *addresses);
