#include "record/record-request.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define DWARF_CALL_GRAPH                                                                                     \
  "dwarf,32768" /* four times perf's default, which deep C++ and Rust stacks exceed                          \
                 */
constexpr guint MAX_BUFFER_MEGABYTES = 8;
constexpr gsize MAX_NAME_BYTES = 40;
#define FILE_NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_+."

void eg_record_request_clear(EgRecordRequest *self) {
  g_clear_pointer(&self->command, g_free);
  g_clear_pointer(&self->directory, g_free);
}

/* Returns NULL if the command is empty or has an unclosed quote. Expands `~/` in the program's path only. */
static GStrv split_command(const EgRecordRequest *self) {
  GStrv argv = NULL;
  if (g_shell_parse_argv(self->command, NULL, &argv, NULL) && g_str_has_prefix(argv[0], "~/")) {
    g_autofree char *unexpanded = argv[0];
    argv[0] = g_build_filename(g_get_home_dir(), unexpanded + 2, NULL);
  }
  return argv;
}

static bool check_program(const char *program, const char *directory, GError **error) {
  g_autofree char *local_path = g_canonicalize_filename(program, directory);
  bool is_local_file = g_file_test(local_path, G_FILE_TEST_IS_REGULAR);
  if (strchr(program, '/')) {
    if (!is_local_file)
      return eg_set_error(error, EG_ERROR_USAGE, _("There is no program at “%s”."), local_path);
    return access(local_path, X_OK) == 0 ||
           eg_set_error(error, EG_ERROR_USAGE, _("“%s” is not executable."), program);
  }
  g_autofree char *resolved_path = g_find_program_in_path(program);
  if (resolved_path)
    return true;
  if (is_local_file)
    return eg_set_error(error, EG_ERROR_USAGE, _("For the program in the working folder, type “./%s”."),
                        program);
  if (strchr(program, '='))
    return eg_set_error(error, EG_ERROR_USAGE, _("To set a variable, start with “env %s”."), program);
  return eg_set_error(error, EG_ERROR_USAGE, _("There is no program called “%s”."), program);
}

bool eg_record_request_validate(const EgRecordRequest *self, GError **error) {
  EgProcess current;
  if (self->is_attaching)
    return (eg_process_read(self->process.pid, &current) && current.start_time == self->process.start_time) ||
           eg_set_error(error, EG_ERROR_USAGE, _("“%s” (process %d) has ended."), self->process.name,
                        self->process.pid);
  g_auto(GStrv) argv = split_command(self);
  if (!argv)
    return eg_set_error(error, EG_ERROR_USAGE, _("The command is incomplete. Is a quotation mark missing?"));
  if (!g_file_test(self->directory, G_FILE_TEST_IS_DIR))
    return eg_set_error(error, EG_ERROR_USAGE, _("The working folder no longer exists."));
  return check_program(argv[0], self->directory, error);
}

bool eg_read_paranoid_level(int *level) {
  g_autofree char *text = eg_read_regular_file("/proc/sys/kernel/perf_event_paranoid", NULL);
  *level = text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
  return text != NULL;
}

char *eg_get_recordings_directory(void) {
  return g_build_filename(g_get_user_data_dir(), "emberglass", "recordings", NULL);
}

char *eg_record_request_choose_output(const EgRecordRequest *self) {
  g_auto(GStrv) argv = split_command(self);
  const char *target_name = self->is_attaching ? self->process.name
                            : argv             ? eg_path_get_basename(argv[0])
                                               : "";
  target_name += strspn(target_name, ".");
  g_autofree char *name =
      g_strcanon(g_strndup(*target_name ? target_name : "perf", MAX_NAME_BYTES), FILE_NAME_CHARACTERS, '_');
  g_autofree char *directory = eg_get_recordings_directory();
  for (guint number = 1;; number++) {
    g_autofree char *path = g_strdup_printf("%s/%s-%u.data", directory, name, number);
    struct stat status;
    if (lstat(path, &status) != 0)
      return g_steal_pointer(&path);
  }
}

/* perf's default ring buffer holds 16 DWARF samples, and drops the rest of a burst. Returns the largest size
 * per CPU that RLIMIT_MEMLOCK allows, or 0 to keep the default. */
static guint choose_buffer_megabytes(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0)
    return 0;
  rlim_t bytes_per_cpu = limit.rlim_cur / (rlim_t)MAX(sysconf(_SC_NPROCESSORS_CONF), 1);
  guint megabytes = MAX_BUFFER_MEGABYTES;
  while (megabytes > 0 && (rlim_t)megabytes << 20 >= bytes_per_cpu)
    megabytes /= 2;
  return megabytes;
}

GStrv eg_record_request_build_argv(const EgRecordRequest *self, const char *output_path) {
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_autofree char *frequency = g_strdup_printf("%u", self->frequency);
  g_strv_builder_add_many(arguments, "perf", "record", "--call-graph",
                          self->uses_frame_pointers ? "fp" : DWARF_CALL_GRAPH, "-F", frequency, NULL);
  /* Some kernels reject an unprivileged request for kernel call chains, and perf has no fallback. */
  int level;
  if (geteuid() != 0 && eg_read_paranoid_level(&level) && level >= EG_PARANOID_USER_SPACE_ONLY)
    g_strv_builder_add(arguments, "--user-callchains");
  guint megabytes = self->uses_frame_pointers ? 0 : choose_buffer_megabytes();
  g_autofree char *buffer = g_strdup_printf("%uM", megabytes);
  if (megabytes)
    g_strv_builder_add_many(arguments, "-m", buffer, NULL);
  g_strv_builder_add_many(arguments, "-o", output_path, self->is_attaching ? "-p" : "--", NULL);

  g_autofree char *pid = g_strdup_printf("%d", self->process.pid);
  g_auto(GStrv) argv = split_command(self);
  if (self->is_attaching && self->process.pid)
    g_strv_builder_add(arguments, pid);
  else if (!self->is_attaching && argv)
    g_strv_builder_addv(arguments, (const char **)argv);
  return g_strv_builder_end(arguments);
}

char *eg_record_request_format_command_line(const EgRecordRequest *self, const char *output_path) {
  g_auto(GStrv) arguments = eg_record_request_build_argv(self, output_path);
  return eg_format_command_line(arguments);
}
