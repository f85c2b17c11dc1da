#pragma once

#include "describe/explanation.h"
#include "model/remarks/remarks.h"

/* A JIT compiler's inlining decisions as text. The caller frees each `char *` result with g_free(). */

/* Returns a title such as "main (a loop), tier 2" if the EgRemark at `index` of `decisions` is the first of a
 * compilation, and otherwise NULL. `decisions` is a result of eg_list_decisions(). */
char *eg_format_compilation_title(const GPtrArray *decisions, guint index);

/* Returns the outcome and the compiler's reason: "not inlined (“Cutoff”)". */
char *eg_describe_decision(const EgRemark *decision);

/* Returns the explanation of the reason in `remark`, whose compiler is Truffle. */
EgExplanation eg_explain_truffle_remark(const EgRemark *remark);
