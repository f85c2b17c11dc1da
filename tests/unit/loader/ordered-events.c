/* The rule of PERF_RECORD_FINISHED_ROUND: no record after the end of round N + 1 is older than the newest
 * record of round N. So the end of round N + 1 releases the records up to the maximum timestamp of round N.
 */

#include "support.h"

#include "loader/perf/ordered-events.h"

constexpr guint MAX_RECORDS = 4096;
constexpr guint16 RECORD_SIZE = 32U << 10;
constexpr guint RECORDS_PER_BATCH = 64; /* 2 MiB, the minimum that the end of a round delivers */
constexpr gsize LARGE_WINDOW_SIZE = 16U << 20;

typedef struct {
  guint64 time;
  guint32 type;
  bool is_padding; /* only fills a batch, and is not logged */
  bool is_window_freed;
  guint64 *body;
} Record;

typedef struct {
  EgBuilder *builder;
  EgPerfEvents events;
  EgOrderedEvents *queue;
  gsize window_size;
  Record records[MAX_RECORDS]; /* in file order */
  guint record_count;
  GArray *delivered; /* indices in `records` */
} Fixture;

static void on_record(const EgPerfRecord *record, const EgPerfEvent *, gpointer data) {
  Fixture *self = data;
  guint index = (guint)eg_load_u64(record->body.at, false);
  g_assert_false(self->records[index].is_window_freed);
  g_assert_true(record->body.at == (const guint8 *)self->records[index].body);
  g_assert_cmpuint(record->type, ==, self->records[index].type);
  g_assert_cmpuint(eg_cursor_get_remaining(&record->body), ==, RECORD_SIZE - EG_RECORD_HEADER_SIZE);
  if (!self->records[index].is_padding)
    g_array_append_val(self->delivered, index);
}

static Fixture *create_fixture(guint64 extra_sample_fields) {
  Fixture *self = g_new0(Fixture, 1);
  self->builder = eg_builder_new("test");
  self->window_size = RECORD_SIZE;
  self->delivered = g_array_new(false, false, sizeof(guint));
  eg_perf_events_init(&self->events, self->builder);
  struct perf_event_attr attr = {.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | extra_sample_fields,
                                 .sample_id_all = 1};
  g_assert_true(eg_perf_events_add(&self->events, eg_make_cursor(&attr, sizeof attr, false),
                                   eg_make_cursor("", 0, false), NULL));
  self->queue = eg_ordered_events_new(&self->events, on_record, self);
  return self;
}

static void free_fixture(Fixture *self) {
  eg_ordered_events_free(self->queue);
  for (guint i = 0; i < self->record_count; i++)
    g_assert_true(self->records[i].is_window_freed);
  eg_perf_events_clear(&self->events);
  eg_builder_free(self->builder);
  g_array_unref(self->delivered);
  g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, free_fixture)

static void free_window(gpointer data) {
  Record *record = data;
  record->is_window_freed = true;
  g_free(record->body);
}

/* Each record has its own window. A sample's time is its second word, and another record's is its last. */
static void add_record(Fixture *self, Record description) {
  constexpr gsize body_size = RECORD_SIZE - EG_RECORD_HEADER_SIZE;
  g_assert_cmpuint(self->record_count, <, MAX_RECORDS);
  Record *record = &self->records[self->record_count];
  *record = description;
  record->body = g_malloc(self->window_size);
  record->body[0] = self->record_count++;
  record->body[record->type == PERF_RECORD_SAMPLE ? 1 : body_size / 8 - 1] = record->time;
  g_autoptr(GBytes) window = g_bytes_new_with_free_func(record->body, self->window_size, free_window, record);
  eg_ordered_events_add(
      self->queue,
      &(EgPerfRecord){record->type, 0, RECORD_SIZE, eg_make_cursor(record->body, body_size, false)}, window);
}

/* In `records`, "s5 m3" is a sample at time 5 and a mapping at time 3. */
static void add_records(Fixture *self, const char *records) {
  g_auto(GStrv) words = g_strsplit(records, " ", -1);
  for (char **word = words; *word; word++)
    add_record(self, (Record){g_ascii_strtoull(*word + 1, NULL, 10),
                              **word == 's' ? PERF_RECORD_SAMPLE : PERF_RECORD_MMAP2});
}

/* Pads the round with copies of its last timestamp, since a smaller batch stays in the queue. */
static void add_round(Fixture *self, const char *records) {
  add_records(self, records);
  guint64 time = eg_ordered_events_get_last_time(self->queue);
  for (guint i = 0; i < RECORDS_PER_BATCH; i++)
    add_record(self, (Record){time, PERF_RECORD_SAMPLE, .is_padding = true});
  eg_ordered_events_finish_round(self->queue);
}

/* Checks the records that were delivered since the previous call. */
static void assert_delivered(Fixture *self, const char *expected) {
  eg_ordered_events_wait_for_batch(self->queue);
  g_autoptr(GString) actual = g_string_new(NULL);
  for (guint i = 0; i < self->delivered->len; i++) {
    const Record *record = &self->records[g_array_index(self->delivered, guint, i)];
    g_string_append_printf(actual, "%s%c%lu", i ? " " : "", record->type == PERF_RECORD_SAMPLE ? 's' : 'm',
                           (gulong)record->time);
  }
  g_assert_cmpstr(actual->str, ==, expected);
  g_array_set_size(self->delivered, 0);
}

/* Each round lists CPU 0's records, then CPU 1's. */
static void test_round_releases_previous_maximum(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  add_round(self, "m1 m2 m2 m3 m4");
  assert_delivered(self, "");
  add_round(self, "m3 m4 m5 m5 m6 m7");
  assert_delivered(self, "m1 m2 m2 m3 m3 m4 m4");
  add_round(self, "m6 m7 m8 m8 m9 m10");
  assert_delivered(self, "m5 m5 m6 m6 m7 m7");
  eg_ordered_events_flush(self->queue);
  assert_delivered(self, "m8 m8 m9 m10");
}

static void test_mapping_from_next_round_precedes_sample(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  add_round(self, "s10 s30");
  add_round(self, "s40 m20 m35");
  assert_delivered(self, "s10 m20 s30");
  add_round(self, "s60 s32");
  assert_delivered(self, "s32 m35 s40");
}

static void test_equal_timestamps_keep_file_order(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  add_records(self, "m7 s7 s5 m5");
  eg_ordered_events_flush(self->queue);
  assert_delivered(self, "s5 m5 m7 s7");
}

/* The weight of such a sample is the difference from the previous counter value. */
static void test_samples_with_counters_are_sorted(void) {
  g_autoptr(Fixture) self = create_fixture(PERF_SAMPLE_READ);
  add_records(self, "s3 s1 s2");
  eg_ordered_events_flush(self->queue);
  assert_delivered(self, "s1 s2 s3");
}

static void test_records_without_time_bypass_queue(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  add_records(self, "s5 m0 s0");
  add_record(self, (Record){G_MAXUINT64, PERF_RECORD_MMAP2});
  assert_delivered(self, "m0 s0 m18446744073709551615");
  g_assert_true(self->records[1].is_window_freed);
  g_assert_cmpuint(eg_ordered_events_get_last_time(self->queue), ==, 5);
  add_round(self, "s6");
  add_round(self, "s9");
  add_records(self, "m0"); /* waits for the running batch */
  assert_delivered(self, "s5 s6 m0");
}

static void test_flush_empties_queue(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  eg_ordered_events_flush(self->queue);
  add_records(self, "s2 m1");
  eg_ordered_events_flush(self->queue);
  g_assert_cmpuint(self->delivered->len, ==, 2); /* without waiting for the batch */
  assert_delivered(self, "m1 s2");
  add_records(self, "s4 m3");
  eg_ordered_events_flush(self->queue);
  assert_delivered(self, "m3 s4");
}

static void test_files_are_merged_by_time(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  eg_ordered_events_set_file_count(self->queue, 3);
  add_records(self, "s3 s6 m9");
  add_records(self, "m2 s5 s10");
  add_records(self, "s1 m4 m7");
  assert_delivered(self, "");
  eg_ordered_events_flush(self->queue);
  assert_delivered(self, "s1 m2 s3 m4 s5 s6 m7 m9 s10");
}

/* The 24th window of 16 MiB exceeds the limit of 384 MiB, and the median of the times 1 to 24 is 13. With 32
 * files, the limit is 512 MiB. */
static void test_memory_limit_releases_older_half(void) {
  for (guint file_count = 1; file_count <= 32; file_count += 31) {
    g_autoptr(Fixture) self = create_fixture(0);
    self->window_size = LARGE_WINDOW_SIZE;
    eg_ordered_events_set_file_count(self->queue, file_count);
    for (guint64 time = 24; time > 0; time--)
      add_record(self, (Record){time, PERF_RECORD_MMAP2});
    assert_delivered(self, file_count == 1 ? "m1 m2 m3 m4 m5 m6 m7 m8 m9 m10 m11 m12 m13" : "");
  }
}

/* on_record() checks that no window is freed early, and free_fixture() that none leaks. */
static void test_window_is_freed_by_next_batch(void) {
  g_autoptr(Fixture) self = create_fixture(0);
  add_round(self, "s1");
  const Record *second = &self->records[self->record_count];
  add_round(self, "s2");
  assert_delivered(self, "s1");
  add_round(self, "s3");
  assert_delivered(self, "s2");
  g_assert_true(self->records[0].is_window_freed);
  eg_ordered_events_flush(self->queue);
  g_assert_true(second->is_window_freed);
}

/* Simulates perf record, which drains each CPU's buffer in turn while the other CPUs keep writing. */
static void add_random_rounds(Fixture *self, GRand *rng) {
  guint64 drain_times[8] = {0};
  guint64 now = 1;
  int cpu_count = g_rand_int_range(rng, 1, G_N_ELEMENTS(drain_times) + 1);
  double mapping_probability = g_rand_boolean(rng) ? 0.3 : 0.01;
  for (guint round = 0; round < 12; round++) {
    for (int cpu = 0; cpu < cpu_count; cpu++) {
      now += (guint64)g_rand_int_range(rng, 0, 12);
      for (; drain_times[cpu] < now; drain_times[cpu]++)
        if (g_rand_int_range(rng, 0, 3) == 0)
          add_record(self, (Record){drain_times[cpu] + 1, g_rand_double(rng) < mapping_probability
                                                              ? PERF_RECORD_MMAP2
                                                              : PERF_RECORD_SAMPLE});
    }
    eg_ordered_events_finish_round(self->queue);
  }
}

static guint *sort_stably_by_time(const Fixture *self) {
  guint *order = g_new(guint, self->record_count);
  for (guint i = 0; i < self->record_count; i++) {
    guint index = i;
    for (; index > 0 && self->records[order[index - 1]].time > self->records[i].time; index--)
      order[index] = order[index - 1];
    order[index] = i;
  }
  return order;
}

/* Returns, for each record, 1 + the number of mappings before it in `order`; 0 if `order` lacks it. */
static guint *count_preceding_mappings(const Fixture *self, const guint *order) {
  guint *counts = g_new0(guint, self->record_count);
  for (guint i = 0, count = 1; i < self->record_count; i++) {
    counts[order[i]] = count;
    count += self->records[order[i]].type != PERF_RECORD_SAMPLE;
  }
  return counts;
}

static void test_order_matches_stable_sort(void) {
  for (guint32 seed = 0; seed < 100; seed++) {
    g_test_message("seed %u", seed);
    bool has_counters = seed % 2;
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    g_autoptr(Fixture) self = create_fixture(has_counters ? PERF_SAMPLE_READ : 0);
    add_random_rounds(self, rng);
    eg_ordered_events_flush(self->queue);
    g_assert_cmpuint(self->delivered->len, ==, self->record_count);

    gsize size = self->record_count * sizeof(guint);
    g_autofree guint *expected_order = sort_stably_by_time(self);
    g_autofree guint *expected = count_preceding_mappings(self, expected_order);
    g_autofree guint *actual = count_preceding_mappings(self, (const guint *)self->delivered->data);
    g_assert_cmpmem(actual, size, expected, size);
    if (has_counters) /* Other samples may be in any order between two mappings. */
      g_assert_cmpmem(self->delivered->data, size, expected_order, size);
  }
}

void add_tests(void) {
  g_test_add_func("/ordered-events/round-releases-previous-maximum", test_round_releases_previous_maximum);
  g_test_add_func("/ordered-events/mapping-from-next-round-precedes-sample",
                  test_mapping_from_next_round_precedes_sample);
  g_test_add_func("/ordered-events/equal-timestamps-keep-file-order", test_equal_timestamps_keep_file_order);
  g_test_add_func("/ordered-events/samples-with-counters-are-sorted", test_samples_with_counters_are_sorted);
  g_test_add_func("/ordered-events/records-without-time-bypass-queue",
                  test_records_without_time_bypass_queue);
  g_test_add_func("/ordered-events/flush-empties-queue", test_flush_empties_queue);
  g_test_add_func("/ordered-events/files-are-merged-by-time", test_files_are_merged_by_time);
  g_test_add_func("/ordered-events/memory-limit-releases-older-half", test_memory_limit_releases_older_half);
  g_test_add_func("/ordered-events/window-is-freed-by-next-batch", test_window_is_freed_by_next_batch);
  g_test_add_func("/ordered-events/order-matches-stable-sort", test_order_matches_stable_sort);
}
