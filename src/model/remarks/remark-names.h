#pragma once

#include "model/remarks/remarks.h"

/* Remarks, indexed by the unqualified names of their caller and callee. GCC prints no more than that during
 * link-time optimization. Immutable. */
typedef struct EgRemarkNames EgRemarkNames;

EgRemarkNames *eg_remark_names_new(const EgRemarks *remarks);
void eg_remark_names_free(EgRemarkNames *self);

/* Iterate over the indices of the remarks about calls from `caller` to `callee`. Both return EG_INVALID_INDEX
 * at the end. */
guint32 eg_remark_names_find_first(const EgRemarkNames *self, const char *caller, const char *callee);
guint32 eg_remark_names_find_next(const EgRemarkNames *self, guint32 remark);

/* Returns whether the names `first` and `second` are both qualified, and their innermost scopes differ. */
bool eg_have_different_scopes(const char *first, const char *second);
