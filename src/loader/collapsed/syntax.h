#pragma once

#include "loader/common/count.h"
#include "loader/common/lines.h"

#include <stdint.h>

/* The line syntax of collapsed stacks, and its detection. */

typedef enum : uint8_t { EG_LINE_IGNORED, EG_LINE_STACK, EG_LINE_BAD } EgLineKind;

/* Classifies `line`. For EG_LINE_STACK, parses its last `n_counts` words into `counts` and shortens it to the
 * stack. */
EgLineKind eg_collapsed_parse_line(EgLine *line, guint n_counts, EgCount *counts);

/* Returns 2 if `prefix` starts the output of difffolded.pl, and otherwise 1. */
guint eg_collapsed_detect_counts_per_line(const char *prefix, gsize length);

/* Returns whether `prefix` starts a file of collapsed stacks. */
bool eg_collapsed_probe(const char *prefix, gsize length);
