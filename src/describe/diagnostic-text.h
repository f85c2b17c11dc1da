#pragma once

#include "model/analysis/diagnostics.h"

/* Diagnostics as translated text. The caller frees each `char *` result with g_free(); the other strings are
 * static. */

/* Returns the documented problem id of `kind`, such as "no-debug-info". It is not translated. */
const char *eg_diagnostic_get_id(EgDiagnosticKind kind);

/* Return the heading for `kind`, what it does to the graph, and what the user can do about it. In the remedy,
 * commands and options are between backticks. */
const char *eg_diagnostic_get_title(EgDiagnosticKind kind);
const char *eg_diagnostic_get_effect(EgDiagnosticKind kind);
const char *eg_diagnostic_get_remedy(EgDiagnosticKind kind);

/* Returns sentences on why a frame that has `diagnostic` is unknown: title, cause and effect. */
char *eg_diagnostic_explain(const EgDiagnostic *diagnostic);

/* Returns "No debug information: 12.5% of samples". */
char *eg_diagnostic_group_format_headline(const EgDiagnosticGroup *item);

/* Returns the subject and cause of `entry`, as in "/usr/lib/libfoo.so: its DWARF is damaged", or NULL if it
 * has neither. */
char *eg_diagnostic_entry_describe(const EgDiagnosticEntry *entry);
