#pragma once

#include "loader/perf/machine.h"
#include "loader/perf/sample.h"

/* Converts a sample's call chain, branch stack, or registers and stack bytes into locations. */
typedef struct EgStackWalker EgStackWalker;

/* Hardware properties from the recording's header. They may change until the first sample. */
typedef struct {
  const char *architecture; /* or NULL */
  guint32 max_branches;     /* or 0 */
} EgPerfHardware;

/* Locations, leaf first. The owner frees `locations` with g_free(). */
typedef struct {
  guint32 *locations;
  guint32 depth;
  gsize capacity;
} EgCallchain;

/* Appends `location` as the outermost caller. */
static inline void eg_callchain_push(EgCallchain *self, guint32 location) {
  EG_RESERVE(self->locations, self->capacity, (gsize)self->depth + 1);
  self->locations[self->depth++] = location;
}

/* Returns a new walker that borrows all its arguments. */
EgStackWalker *eg_stack_walker_new(EgBuilder *builder, EgModuleTable *module_table, EgMachine *machine,
                                   const EgPerfHardware *hardware);
void eg_stack_walker_free(EgStackWalker *self);

/* Appends the locations of `sample`, which ran in `process`, to `callchain`. Returns true and sets `cookie`
 * if the user-space part is deferred to a later record. */
bool eg_stack_walker_walk(EgStackWalker *self, const EgPerfSample *sample, EgProcess *process,
                          EgCallchain *callchain, guint64 *cookie);

/* Appends the deferred user-space `chain` of `process` at `time` to `callchain`, or a marker if `chain` is
 * NULL because it never arrived. */
void eg_stack_walker_add_deferred(EgStackWalker *self, const EgCursor *chain, EgProcess *process,
                                  guint64 time, EgCallchain *callchain);
