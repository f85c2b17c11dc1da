#pragma once

#include "model/profile/builder.h"
#include "symbols/providers/binary.h"

/* Sets the EgCallSiteInfo of the location of each element of `addresses`, an array of EgResolvedAddress that
 * has been resolved in `binary`. */
void eg_add_call_site_info(EgBuilder *builder, EgBinary *binary, const GArray *addresses);
