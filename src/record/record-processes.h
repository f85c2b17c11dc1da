#pragma once

#include <glib.h>

/* A process, as /proc describes it. */
typedef struct {
  guint64 start_time; /* in clock ticks since boot; distinguishes processes that reuse a pid */
  GPid pid;
  GPid group_id;
  char name[64];     /* printable */
  char command[256]; /* printable; empty for kernel threads and zombies */
} EgProcess;

/* Fills `process` for `pid`, leaving its `command` empty. Returns false if there is no such process. */
[[nodiscard]] bool eg_process_read(GPid pid, EgProcess *process);

/* Returns the other user-space processes that this user may record, as an array of EgProcess, newest first.
 * Can block while it reads their command lines. The caller frees the result with g_array_unref(). */
GArray *eg_list_processes(void);

/* Sends SIGKILL to every member of the process group `leader`, except `leader` itself. */
void eg_kill_process_group_members(GPid leader);
