#pragma once

#include "model/profile/profile.h"

/* The text for each frame category other than EG_CATEGORY_NONE. */

/* Returns the untranslated id for JSON, such as "garbage-collection", as a static string. */
const char *eg_category_get_id(EgFrameCategory category);

/* Returns a sentence about what the runtime was doing, as a static string. */
const char *eg_category_explain(EgFrameCategory category);

/* Returns the name and the percentage of `total_weight`: "Compilation 42.0%". The caller frees the result. */
char *eg_category_format_percentage(EgFrameCategory category, guint64 weight, guint64 total_weight);
