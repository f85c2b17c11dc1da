#pragma once

#include "model/profile/cause.h"

/* Returns `cause` as a translated clause without a full stop, such as "its last line breaks off", or NULL for
 * EG_CAUSE_NONE. The caller frees the result with g_free(). */
char *eg_cause_describe(const EgCause *cause);
