#pragma once

#include "model/profile/builder.h"

/* For each event that a hybrid CPU counts per core type (`cpu_core/cycles/`, `cpu_atom/cycles/`), adds to
 * `builder` one event that is their sum (`cycles`). */
void eg_merge_hybrid_events(EgBuilder *builder);
