#pragma once

#include "model/profile/profile.h"

/* Classifies the frames of Julia's runtime: compilation, garbage collection, dispatch and idle time. */

/* The category of a frame, and of the frames that it calls. */
typedef struct {
  EgFrameCategory own;
  EgFrameCategory
      callees; /* the category that callees inherit; none for a dispatcher, which calls user code */
} EgJuliaCategories;

/* Returns the categories of function `name`, without its signature, in `file`. `is_c` is true for native
 * code. `inherited` is the `callees` category of the caller. */
EgJuliaCategories eg_julia_categorize_frame(const char *name, const char *file, bool is_c,
                                            EgFrameCategory inherited);
