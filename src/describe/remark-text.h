#pragma once

#include "describe/explanation.h"
#include "model/inlining/call-index.h"

/* Compiler remarks as translated text, with commands and options between backticks. The caller frees each
 * `char *` result with g_free(). */

/* Returns the explanation of the reason in `remark`. */
EgExplanation eg_explain_remark(const EgRemark *remark);

/* Returns why `call` was not inlined: from the flags of `call` where they decide it, or else from `reason`.
 */
EgExplanation eg_explain_call(const EgCall *call, const EgReason *reason);

/* Returns a static name such as "GCC", or NULL for EG_COMPILER_UNKNOWN. */
const char *eg_compiler_get_name(EgCompiler compiler);

/* Returns a static sentence on how to make `compiler` write remarks. */
const char *eg_compiler_get_flag_advice(EgCompiler compiler);

/* Returns the compiler's name and its reason in quotation marks, or NULL if `reason` has no remark or no
 * text. */
char *eg_quote_reason(const EgReason *reason);

/* Returns sentences on how many remarks of the source at index `source` match calls in `profile`, and if none
 * does, the likely cause. */
char *eg_describe_remark_source(const EgProfile *profile, guint32 source);
