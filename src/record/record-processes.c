#include "record/record-processes.h"

#include "base/files.h"
#include "base/text.h"

#include <signal.h>
#include <unistd.h>

/* Field indices in /proc/PID/stat, where 0 is the field after the name. */
constexpr int STAT_GROUP_ID = 2;
constexpr int STAT_START_TIME = 19;

static char *read_proc_file(GPid pid, const char *entry, gsize *length) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, entry);
  return eg_read_regular_file(path, length);
}

static void copy_printable(char *destination, gsize size, const char *text, gsize length) {
  g_autofree char *printable = eg_text_make_printable(text, MIN(length, size));
  const char *end;
  g_strlcpy(destination, printable, size);
  g_utf8_validate(destination, -1, &end);
  destination[end - destination] = '\0';
}

bool eg_process_read(GPid pid, EgProcess *process) {
  g_autofree char *status = read_proc_file(pid, "stat", NULL);
  const char *name_start = status ? strchr(status, '(') : NULL;
  const char *name_end = name_start ? strrchr(name_start, ')') : NULL;
  if (!name_end || !name_end[1])
    return false;
  g_auto(GStrv) fields = g_strsplit(name_end + 2, " ", STAT_START_TIME + 2);
  if (g_strv_length(fields) <= STAT_START_TIME)
    return false;
  *process = (EgProcess){g_ascii_strtoull(fields[STAT_START_TIME], NULL, 10), pid,
                         (GPid)g_ascii_strtoll(fields[STAT_GROUP_ID], NULL, 10)};
  copy_printable(process->name, sizeof process->name, name_start + 1, (gsize)(name_end - name_start - 1));
  return true;
}

static GArray *list_all_processes(void) {
  GArray *processes = g_array_new(false, false, sizeof(EgProcess));
  g_autoptr(GDir) directory = g_dir_open("/proc", 0, NULL);
  for (const char *name; directory && (name = g_dir_read_name(directory));) {
    gint64 pid;
    EgProcess process;
    if (g_ascii_string_to_signed(name, 10, 1, G_MAXINT, &pid, NULL) && eg_process_read((GPid)pid, &process))
      g_array_append_val(processes, process);
  }
  return processes;
}

static bool can_record_process(GPid pid) {
  g_autofree char *path = g_strdup_printf("/proc/%d", pid);
  struct stat status;
  return geteuid() == 0 || (stat(path, &status) == 0 && status.st_uid == geteuid());
}

static void read_command(EgProcess *process) {
  gsize length = 0;
  g_autofree char *arguments = read_proc_file(process->pid, "cmdline", &length);
  if (!arguments)
    return;
  for (gsize i = 0; i < length; i++)
    if (arguments[i] == '\0' || arguments[i] == '\n')
      arguments[i] = ' ';
  copy_printable(process->command, sizeof process->command, arguments, strlen(g_strchomp(arguments)));
}

static int compare_by_start_time_descending(gconstpointer a, gconstpointer b) {
  guint64 left = ((const EgProcess *)a)->start_time;
  guint64 right = ((const EgProcess *)b)->start_time;
  return (left < right) - (left > right);
}

GArray *eg_list_processes(void) {
  GArray *processes = list_all_processes();
  for (guint i = processes->len; i-- > 0;) {
    EgProcess *process = &g_array_index(processes, EgProcess, i);
    if (process->pid != getpid() && can_record_process(process->pid))
      read_command(process);
    if (!*process->command)
      g_array_remove_index_fast(processes, i);
  }
  g_array_sort(processes, compare_by_start_time_descending);
  return processes;
}

void eg_kill_process_group_members(GPid leader) {
  g_autoptr(GArray) processes = list_all_processes();
  for (guint i = 0; i < processes->len; i++) {
    const EgProcess *process = &g_array_index(processes, EgProcess, i);
    if (process->group_id == leader && process->pid != leader)
      kill(process->pid, SIGKILL);
  }
}
