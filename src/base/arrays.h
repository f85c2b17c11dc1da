#pragma once

#include <glib.h>

/* A 32-bit index that refers to no element. */
constexpr guint32 EG_INVALID_INDEX = G_MAXUINT32;

/* Evaluates to -1, 0 or 1 if the number `a` is less than, equal to or greater than `b`. */
#define EG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Grows the heap array `items` to at least `needed` elements, and updates `capacity`. For hot paths, where
 * GArray's function call per element is measurable. */
#define EG_RESERVE(items, capacity, needed)                                                                  \
  G_STMT_START {                                                                                             \
    if (G_UNLIKELY((needed) > (capacity))) {                                                                 \
      (capacity) = MAX((needed), 2 * (capacity) + 16);                                                       \
      (items) = g_realloc_n((void *)(items), (capacity), sizeof *(items));                                   \
    }                                                                                                        \
  }                                                                                                          \
  G_STMT_END

/* Evaluates to the number of `items` whose guint64 `member` is at most `key`. `items` is sorted by `member`.
 */
#define EG_UPPER_BOUND(items, n_items, member, key)                                                          \
  eg_find_upper_bound((items), (n_items), sizeof *(items), offsetof(typeof(*(items)), member), (key))

/* Implements EG_UPPER_BOUND(). `stride` is the element size, and `offset` that of the key in an element. */
static inline gsize eg_find_upper_bound(const void *items, gsize n_items, gsize stride, gsize offset,
                                        guint64 key) {
  gsize low = 0;
  gsize high = n_items;
  while (low < high) {
    gsize middle = low + (high - low) / 2;
    if (*(const guint64 *)((const char *)items + middle * stride + offset) <= key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* A GCompareFunc for guint64 values, or for structs whose first member is a guint64. */
static inline int eg_compare_leading_u64(const void *a, const void *b) {
  return EG_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

/* eg_compare_leading_u64() as a GCompareDataFunc, for the stable g_qsort_with_data(). */
static inline int eg_compare_leading_u64_with_data(const void *a, const void *b, void *) {
  return eg_compare_leading_u64(a, b);
}
