#include "record/record-failure.h"

#include <glib/gi18n.h>
#include <sys/wait.h>

EgRecordFailure eg_describe_missing_perf(void) {
  return (EgRecordFailure){
      _("Perf Is Not Installed"),
      g_strdup(_("Recording needs the `perf` program. Its package is `linux-perf` on Debian, "
                 "`linux-tools-generic` on Ubuntu, and `perf` on Fedora and Arch."))};
}

static char *format_permission_advice(void) {
  int level;
  if (!eg_read_paranoid_level(&level))
    return g_strdup(_("This kernel or sandbox offers no performance events."));
  if (level > EG_PARANOID_USER_SPACE_ONLY)
    return g_strdup_printf(_("`kernel.perf_event_paranoid` is %d. To record your own programs until the next "
                             "restart, run `sudo sysctl kernel.perf_event_paranoid=2` in a terminal."),
                           level);
  return g_strdup_printf(
      _("`kernel.perf_event_paranoid` is %d, which should let you record your own programs. "
        "A container, or a process with other rights than yours, needs `CAP_PERFMON`; for "
        "the kernel’s code, run `sudo sysctl kernel.perf_event_paranoid=1` in a terminal."),
      level);
}

static EgRecordFailure explain_missing_recording(const EgRecordRun *run, const char *output) {
  if (strstr(output, "Access to performance monitoring") || strstr(output, "may not have permission") ||
      strstr(output, "No permission to enable"))
    return (EgRecordFailure){_("Not Allowed to Record"), format_permission_advice()};
  /* Ubuntu's and older Debian's perf is a wrapper script around the running kernel's version. */
  if (strstr(output, "perf not found for kernel") || strstr(output, "is not installed"))
    return eg_describe_missing_perf();
  if (strstr(output, "Failed to collect") || strstr(output, "Workload failed"))
    return (EgRecordFailure){_("Cannot Run the Command"), g_strdup(_("Perf could not start the program."))};
  return (EgRecordFailure){_("Nothing Was Recorded"),
                           g_strdup(eg_record_run_was_stopped(run)
                                        ? _("Perf was stopped before it had begun.")
                                        : _("Perf ended without writing a recording."))};
}

EgRecordFailure eg_describe_record_failure(const EgRecordRun *run) {
  g_autofree char *output = eg_record_run_format_output(run);
  int status = eg_record_run_get_wait_status(run);
  if (!eg_record_run_has_recording(run))
    return explain_missing_recording(run, output);
  if (eg_record_run_was_stopped(run) || status == 0)
    return (EgRecordFailure){0};
  return (EgRecordFailure){
      _("The Command Failed"),
      WIFEXITED(status)
          ? g_strdup_printf(_("It ended with status %d. What ran until then was recorded."),
                            WEXITSTATUS(status))
          : g_strdup_printf(_("It was ended by a signal (%s). What ran until then was recorded."),
                            g_strsignal(WTERMSIG(status)))};
}
