#include "loader/perf/sample-processor.h"

#include "base/limits.h"

typedef struct {
  guint32 event;
  guint64 weight;
} Weight;

/* A sample whose stack is incomplete. A group read gives it several weights. */
typedef struct {
  EgSample sample;
  guint32 label;
  guint32 wait; /* that begins with this sample, or EG_INVALID_INDEX */
  EgProcess *process;
  EgCallchain callchain;
  Weight *weights;
  guint32 n_weights;
  gsize weights_capacity;
} PendingSample;

struct EgSampleProcessor {
  EgBuilder *builder;
  const EgPerfEvents *events;
  EgMachine *machine;
  EgStackWalker *walker;
  EgOffCpuTracker *off_cpu_tracker;
  PendingSample pending;
  GHashTable *deferred_samples; /* cookie -> GPtrArray of PendingSample */
  EgIdMap counter_ids;
  GArray *counter_values;
  guint64 n_without_call_graph[EG_MAX_EVENTS];
};

static void clear_pending_sample(PendingSample *pending) {
  g_free(pending->callchain.locations);
  g_free(pending->weights);
}

static void free_pending_sample(gpointer pending) {
  clear_pending_sample(pending);
  g_free(pending);
}

EgSampleProcessor *eg_sample_processor_new(const EgPerfEvents *events, EgMachine *machine,
                                           EgStackWalker *walker, EgOffCpuTracker *off_cpu_tracker) {
  EgSampleProcessor *self = g_new0(EgSampleProcessor, 1);
  self->builder = events->builder;
  self->events = events;
  self->machine = machine;
  self->walker = walker;
  self->off_cpu_tracker = off_cpu_tracker;
  self->deferred_samples =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  eg_id_map_init(&self->counter_ids);
  self->counter_values = g_array_new(false, true, sizeof(guint64));
  return self;
}

void eg_sample_processor_free(EgSampleProcessor *self) {
  clear_pending_sample(&self->pending);
  g_hash_table_unref(self->deferred_samples);
  eg_id_map_clear(&self->counter_ids);
  g_array_unref(self->counter_values);
  g_free(self);
}

static void add_weight(PendingSample *pending, const EgPerfEvent *event, guint64 weight) {
  EG_RESERVE(pending->weights, pending->weights_capacity, (gsize)pending->n_weights + 1);
  pending->weights[pending->n_weights++] = (Weight){event->index, weight};
}

/* With PERF_SAMPLE_READ, the weight of each group member is its counter's increase since the previous sample.
 * Returns false if a counter belongs to no known event. */
static bool add_counter_weights(EgSampleProcessor *self, EgPerfSample *sample) {
  guint64 id;
  guint64 value;
  while (eg_perf_sample_read_next_counter(sample, &id, &value)) {
    const EgPerfEvent *event = eg_perf_events_find_by_id(self->events, id);
    if (!event)
      return false;
    guint32 owner =
        sample->event->is_inherited ? (guint32)sample->tid : 0; /* Inherited counters count per thread. */
    guint32 counter = eg_id_map_intern(&self->counter_ids, owner, id, self->counter_values->len);
    g_array_set_size(self->counter_values, MAX(self->counter_values->len, counter + 1));
    guint64 *previous = &g_array_index(self->counter_values, guint64, counter);
    if (value != *previous)
      add_weight(&self->pending, event, value > *previous ? value - *previous : value);
    *previous = value;
  }
  return true;
}

static void commit_sample(EgSampleProcessor *self, PendingSample *pending) {
  EgCallchain *callchain = &pending->callchain;
  eg_callchain_push(callchain, pending->label);
  for (guint32 low = 0, high = callchain->depth - 1; low < high; low++, high--) {
    guint32 location = callchain->locations[low];
    callchain->locations[low] = callchain->locations[high];
    callchain->locations[high] = location;
  }
  pending->sample.stack = eg_builder_intern_stack(self->builder, callchain->locations, callchain->depth);
  if (pending->wait != EG_INVALID_INDEX)
    eg_off_cpu_tracker_set_stack(self->off_cpu_tracker, pending->wait, pending->sample.stack);
  for (guint32 i = 0; i < pending->n_weights; i++) {
    pending->sample.event = pending->weights[i].event;
    pending->sample.weight = pending->weights[i].weight;
    eg_builder_add_sample(self->builder, &pending->sample);
  }
}

static void defer_sample(EgSampleProcessor *self, guint64 cookie) {
  GPtrArray *pending_samples = g_hash_table_lookup(self->deferred_samples, &cookie);
  if (!pending_samples) {
    pending_samples = g_ptr_array_new_with_free_func(free_pending_sample);
    g_hash_table_insert(self->deferred_samples, g_memdup2(&cookie, sizeof cookie), pending_samples);
  }
  g_ptr_array_add(pending_samples, g_memdup2(&self->pending, sizeof self->pending));
  self->pending = (PendingSample){0};
}

bool eg_sample_processor_add(EgSampleProcessor *self, const EgPerfRecord *record, const EgPerfEvent *event) {
  EgPerfSample sample;
  if (!event || !eg_perf_sample_parse(&sample, record, event))
    return false;
  PendingSample *pending = &self->pending;
  pending->callchain.depth = pending->n_weights = 0;
  if (sample.n_counters == 0 || !(event->read_format & PERF_FORMAT_ID))
    add_weight(pending, event, sample.period);
  else if (!add_counter_weights(self, &sample))
    return false;
  eg_builder_add_recorded_count(self->builder, 1);
  const EgRecordedThread *thread = eg_machine_get_sampled_thread(self->machine, sample.pid, sample.tid);
  pending->sample = (EgSample){.time = sample.time, .thread = thread->id};
  pending->label = thread->name_label;
  pending->process = thread->process;
  pending->wait = eg_off_cpu_tracker_add_sample(self->off_cpu_tracker, &sample);
  if (!eg_perf_event_has_callers(event))
    self->n_without_call_graph[event->index] += pending->n_weights;

  guint64 cookie;
  if (eg_stack_walker_walk(self->walker, &sample, thread->process, &pending->callchain, &cookie))
    defer_sample(self, cookie);
  else
    commit_sample(self, pending);
  return true;
}

static void complete_deferred_samples(EgSampleProcessor *self, GPtrArray *pending_samples,
                                      const EgCursor *chain, bool has_clock) {
  for (guint i = 0; i < pending_samples->len; i++) {
    PendingSample *pending = pending_samples->pdata[i];
    eg_stack_walker_add_deferred(self->walker, chain, pending->process,
                                 has_clock ? pending->sample.time : G_MAXUINT64, &pending->callchain);
    commit_sample(self, pending);
  }
}

bool eg_sample_processor_add_deferred_chain(EgSampleProcessor *self, const EgPerfRecord *record,
                                            const EgPerfEvent *event) {
  EgCursor body = record->body;
  guint64 cookie = eg_cursor_read_u64(&body);
  guint64 length = eg_cursor_read_u64(&body);
  EgCursor chain = eg_cursor_read_slice(&body, MIN(length, G_MAXUINT32) * 8);
  GPtrArray *pending_samples = body.overrun ? NULL : g_hash_table_lookup(self->deferred_samples, &cookie);
  if (pending_samples) {
    complete_deferred_samples(self, pending_samples, &chain, event && event->has_clock);
    g_hash_table_remove(self->deferred_samples, &cookie);
  }
  return !body.overrun;
}

void eg_sample_processor_finish(EgSampleProcessor *self) {
  GHashTableIter iterator;
  gpointer pending_samples;
  for (g_hash_table_iter_init(&iterator, self->deferred_samples);
       g_hash_table_iter_next(&iterator, NULL, &pending_samples);)
    complete_deferred_samples(self, pending_samples, NULL, false);
  for (guint i = 0; i < self->events->events->len; i++) {
    const EgPerfEvent *event = self->events->events->pdata[i];
    if (self->n_without_call_graph[i] > 0)
      eg_builder_add_diagnostic(self->builder,
                                &(EgDiagnostic){EG_DIAGNOSTIC_NO_CALL_GRAPH, .subject = event->name,
                                                .count = self->n_without_call_graph[i]});
  }
}
