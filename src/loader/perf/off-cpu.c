#include "loader/perf/off-cpu.h"

typedef struct {
  guint64 start; /* 0 until the thread has switched out */
  guint64 end;   /* 0 until it has switched in */
  guint32 stack; /* or EG_INVALID_INDEX */
  guint32 thread;
  guint32 label;
} Wait;

typedef struct {
  guint32 wait; /* the pending or current wait, or EG_INVALID_INDEX */
  bool has_exited;
} Task;

struct EgOffCpuTracker {
  const EgPerfEvents *events;
  EgMachine *machine;
  GArray *waits;
  GArray *tasks;
  EgIdMap task_ids;
  guint64 last_time;
};

EgOffCpuTracker *eg_off_cpu_tracker_new(const EgPerfEvents *events, EgMachine *machine) {
  EgOffCpuTracker *self = g_new(EgOffCpuTracker, 1);
  *self = (EgOffCpuTracker){events, machine, g_array_new(false, false, sizeof(Wait)),
                            g_array_new(false, false, sizeof(Task))};
  eg_id_map_init(&self->task_ids);
  return self;
}

void eg_off_cpu_tracker_free(EgOffCpuTracker *self) {
  g_array_unref(self->waits);
  g_array_unref(self->tasks);
  eg_id_map_clear(&self->task_ids);
  g_free(self);
}

/* The event that is sampled at each switch; of several, the first that has callers. */
static const EgPerfEvent *find_switch_event(const EgOffCpuTracker *self) {
  const EgPerfEvent *found = NULL;
  for (guint i = self->events->events->len; i-- > 0;) {
    const EgPerfEvent *event = self->events->events->pdata[i];
    if (event->samples_switches && (!found || eg_perf_event_has_callers(event)))
      found = event;
  }
  return found;
}

/* Hardware traces contain switch records too, but request no off-CPU time. */
bool eg_off_cpu_tracker_handles_record_type(const EgOffCpuTracker *self, guint32 type) {
  return (type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE || type == PERF_RECORD_FORK ||
          type == PERF_RECORD_EXIT) &&
         find_switch_event(self);
}

static Task *find_task(EgOffCpuTracker *self, gint32 tid) {
  guint32 id = eg_id_map_intern(&self->task_ids, 0, (guint32)tid, self->tasks->len);
  if (id == self->tasks->len)
    g_array_append_vals(self->tasks, &(Task){.wait = EG_INVALID_INDEX}, 1);
  return &g_array_index(self->tasks, Task, id);
}

static Wait *get_wait(const EgOffCpuTracker *self, guint32 wait) {
  return &g_array_index(self->waits, Wait, wait);
}

static void begin_wait(EgOffCpuTracker *self, Task *task) {
  task->wait = self->waits->len;
  g_array_append_vals(self->waits, &(Wait){.stack = EG_INVALID_INDEX}, 1);
}

static void update_last_time(EgOffCpuTracker *self, guint64 time) {
  if (time > self->last_time && eg_is_valid_timestamp(time))
    self->last_time = time;
}

static void handle_switch_out(EgOffCpuTracker *self, gint32 pid, gint32 tid, guint64 time) {
  Task *task = find_task(self, tid);
  if (task->has_exited)
    return;
  /* If a wait is still open, its switch-in was lost and its duration is unknown. */
  if (task->wait == EG_INVALID_INDEX || get_wait(self, task->wait)->start)
    begin_wait(self, task);
  const EgRecordedThread *thread = eg_machine_get_sampled_thread(self->machine, pid, tid);
  Wait *wait = get_wait(self, task->wait);
  *wait = (Wait){.start = time, .stack = wait->stack, .thread = thread->id, .label = thread->name_label};
}

static void end_wait(EgOffCpuTracker *self, Task *task, guint64 time) {
  if (task->wait != EG_INVALID_INDEX)
    get_wait(self, task->wait)->end = time;
  task->wait = EG_INVALID_INDEX;
}

bool eg_off_cpu_tracker_process_record(EgOffCpuTracker *self, const EgPerfRecord *record,
                                       const EgPerfEvent *event) {
  guint64 time = eg_perf_record_get_time(record, event);
  update_last_time(self, time);
  if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT) {
    EgCursor body = record->body;
    eg_cursor_read_u64(&body); /* the process and its parent */
    gint32 tid = (gint32)eg_cursor_read_u32(&body);
    if (!body.overrun)
      *find_task(self, tid) = (Task){EG_INVALID_INDEX, record->type == PERF_RECORD_EXIT};
    return !body.overrun;
  }
  gint32 pid;
  gint32 tid;
  if (!time || !eg_perf_record_get_thread(record, event, &pid, &tid))
    return false;
  if (tid <= 0) /* an idle CPU, or a thread that is gone */
    return true;
  if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
    handle_switch_out(self, pid, tid, time);
  else
    end_wait(self, find_task(self, tid), time);
  return true;
}

guint32 eg_off_cpu_tracker_add_sample(EgOffCpuTracker *self, const EgPerfSample *sample) {
  update_last_time(self, sample->time);
  if (!sample->event->samples_switches || sample->tid <= 0 || sample->event != find_switch_event(self))
    return EG_INVALID_INDEX;
  Task *task = find_task(self, sample->tid);
  begin_wait(self, task);
  return task->wait;
}

void eg_off_cpu_tracker_set_stack(EgOffCpuTracker *self, guint32 wait, guint32 stack) {
  get_wait(self, wait)->stack = stack;
}

void eg_off_cpu_tracker_finish(EgOffCpuTracker *self) {
  /* A thread that is still blocked waits until the end of the recording. */
  for (guint i = 0; i < self->tasks->len; i++)
    end_wait(self, &g_array_index(self->tasks, Task, i), self->last_time);

  EgBuilder *builder = self->events->builder;
  guint32 event = EG_INVALID_INDEX;
  for (guint i = 0; i < self->waits->len; i++) {
    Wait *wait = get_wait(self, i);
    if (!wait->start || wait->end <= wait->start)
      continue;
    if (event == EG_INVALID_INDEX)
      event = eg_builder_add_event(builder, "off-cpu", EG_UNIT_NANOSECONDS);
    if (wait->stack == EG_INVALID_INDEX)
      wait->stack = eg_builder_intern_stack(
          builder, (guint32[]){wait->label, eg_builder_get_no_stack_location(builder)}, 2);
    eg_builder_add_sample(builder,
                          &(EgSample){wait->end, wait->end - wait->start, wait->stack, wait->thread, event});
  }
}
