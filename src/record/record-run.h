#pragma once

#include "record/record-request.h"

#include <glib-object.h>

/* One `perf record` child process, monitored from the global default main context. It holds a reference to
 * itself until perf exits. Signal: `finished()`, emitted once after that exit. */
#define EG_TYPE_RECORD_RUN (eg_record_run_get_type())
G_DECLARE_FINAL_TYPE(EgRecordRun, eg_record_run, EG, RECORD_RUN, GObject)

/* Creates a new file in eg_get_recordings_directory(), and starts perf for `request`, which is not retained.
 * Returns a new reference, or NULL with `error` set if either step fails. */
[[nodiscard]] EgRecordRun *eg_record_run_start(const EgRecordRequest *request, GError **error);

/* Sends SIGINT to perf, which completes its file, and to a program that perf launched. Later calls do
 * nothing. Neither this function nor the next two signal a process that perf attached to. */
void eg_record_run_stop(EgRecordRun *self);

/* Sends SIGKILL to the launched program and its process group, but not to perf, which waits for it. */
void eg_record_run_kill_program(EgRecordRun *self);

/* Calls eg_record_run_stop(), then kills the program after 2 seconds, and perf after another 30. */
void eg_record_run_terminate(EgRecordRun *self);

/* Returns the path of perf's output file, valid as long as `self`. */
const char *eg_record_run_get_path(const EgRecordRun *self);

/* Returns the g_get_monotonic_time() at which perf was started. */
gint64 eg_record_run_get_start_time(const EgRecordRun *self);

/* Returns true if eg_record_run_stop() has been called. */
bool eg_record_run_was_stopped(const EgRecordRun *self);

/* Returns the last 8 KiB that perf and the program wrote to standard output and standard error, as printable
 * lines. The caller frees the result with g_free(). */
char *eg_record_run_format_output(const EgRecordRun *self);

/* Returns perf's waitpid() status, which mirrors that of the launched program. Valid after `finished`. */
int eg_record_run_get_wait_status(const EgRecordRun *self);

/* Returns true if perf has exited and left a usable file. An unusable file is deleted before `finished`. */
bool eg_record_run_has_recording(const EgRecordRun *self);
