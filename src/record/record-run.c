#include "record/record-run.h"

#include "base/error.h"
#include "base/text.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <sys/stat.h>

constexpr gsize MAX_OUTPUT_BYTES = 8192;
constexpr gsize READ_BUFFER_BYTES = 65536;
constexpr guint PROGRAM_TIMEOUT_MS = 2000;
constexpr guint PERF_TIMEOUT_MS = 30000;
constexpr off_t DATA_SIZE_OFFSET = 48; /* of data.size in the perf.data header, which perf writes last */
constexpr off_t MAX_PREAMBLE_BYTES = 1 << 16; /* a larger unfinished file contains samples */

struct _EgRecordRun {
  GObject parent_instance;
  char *path;
  gint64 start_time;
  GString *output;
  GPid pid; /* 0 once perf has exited */
  int output_fd;
  guint output_source;
  guint timeout_source;
  int wait_status;
  bool was_stopped;
  bool has_recording;
};

G_DEFINE_FINAL_TYPE(EgRecordRun, eg_record_run, G_TYPE_OBJECT)

static guint finished_signal;

/* Perf keeps the mode of a file that exists, and renames it to .old only if it is not empty. */
static char *create_output_file(const EgRecordRequest *request, GError **error) {
  g_autofree char *directory = eg_get_recordings_directory();
  bool should_try_next = g_mkdir_with_parents(directory, 0700) == 0;
  while (should_try_next) {
    g_autofree char *path = eg_record_request_choose_output(request);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) {
      close(fd);
      return g_steal_pointer(&path);
    }
    should_try_next = errno == EEXIST;
  }
  eg_set_error(error, EG_ERROR_UNREADABLE, _("Cannot create a file in “%s”: %s."), directory,
               g_strerror(errno));
  return NULL;
}

/* Returns false at end of file, or on an error. */
static bool read_output(EgRecordRun *self) {
  char bytes[READ_BUFFER_BYTES];
  gssize length = read(self->output_fd, bytes, sizeof bytes);
  if (length <= 0)
    return length < 0 && (errno == EAGAIN || errno == EINTR);
  g_string_append_len(self->output, bytes, length);
  if (self->output->len > MAX_OUTPUT_BYTES)
    g_string_erase(self->output, 0, (gssize)(self->output->len - MAX_OUTPUT_BYTES));
  return true;
}

static gboolean on_output(int, GIOCondition, gpointer data) {
  EgRecordRun *self = data;
  if (!read_output(self))
    self->output_source = 0;
  return self->output_source != 0;
}

static bool is_usable_recording(const char *path) {
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return false;
  guint64 data_size = 0;
  bool is_finished = pread(fd, &data_size, sizeof data_size, DATA_SIZE_OFFSET) > 0 && data_size > 0;
  bool is_large = lseek(fd, 0, SEEK_END) > MAX_PREAMBLE_BYTES;
  close(fd);
  return is_finished || is_large;
}

/* Does not wait for end of file: an orphaned descendant of the program may keep the pipe open. */
static void on_exited(GPid, int wait_status, gpointer data) {
  g_autoptr(EgRecordRun) self = data;
  self->pid = 0;
  self->wait_status = wait_status;
  read_output(self);
  g_clear_handle_id(&self->output_source, g_source_remove);
  g_clear_handle_id(&self->timeout_source, g_source_remove);
  close(self->output_fd);
  self->has_recording = is_usable_recording(self->path);
  if (!self->has_recording)
    unlink(self->path);
  g_signal_emit(self, finished_signal, 0);
}

/* In a new process group, one signal reaches perf and its descendants, and no other process. */
static void prepare_child(gpointer) {
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGINT);
}

static bool spawn_perf(EgRecordRun *self, const EgRecordRequest *request, GError **error) {
  int pipe_fds[2];
  if (!g_unix_open_pipe(pipe_fds, FD_CLOEXEC, error))
    return false;
  g_auto(GStrv) arguments = eg_record_request_build_argv(request, self->path);
  const char *directory = request->is_attaching ? NULL : request->directory;
  g_auto(GStrv) environment = directory ? g_environ_setenv(g_get_environ(), "PWD", directory, true) : NULL;
  bool has_started = g_spawn_async_with_fds(directory, arguments, environment,
                                            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                            NULL, &self->pid, -1, pipe_fds[1], pipe_fds[1], error);
  close(pipe_fds[1]);
  if (!has_started) {
    close(pipe_fds[0]);
    return false;
  }
  self->output_fd = pipe_fds[0];
  g_unix_set_fd_nonblocking(self->output_fd, true, NULL);
  return true;
}

EgRecordRun *eg_record_run_start(const EgRecordRequest *request, GError **error) {
  g_autoptr(EgRecordRun) self = g_object_new(EG_TYPE_RECORD_RUN, NULL);
  if (!(self->path = create_output_file(request, error)))
    return NULL;
  if (!spawn_perf(self, request, error)) {
    unlink(self->path);
    return NULL;
  }
  self->start_time = g_get_monotonic_time();
  /* An idle priority keeps a program with continuous output from starving redraws. */
  self->output_source =
      g_unix_fd_add_full(G_PRIORITY_DEFAULT_IDLE, self->output_fd, G_IO_IN | G_IO_HUP, on_output, self, NULL);
  g_child_watch_add(self->pid, on_exited, g_object_ref(self));
  return g_steal_pointer(&self);
}

void eg_record_run_stop(EgRecordRun *self) {
  if (self->pid && !self->was_stopped)
    kill(-self->pid, SIGINT);
  self->was_stopped = true;
}

void eg_record_run_kill_program(EgRecordRun *self) {
  if (self->pid)
    eg_kill_process_group_members(self->pid);
}

static void on_perf_timeout(gpointer data) {
  EgRecordRun *self = data;
  self->timeout_source = 0;
  kill(-self->pid, SIGKILL);
}

static void on_program_timeout(gpointer data) {
  EgRecordRun *self = data;
  eg_record_run_kill_program(self);
  self->timeout_source = g_timeout_add_once(PERF_TIMEOUT_MS, on_perf_timeout, self);
}

void eg_record_run_terminate(EgRecordRun *self) {
  eg_record_run_stop(self);
  if (self->pid && !self->timeout_source)
    self->timeout_source = g_timeout_add_once(PROGRAM_TIMEOUT_MS, on_program_timeout, self);
}

const char *eg_record_run_get_path(const EgRecordRun *self) {
  return self->path;
}

gint64 eg_record_run_get_start_time(const EgRecordRun *self) {
  return self->start_time;
}

bool eg_record_run_was_stopped(const EgRecordRun *self) {
  return self->was_stopped;
}

int eg_record_run_get_wait_status(const EgRecordRun *self) {
  return self->wait_status;
}

bool eg_record_run_has_recording(const EgRecordRun *self) {
  return self->has_recording;
}

char *eg_record_run_format_output(const EgRecordRun *self) {
  g_autofree char *valid = g_utf8_make_valid(self->output->str, (gssize)self->output->len);
  g_auto(GStrv) lines = g_strsplit(g_strdelimit(g_strchomp(valid), "\t\r", ' '), "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *raw = *line;
    *line = eg_text_make_printable(raw, strlen(raw));
  }
  return g_strjoinv("\n", lines);
}

static void finalize(GObject *object) {
  g_string_free(EG_RECORD_RUN(object)->output, true);
  g_free(EG_RECORD_RUN(object)->path);
  G_OBJECT_CLASS(eg_record_run_parent_class)->finalize(object);
}

static void eg_record_run_class_init(EgRecordRunClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  finished_signal =
      g_signal_new("finished", EG_TYPE_RECORD_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void eg_record_run_init(EgRecordRun *self) {
  self->output = g_string_new(NULL);
}
