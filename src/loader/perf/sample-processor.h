#pragma once

#include "loader/perf/off-cpu.h"
#include "loader/perf/stack-walker.h"

/* Converts ordered PERF_RECORD_SAMPLE records into the builder's samples. */
typedef struct EgSampleProcessor EgSampleProcessor;

/* Returns a new processor that borrows all its arguments. */
EgSampleProcessor *eg_sample_processor_new(const EgPerfEvents *events, EgMachine *machine,
                                           EgStackWalker *walker, EgOffCpuTracker *off_cpu_tracker);
void eg_sample_processor_free(EgSampleProcessor *self);

/* Adds the sample `record`. Returns false if it is corrupt or `event` is NULL. */
[[nodiscard]] bool eg_sample_processor_add(EgSampleProcessor *self, const EgPerfRecord *record,
                                           const EgPerfEvent *event);

/* Completes the samples that wait for the deferred call chain `record`. `event` may be NULL. Returns false if
 * `record` is corrupt. */
[[nodiscard]] bool eg_sample_processor_add_deferred_chain(EgSampleProcessor *self, const EgPerfRecord *record,
                                                          const EgPerfEvent *event);

/* Adds the samples whose deferred chain never arrived, and a diagnostic for each event without call graphs.
 * Requires eg_perf_events_finish(). */
void eg_sample_processor_finish(EgSampleProcessor *self);
