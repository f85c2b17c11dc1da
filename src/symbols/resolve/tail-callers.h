#pragma once

#include "model/profile/builder.h"
#include "symbols/providers/binary.h"

/* Adds `tail_callers` to the EgCallSiteInfo that eg_add_call_site_info() has set for `addresses`. It scans
 * all the machine code of `binary`. */
void eg_add_tail_callers(EgBuilder *builder, EgBinary *binary, const GArray *addresses);
