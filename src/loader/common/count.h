#pragma once

#include <glib.h>

/* A non-negative decimal number, whose value is `digits` / 10^`decimals`. */
typedef struct {
  guint64 digits;
  guint decimals;
} EgCount;

/* Parses all of [`at`, `end`) into `count`: `12`, `2.5` or `1e3`. Rounds to 12 decimals. Returns false for
 * any other syntax, or if the integer part exceeds 64 bits. */
[[nodiscard]] bool eg_count_parse(const char *at, const char *end, EgCount *count);

/* Sets `weight` to `count` * 10^`decimals`, rounded. Returns false if that exceeds 64 bits. */
[[nodiscard]] bool eg_count_scale(EgCount count, guint decimals, guint64 *weight);
