#pragma once

#include "cli/json-writer.h"

#include <stdio.h>

/* Prints every diagnostic of `profile` to `file`, with its causes, effect and remedy. */
void eg_print_diagnostics(const EgProfile *profile, FILE *file);

/* Prints the serious diagnostics of `profile` on standard error, abbreviated, and each remark file that is
 * corrupt or matches nothing. */
void eg_print_diagnostic_warnings(const EgProfile *profile);

/* Writes the diagnostics of `profile` as the member `problems` of the open object of `json`. */
void eg_write_diagnostics_json(EgJsonWriter *json, const EgProfile *profile);
