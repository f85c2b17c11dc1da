#pragma once

/* What a compiler's reason means, as translated static strings. Commands and options are between backticks.
 */
typedef struct {
  const char *meaning; /* NULL for a reason that is not known */
  const char *advice;  /* or NULL */
} EgExplanation;
