#pragma once

#include "base/child-index.h"
#include "model/profile/builder.h"

struct EgBuilder {
  EgProfile *profile;
  struct {
    gsize samples, stacks, locations, location_frames, frames, functions, events, threads, modules,
        diagnostics, reported_inclusive_counts, call_site_info;
  } capacity;
  guint32 no_stack_location; /* or EG_INVALID_INDEX */

  EgChildIndex stack_ids;
  EgInterner *frame_ids;
  EgInterner *function_ids;
  EgInterner *module_ids;
  EgInterner *diagnostic_ids;

  /* The nodes of the last interned stack. Successive stacks mostly share a prefix, which needs no hashing. */
  guint32 *previous_stack;
  guint32 previous_depth;
  gsize previous_capacity;

  GError *error; /* the first limit that was exceeded, or NULL */
};

/* One of the profile's arrays, as the builder alone may see it. */
#define EG_MUTABLE(array) ((typeof_unqual(*(array)) *)(array))

/* Appends `item` to the array `name` of `owner`, which is the profile or its side tables. */
#define EG_APPEND(self, owner, name, item)                                                                   \
  G_STMT_START {                                                                                             \
    EG_RESERVE((owner)->name, (self)->capacity.name, (gsize)(owner)->n_##name + 1);                          \
    EG_MUTABLE((owner)->name)[(owner)->n_##name++] = (item);                                                 \
  }                                                                                                          \
  G_STMT_END

/* Adds the totals of each event to those of the event that it is merged into. */
void eg_builder_sum_merged_events(EgBuilder *self);
