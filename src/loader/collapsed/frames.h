#pragma once

#include "model/profile/builder.h"

/* Sets the frame of each location in `builder`, which must contain all stacks. Location N is string N of
 * `texts`, such as `name (file:line)_[i]`. */
void eg_collapsed_set_frames(EgBuilder *builder, const EgInterner *texts);
