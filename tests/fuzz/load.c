#include "fuzz.h"

#include "loader/loader.h"
#include "model/analysis/diagnostics.h"
#include "model/profile/validator.h"
#include "model/view/call-tree-pipeline.h"
#include "model/view/call-tree.h"

#include <sys/mman.h>
#include <unistd.h>

static int input = -1;
static char input_path[32];

/* The linker sends the library's open() here, so a recording reaches none of the paths that it names. */
int __real_open64(const char *path, int flags, ...);
int __wrap_open64(const char *path, int flags, ...);
int __wrap_open64(const char *path, int flags, ...) {
  errno = ENOENT;
  return g_str_equal(path, input_path) ? __real_open64(path, flags) : -1;
}

static void set_up(void) {
  input = memfd_create("input", 0);
  g_snprintf(input_path, sizeof input_path, "/proc/self/fd/%d", input);
  g_setenv("TMPDIR", "/dev/null", true); /* No file can be made there. */
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
}

static void check_profile(const EgProfile *profile) {
  g_assert_cmpstr(eg_profile_find_violation(profile), ==, NULL);

  EgViewOptions view = {.event = eg_profile_get_default_event(profile)};
  g_auto(EgCallTree) call_tree = eg_build_call_tree(profile, &view);
  g_assert_cmpuint(call_tree.items[0].total, ==, profile->events[view.event].total);
  g_array_unref(eg_collect_diagnostic_groups(profile));
}

void eg_fuzz_load(const guint8 *bytes, gsize length) {
  if (input < 0)
    set_up();
  g_assert_true(ftruncate(input, 0) == 0 && pwrite(input, bytes, length, 0) == (gssize)length);
  g_autoptr(GError) error = NULL;
  g_autoptr(EgProfile) profile = eg_load_profile(
      input_path, &(EgLoadOptions){.symbols.use_debuginfod = false}, &(EgProgress){0}, &error);
  g_assert_true(!profile != !error);
  if (profile)
    check_profile(profile);
}
