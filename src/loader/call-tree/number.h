#pragma once

#include "loader/common/count.h"

/* Numbers as any locale writes them: `1,234.5`, `1.234,5`, `1 234,5`, `1'234.5`. */

/* Returns the decimal separator that `text` implies unambiguously, or 0, as for `1,234`. */
char eg_detect_decimal_separator(const char *text);

/* Returns whether the value of `text` depends on which character is the decimal separator. */
bool eg_number_is_ambiguous(const char *text);

/* Parses the number that starts `text` into `count`, and points `unit` to the rest. `decimal_separator`
 * applies if `text` is ambiguous; with 0, "." and "," then group digits. Returns false if there is no valid
 * number. */
[[nodiscard]] bool eg_parse_localized_number(const char *text, char decimal_separator, EgCount *count,
                                             const char **unit);
