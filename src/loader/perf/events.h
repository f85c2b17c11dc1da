#pragma once

#include "base/id-map.h"
#include "loader/perf/record.h"
#include "model/profile/builder.h"

/* The events of a recording: the sample layout of each, and the mapping from records to events. */

/* The fields of a perf_event_attr that the reader uses. */
typedef struct {
  guint32 index; /* also in the builder */
  char *name;    /* NULL until the recording gives one */
  guint32 type;
  guint64 config;
  guint64 period; /* 0 when sampling at a frequency */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_registers;
  guint32 max_stack;
  bool is_inherited;
  bool has_sample_id;    /* sample_id_all */
  bool has_clock;        /* its times can be compared with a jitdump's */
  bool samples_switches; /* it is sampled when a thread is switched out */
  bool embeds_sample;    /* newer perf's offcpu-time: the thread, period and chain are in the raw data */
} EgPerfEvent;

typedef struct {
  EgBuilder *builder;
  GPtrArray *events;
  EgIdMap by_id;
} EgPerfEvents;

/* Initializes an empty `self` that borrows `builder`. Release it with eg_perf_events_clear(). */
void eg_perf_events_init(EgPerfEvents *self, EgBuilder *builder);
void eg_perf_events_clear(EgPerfEvents *self);

/* Adds an event to `self` and its builder. `attr` is a perf_event_attr of any size, and `ids` the sample ids
 * of its records. Returns false and sets `error` if `attr` is truncated or EG_MAX_EVENTS is exceeded. */
[[nodiscard]] bool eg_perf_events_add(EgPerfEvents *self, EgCursor attr, EgCursor ids, GError **error);

/* Each returns the event of a sample `id` or of `record`, owned by `self`, or NULL if it is unknown. */
EgPerfEvent *eg_perf_events_find_by_id(const EgPerfEvents *self, guint64 id);
EgPerfEvent *eg_perf_events_find_for_record(const EgPerfEvents *self, const EgPerfRecord *record);

/* Returns the timestamp of the kernel record `record`, or 0 if it has none or `event` is NULL. */
guint64 eg_perf_record_get_time(const EgPerfRecord *record, const EgPerfEvent *event);

/* Sets `pid` and `tid` from the sample_id trailer of `record`, which is not a sample. Returns false if it has
 * none or `event` is NULL. */
bool eg_perf_record_get_thread(const EgPerfRecord *record, const EgPerfEvent *event, gint32 *pid,
                               gint32 *tid);

/* Returns whether the samples of `event` contain a call chain, a user stack or an LBR call stack. */
bool eg_perf_event_has_callers(const EgPerfEvent *event);

/* Sets the name of `event`, unless `event` is NULL or `name` is empty. Takes ownership of `name`. */
void eg_perf_event_set_name(EgPerfEvent *event, char *name);

/* Sets the names and units of the builder's events, and adds the merged events of a hybrid CPU. */
void eg_perf_events_finish(EgPerfEvents *self);
