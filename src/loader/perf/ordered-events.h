#pragma once

#include "loader/perf/events.h"

/* The record queue. perf writes each CPU's buffer in turn, so a sample can precede its mapping in the file.
 * Records are queued by pointer until the second PERF_RECORD_FINISHED_ROUND after them, and delivered in
 * timestamp order. Consecutive samples without PERF_SAMPLE_READ may stay in file order. */
typedef struct EgOrderedEvents EgOrderedEvents;

/* Receives `record`, valid during the call, and its `event`, which may be NULL. Runs on any thread,
 * concurrently with the queue's owner but never with itself. */
typedef void (*EgRecordFunc)(const EgPerfRecord *record, const EgPerfEvent *event, gpointer data);

/* Returns a new queue that borrows `events`, and passes each record to `callback` with `data`. */
EgOrderedEvents *eg_ordered_events_new(const EgPerfEvents *events, EgRecordFunc callback, gpointer data);

/* Waits for the running batch, discards the queued records, and frees `self`. */
void eg_ordered_events_free(EgOrderedEvents *self);

/* Raises the memory limit for `count` files that are read interleaved. At that limit, the older half of the
 * queue is delivered regardless of rounds. */
void eg_ordered_events_set_file_count(EgOrderedEvents *self, guint count);

/* Queues `record`, and retains `window`, which contains its bytes. A record without a timestamp is delivered
 * immediately. */
void eg_ordered_events_add(EgOrderedEvents *self, const EgPerfRecord *record, GBytes *window);

/* Handles PERF_RECORD_FINISHED_ROUND. If at least 2 MiB were added since the last batch, starts to deliver
 * the records up to the maximum timestamp of the previous round. */
void eg_ordered_events_finish_round(EgOrderedEvents *self);

/* Waits for the running batch, after which the caller may access the callback's data. */
void eg_ordered_events_wait_for_batch(EgOrderedEvents *self);

/* Delivers all queued records, and waits until that is complete. */
void eg_ordered_events_flush(EgOrderedEvents *self);

/* Returns the timestamp of the most recently queued record, or 0 if there was none. */
guint64 eg_ordered_events_get_last_time(const EgOrderedEvents *self);
