#pragma once

#include "model/profile/builder.h"

/* A function that ends in a tail call has no frame on the stack, so a build that no longer inlines it would
 * seem to have lost it. The same holds for a function that is inlined into code without debug information.
 * Where one build's code shows that frames may be missing, and the other's stacks show which, a comparison
 * restores them. */

typedef struct {
  const EgProfile *profile;
  guint32 event;
  const guint32 *functions; /* the builder's index for each of the profile's functions */
} EgMatchedProfile;

/* Adds the frames to restore in `side` to `builder`. Returns, for each stack of `side`, the builder's
 * location to insert before its leaf, or EG_INVALID_INDEX. The caller frees the array with g_free(). */
guint32 *eg_restore_tail_calls(EgBuilder *builder, const EgMatchedProfile *side,
                               const EgMatchedProfile *other);
