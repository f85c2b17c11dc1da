#pragma once

#include "model/profile/profile.h"

typedef enum {
  EG_TRANSFORM_FOCUS,         /* only samples with the function, which becomes their root */
  EG_TRANSFORM_HIDE_FUNCTION, /* its weight and its callees go to its caller */
  EG_TRANSFORM_HIDE_MODULE,
  EG_TRANSFORM_DROP_FUNCTION, /* no samples with the function */
  EG_TRANSFORM_DROP_MODULE,
} EgTransformKind;

/* It refers to its target by name, so that it still applies after a reload; see eg_transform_select_frames().
 */
typedef struct {
  EgTransformKind kind;
  char *name;
  char *file;   /* tells apart functions of one name; or NULL */
  guint32 line; /* and those of one file; or 0 */
} EgTransform;

typedef enum {
  EG_RECURSION_KEEP,
  EG_RECURSION_FOLD_REPEATS, /* `a a` is `a`, and `a b c a b c` is `a b c` */
  EG_RECURSION_FOLD_ALL,     /* each return to a function cuts the stack back to it: `a b c a d` is `a d` */
} EgRecursion;

typedef enum {
  EG_INLINED_ALL,
  EG_INLINED_FOLDED, /* a chain of inlined standard-library frames keeps only its outermost */
  EG_INLINED_NONE,   /* their weight goes to the real function */
} EgInlineMode;

/* The parameters of a view. Zeros are the defaults, except for `event`. The arrays may be NULL. Copies share
 * them, so they are changed only through the functions below. */
typedef struct {
  guint32 event;
  bool weigh_by_samples; /* each sample weighs one, rather than its period */
  bool is_diff;          /* the two events of a comparison, in place of `event` */
  bool is_normalized;    /* compares fractions of each side's total, not weights */

  guint64 from; /* the selected time range, in nanoseconds; all samples if `until` is 0 */
  guint64 until;
  GArray *threads; /* indices */

  GArray *transforms; /* EgTransform, applied in order */
  EgInlineMode inlined;
  EgRecursion recursion;
  bool is_inverted; /* bottom-up: each stack starts at its leaf */
  EgGrouping grouping;
} EgViewOptions;

/* Returns a copy that the caller clears. */
EgViewOptions eg_view_options_copy(const EgViewOptions *self);
void eg_view_options_clear(EgViewOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgViewOptions, eg_view_options_clear)

guint eg_view_options_count_transforms(const EgViewOptions *self);

/* Appends a copy of `transform`. */
void eg_view_options_add_transform(EgViewOptions *self, const EgTransform *transform);

/* Removes the transform at `index`, if there is one. */
void eg_view_options_remove_transform(EgViewOptions *self, guint index);

/* Returns whether `thread` is listed in `threads`. It is false if all threads are selected. */
bool eg_view_options_has_thread(const EgViewOptions *self, guint32 thread);

/* Takes ownership of `threads`, an array of thread indices. NULL or an empty array selects all threads. */
void eg_view_options_set_threads(EgViewOptions *self, GArray *threads);

/* Returns `self`, which is for the profile `old`, adapted to `profile`: the event is found by name, and the
 * time range and threads are kept only if both are the same recording. `old` may be NULL. The caller clears
 * the result. */
EgViewOptions eg_view_options_remap(const EgViewOptions *self, const EgProfile *old,
                                    const EgProfile *profile);
