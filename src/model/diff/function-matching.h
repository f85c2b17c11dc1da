#pragma once

#include "model/profile/builder.h"

/* Adds the functions of `before` and `after` to `builder`, with each pair that is the same in both builds as
 * one function, which has the file and line of `after`. Stores the builder's index of each function in
 * `before_ids` and `after_ids`, which have one entry for each function of their profile. */
void eg_match_functions(EgBuilder *builder, const EgProfile *before, const EgProfile *after,
                        guint32 *before_ids, guint32 *after_ids);
