#pragma once

#include "base/arrays.h"

/* A set of half-open address ranges, which may overlap. Add them in any order, sort once, then search. A
 * zeroed EgRanges is empty. */

typedef struct {
  guint64 start;
  guint64 end;
  guint64 max_end; /* the maximum `end` up to this range, which bounds a search */
  guint64 value;
} EgRange;

typedef struct {
  EgRange *items;
  gsize count;
  gsize capacity;
} EgRanges;

/* Appends [`start`, `end`) with the caller's `value`. */
void eg_ranges_add(EgRanges *self, guint64 start, guint64 end, guint64 value);

/* Frees the ranges and leaves `self` empty. */
void eg_ranges_clear(EgRanges *self);

/* Sorts by `start`, then by `value`. Required before eg_ranges_find(). */
void eg_ranges_sort(EgRanges *self);

/* Returns the last range that contains `address` and precedes `before`, or NULL. `before` is NULL or the
 * previous result for `address`. The result is valid until `self` changes. */
const EgRange *eg_ranges_find(const EgRanges *self, guint64 address, const EgRange *before);
