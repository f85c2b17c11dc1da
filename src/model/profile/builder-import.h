#pragma once

#include "model/profile/builder.h"

/* Builds a profile from another. This is the only code that copies a profile's tables. */

typedef struct {
  /* The builder's index for each of the source's functions. If NULL, functions are interned by name, file and
   * line. */
  const guint32 *function_map;
  /* For each of the source's stacks, a location of the builder to insert before its leaf, or
   * EG_INVALID_INDEX. May be NULL. */
  const guint32 *inserted_locations;
  EgDiffSide side; /* of the imported diagnostics */

  /* Called for each row of the source's samples, with `sample->stack` already translated. It must set
   * `sample->event` and `sample->thread` to the builder's indices, and may change the other members. Returns
   * false to omit the row. */
  bool (*map_sample)(const EgProfile *source, guint32 row, EgSample *sample, gpointer data);
  gpointer data;
} EgImportOptions;

/* Adds the diagnostics, modules, frames, locations, stacks, samples and recorded count of `source` to `self`.
 * Events, threads, the other metadata and side tables are not imported. */
void eg_builder_import_profile(EgBuilder *self, const EgProfile *source, const EgImportOptions *options);

/* Returns a builder for a partial profile: a copy of the unfinished profile of `full_builder`, with the same
 * location indices, whose locations can be given other frames. The two share their samples and stacks, so
 * neither builder may add any. The caller frees the result. */
EgBuilder *eg_builder_new_partial(const EgBuilder *full_builder);

/* Returns a profile that shares all data with `base`, except that each of the `n_entries` indices into
 * `location_frames` in `entries` refers to a frame of its own: frame `base->n_frames + i` is a duplicate, of
 * equal rank, of the frame at `entries[i]`. Its flame graphs therefore have the same nodes as those of
 * `base`. The caller owns the returned reference. */
EgProfile *eg_profile_new_overlay(EgProfile *base, const guint32 *entries, guint32 n_entries);
