#pragma once

#include "loader/perf/machine.h"
#include "loader/perf/sample.h"

/* Pairs each thread's switch-out with its next switch-in, and attributes the interval (a wait) to the stack
 * sampled at the switch-out. */
typedef struct EgOffCpuTracker EgOffCpuTracker;

/* Returns a new tracker that borrows `events` and `machine`. */
EgOffCpuTracker *eg_off_cpu_tracker_new(const EgPerfEvents *events, EgMachine *machine);
void eg_off_cpu_tracker_free(EgOffCpuTracker *self);

/* Returns whether `record_type` is a switch, fork or exit record, and an event samples context switches. */
bool eg_off_cpu_tracker_handles_record_type(const EgOffCpuTracker *self, guint32 record_type);

/* Applies `record`, whose `event` may be NULL. Records must be in time order relative to each other and to
 * samples. Returns false if `record` is corrupt. */
[[nodiscard]] bool eg_off_cpu_tracker_process_record(EgOffCpuTracker *self, const EgPerfRecord *record,
                                                     const EgPerfEvent *event);

/* Returns the index of the wait that begins with `sample`, or EG_INVALID_INDEX if it is not of a context
 * switch. */
guint32 eg_off_cpu_tracker_add_sample(EgOffCpuTracker *self, const EgPerfSample *sample);

/* Sets the `stack` of `wait`. A deferred call chain can arrive after later records. */
void eg_off_cpu_tracker_set_stack(EgOffCpuTracker *self, guint32 wait, guint32 stack);

/* Adds the event `off-cpu` and its samples, if any thread waited. */
void eg_off_cpu_tracker_finish(EgOffCpuTracker *self);
