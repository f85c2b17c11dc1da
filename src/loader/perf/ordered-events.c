#include "loader/perf/ordered-events.h"

#include "base/tasks.h"

/* Old recordings and directories have no rounds. Above this size, the older half of the queue is delivered.
 */
constexpr guint MAX_RETAINED_BYTES = 384U << 20;

/* Each file of a directory retains one or two windows, however few of its records are queued. */
constexpr guint RETAINED_BYTES_PER_FILE = 16U << 20;

/* A smaller batch costs more in thread wake-ups than it saves. */
constexpr guint MIN_BATCH_BYTES = 2U << 20;

/* Each unwind step depends on the previous one, so without prefetching each is a serial cache miss. */
constexpr int PREFETCHED_BYTES = 1536;
constexpr int PREFETCH_DISTANCE = 2;

typedef struct {
  guint64 time;
  const guint8 *body;
  guint16 type;
  guint16 misc;
  guint16 size;
  guint16 event;
} Entry;

typedef struct {
  GBytes *window;
  guint64 max_time;
} RetainedWindow;

/* Records that another thread delivers while reading continues. */
typedef struct {
  const EgPerfEvents *events;
  EgRecordFunc callback;
  gpointer data;
  bool swapped;
  Entry *entries;
  gsize count;
  gsize capacity;
} Batch;

struct EgOrderedEvents {
  Batch batch;
  EgTask *delivery_task;
  GPtrArray *batch_windows; /* referenced only by the running batch */
  bool swapped;
  gsize bytes_since_batch;

  Entry *entries;
  gsize count;
  gsize capacity;
  guint64 max_ordered_time; /* of the records that must be ordered relative to samples */
  GArray *retained;
  gsize retained_bytes;
  guint64 max_retained_bytes;

  guint64 last_time;
  guint64 max_time;
  guint64 previous_round_max_time;
};

static void clear_retained_window(gpointer retained) {
  g_bytes_unref(((RetainedWindow *)retained)->window);
}

EgOrderedEvents *eg_ordered_events_new(const EgPerfEvents *events, EgRecordFunc callback, gpointer data) {
  EgOrderedEvents *self = g_new(EgOrderedEvents, 1);
  *self = (EgOrderedEvents){.batch = {events, callback, data},
                            .batch_windows = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                            .max_retained_bytes = MAX_RETAINED_BYTES,
                            .retained = g_array_new(false, false, sizeof(RetainedWindow))};
  g_array_set_clear_func(self->retained, clear_retained_window);
  return self;
}

void eg_ordered_events_wait_for_batch(EgOrderedEvents *self) {
  g_clear_pointer(&self->delivery_task, eg_task_join);
}

void eg_ordered_events_free(EgOrderedEvents *self) {
  eg_ordered_events_wait_for_batch(self);
  g_ptr_array_unref(self->batch_windows);
  g_free(self->batch.entries);
  g_array_unref(self->retained);
  g_free(self->entries);
  g_free(self);
}

void eg_ordered_events_set_file_count(EgOrderedEvents *self, guint count) {
  self->max_retained_bytes = MAX(MAX_RETAINED_BYTES, (guint64)count * RETAINED_BYTES_PER_FILE);
}

static void sort_entries(Entry *entries, gsize count) {
  g_qsort_with_data(entries, (int)count, sizeof(Entry), eg_compare_leading_u64_with_data, NULL);
}

static void release_windows(EgOrderedEvents *self, guint64 limit) {
  for (guint i = self->retained->len; i-- > 0;) {
    const RetainedWindow *retained = &g_array_index(self->retained, RetainedWindow, i);
    if (retained->max_time <= limit) {
      self->retained_bytes -= g_bytes_get_size(retained->window);
      g_ptr_array_add(self->batch_windows, g_bytes_ref(retained->window));
      g_array_remove_index_fast(self->retained, i);
    }
  }
}

static void prefetch_entry(const Entry *entry) {
  for (gsize at = 0; at < MIN(entry->size, PREFETCHED_BYTES); at += 64)
    __builtin_prefetch(entry->body + at);
  __builtin_prefetch(entry->body + entry->size - 3 * sizeof(guint64)); /* how much of the stack is valid */
}

static void deliver_batch(gpointer data) {
  const Batch batch = *(Batch *)data;
  for (gsize i = 0; i < batch.count; i++) {
    const Entry *entry = &batch.entries[i];
    if (i + PREFETCH_DISTANCE < batch.count)
      prefetch_entry(entry + PREFETCH_DISTANCE);
    EgPerfRecord record = {entry->type, entry->misc, entry->size,
                           eg_make_cursor(entry->body, entry->size - EG_RECORD_HEADER_SIZE, batch.swapped)};
    batch.callback(&record, batch.events->events->pdata[entry->event], batch.data);
  }
}

static void move_to_batch(EgOrderedEvents *self, guint64 limit) {
  Batch *batch = &self->batch;
  gsize n_kept = 0;
  for (gsize i = 0; i < self->count; i++)
    *(self->entries[i].time > limit ? &self->entries[n_kept++] : &batch->entries[batch->count++]) =
        self->entries[i];
  self->count = n_kept;
}

static void deliver_until(EgOrderedEvents *self, guint64 limit) {
  eg_ordered_events_wait_for_batch(self);
  /* Unmapping is slow, so it is deferred until the next batch has started. */
  G_GNUC_UNUSED g_autoptr(GPtrArray) unused_windows = self->batch_windows;
  self->batch_windows = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

  Batch *batch = &self->batch;
  EG_RESERVE(batch->entries, batch->capacity, self->count);
  batch->swapped = self->swapped;
  batch->count = self->bytes_since_batch = 0;
  if (self->max_ordered_time) {
    move_to_batch(self, MIN(limit, self->max_ordered_time));
    sort_entries(batch->entries, batch->count);
    self->max_ordered_time = self->max_ordered_time > limit ? self->max_ordered_time : 0;
  }
  move_to_batch(self, limit);
  release_windows(self, limit);
  self->delivery_task = eg_task_start(deliver_batch, batch);
}

static void retain_window(EgOrderedEvents *self, GBytes *window, guint64 time) {
  for (guint i = self->retained->len; i-- > 0;) {
    RetainedWindow *retained = &g_array_index(self->retained, RetainedWindow, i);
    if (retained->window == window) {
      retained->max_time = MAX(retained->max_time, time);
      return;
    }
  }
  g_array_append_vals(self->retained, &(RetainedWindow){g_bytes_ref(window), time}, 1);
  self->retained_bytes += g_bytes_get_size(window);
}

void eg_ordered_events_add(EgOrderedEvents *self, const EgPerfRecord *record, GBytes *window) {
  const EgPerfEvent *event = eg_perf_events_find_for_record(self->batch.events, record);
  guint64 time = eg_perf_record_get_time(record, event);
  if (time == 0) {
    eg_ordered_events_wait_for_batch(self);
    self->batch.callback(record, event, self->batch.data);
    return;
  }
  EG_RESERVE(self->entries, self->capacity, self->count + 1);
  Entry *entry = &self->entries[self->count++];
  *entry = (Entry){time,         record->body.at, (guint16)record->type,
                   record->misc, record->size,    (guint16)event->index};
  self->swapped = record->body.swapped;
  if (record->type != PERF_RECORD_SAMPLE || (event->sample_type & PERF_SAMPLE_READ))
    self->max_ordered_time = MAX(self->max_ordered_time, time);
  self->bytes_since_batch += record->size;
  self->last_time = time;
  self->max_time = MAX(self->max_time, time);
  retain_window(self, window, time);

  if (G_UNLIKELY(self->retained_bytes + self->count * sizeof(Entry) > self->max_retained_bytes)) {
    sort_entries(self->entries, self->count);
    deliver_until(self, self->entries[self->count / 2].time);
    if (self->retained_bytes > self->max_retained_bytes / 4 * 3)
      eg_ordered_events_flush(self);
  }
}

/* No record after the end of this round is older than the newest record of the previous round. */
void eg_ordered_events_finish_round(EgOrderedEvents *self) {
  if (self->bytes_since_batch >= MIN_BATCH_BYTES)
    deliver_until(self, self->previous_round_max_time);
  self->previous_round_max_time = self->max_time;
}

void eg_ordered_events_flush(EgOrderedEvents *self) {
  deliver_until(self, G_MAXUINT64);
  eg_ordered_events_wait_for_batch(self);
}

guint64 eg_ordered_events_get_last_time(const EgOrderedEvents *self) {
  return self->last_time;
}
