#pragma once

#include "record/record-processes.h"

/* The parameters of one `perf record` run. Owns its strings, which are never NULL. */
typedef struct {
  char *command;            /* in shell syntax; only quoting and the program's leading `~/` are interpreted */
  char *directory;          /* the working directory of `command` */
  bool is_attaching;        /* records `process` instead of running `command` */
  EgProcess process;        /* its `pid` is 0 if none is selected */
  bool uses_frame_pointers; /* instead of DWARF unwinding */
  guint frequency;          /* in samples per second */
} EgRecordRequest;

/* Frees the members of `self`. */
void eg_record_request_clear(EgRecordRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgRecordRequest, eg_record_request_clear)

/* Returns true if the request's process still exists, or its command is executable. Otherwise sets `error` to
 * EG_ERROR_USAGE, with a translated message. */
[[nodiscard]] bool eg_record_request_validate(const EgRecordRequest *self, GError **error);

/* The kernel.perf_event_paranoid level that lets users record their own processes, but not the kernel. */
constexpr int EG_PARANOID_USER_SPACE_ONLY = 2;

/* Stores kernel.perf_event_paranoid in `level`. Returns false if the kernel has no such setting. */
[[nodiscard]] bool eg_read_paranoid_level(int *level);

/* Returns the directory for recordings, which may not exist yet. The caller frees the result with g_free().
 */
char *eg_get_recordings_directory(void);

/* Returns an unused path in eg_get_recordings_directory(), named after the program or process. Creates no
 * file. The caller frees the result with g_free(). */
char *eg_record_request_choose_output(const EgRecordRequest *self);

/* Returns the `perf record` arguments that write to `output_path`. They lack the command or pid if the
 * request has no valid one. The caller frees the result with g_strfreev(). */
GStrv eg_record_request_build_argv(const EgRecordRequest *self, const char *output_path);

/* Returns those arguments as one shell-quoted, printable string. The caller frees it with g_free(). */
char *eg_record_request_format_command_line(const EgRecordRequest *self, const char *output_path);
