#pragma once

#include "model/analysis/function-table.h"
#include "model/diff/change.h"
#include "model/diff/diff-plan.h"

/* Comparisons as text for users. The caller frees each `char *` result with g_free(). */

/* Returns the signed difference: "+120 ms", or "+3.1 pp" if `change` is normalized. */
char *eg_format_difference(const EgScale *scale, const EgChange *change);

/* Returns the value of one side: "480 ms", or "12.5%" if `change` is normalized. */
char *eg_format_side(const EgScale *scale, const EgChange *change, bool is_after);

/* Returns "+25%", "new", "vanished" or "same". */
char *eg_format_ratio(const EgChange *change);

/* Returns both sides and their ratio: "480 ms → 600 ms (+25%)". */
char *eg_format_change(const EgScale *scale, const EgChange *change);

/* Return a static string such as "inlined → called", and the untranslated id for JSON, such as "now_called".
 * Both return NULL for EG_INLINING_SAME. */
const char *eg_inlining_change_get_name(EgInliningChange change);
const char *eg_inlining_change_get_id(EgInliningChange change);

/* Returns a sentence about how inlining differs between the two sides of `self`. */
char *eg_status_tally_explain(const EgStatusTally *self);

/* Returns the note on `row` in a comparison, such as "inlined → called; total inferred", or NULL. */
char *eg_format_function_change_note(const EgFunctionTotal *row);

/* Returns true if `plan` is possible. Otherwise sets `error` to the reason, with the code EG_ERROR_USAGE. */
[[nodiscard]] bool eg_check_diff_plan(const EgDiffPlan *plan, GError **error);
