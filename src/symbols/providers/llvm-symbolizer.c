#include "symbols/providers/llvm-symbolizer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Earlier versions report wrong lines for a PDB's inlined functions. */
static constexpr int MIN_VERSION = 15;
static constexpr int MAX_SEARCHED_VERSION = 40;

/* The child has its files as descriptors, so that it reads exactly what was checked. */
#define IMAGE_FD 3
#define PDB_FD 4
#define FD_PATH(fd) "/proc/self/fd/" G_STRINGIFY(fd)

static guint64 query_version(const char *program) {
  g_autofree char *output = NULL;
  g_spawn_sync(NULL, (char *[]){(char *)program, "--version", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL,
               NULL, &output, NULL, NULL, NULL);
  const char *label = output ? strstr(output, "LLVM version ") : NULL;
  return label ? g_ascii_strtoull(label + strlen("LLVM version "), NULL, 10) : 0;
}

static char *find_program(EgLookupError *lookup_error) {
  for (int version = MAX_SEARCHED_VERSION; version >= MIN_VERSION; version--) {
    g_autofree char *name = g_strdup_printf("llvm-symbolizer-%d", version);
    char *program = g_find_program_in_path(name);
    if (program)
      return program;
  }
  g_autofree char *program = g_find_program_in_path("llvm-symbolizer");
  if (program && query_version(program) >= MIN_VERSION)
    return g_steal_pointer(&program);
  eg_lookup_error_set(
      lookup_error, EG_DIAGNOSTIC_NO_SYMBOLIZER,
      (EgCause){program ? EG_CAUSE_LLVM_SYMBOLIZER_TOO_OLD : EG_CAUSE_LLVM_SYMBOLIZER_NOT_INSTALLED});
  return NULL;
}

static int create_memory_file(const void *bytes, gsize length) {
  int fd = memfd_create("emberglass", MFD_CLOEXEC);
  if (fd < 0 || pwrite(fd, bytes, length, 0) == (gssize)length)
    return fd;
  close(fd);
  return -1;
}

/* llvm-symbolizer reaches a PDB only through a program that names it, and then reads nothing else of the
 * program. This PE image has just that name, so the real one is not required. */
static int create_stub_image(void) {
  enum {
    PE = 0x40,
    OPTIONAL = PE + 24,
    SECTION = OPTIONAL + 240,
    DEBUG = 0x200,
    RECORD = DEBUG + 28,
    SIZE = 0x400
  };
  static const guint32 words[][2] = {
      {0, 'M' | 'Z' << 8},
      {0x3c, PE},
      {PE, 'P' | 'E' << 8},
      {PE + 4, 0x8664 | 1 << 16},                /* x86-64, with one section */
      {PE + 20, (SECTION - OPTIONAL) | 2 << 16}, /* an executable */
      {OPTIONAL, 0x20b},                         /* 64 bits */
      {OPTIONAL + 108, 16},                      /* directories, of which the seventh is for debugging */
      {OPTIONAL + 112 + 6 * 8, DEBUG},
      {OPTIONAL + 116 + 6 * 8, RECORD - DEBUG},
      {SECTION + 8, SIZE - DEBUG}, /* size and position, in memory and in the file */
      {SECTION + 12, DEBUG},
      {SECTION + 16, SIZE - DEBUG},
      {SECTION + 20, DEBUG},
      {DEBUG + 12, 2}, /* a CodeView record, with its size, address and offset */
      {DEBUG + 16, 24 + sizeof FD_PATH(PDB_FD)},
      {DEBUG + 20, RECORD},
      {DEBUG + 24, RECORD},
      {RECORD, 'R' | 'S' << 8 | 'D' << 16 | 'S' << 24},
  };
  guint32 image[SIZE / 4] = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    image[words[i][0] / 4] = GUINT32_TO_LE(words[i][1]);
  memcpy((char *)image + RECORD + 24, FD_PATH(PDB_FD), sizeof FD_PATH(PDB_FD));
  return create_memory_file(image, sizeof image);
}

static void report_gio_error(EgLookupError *lookup_error, const GError *error) {
  eg_lookup_error_set(
      lookup_error, error->domain == G_SPAWN_ERROR ? EG_DIAGNOSTIC_NO_SYMBOLIZER : EG_DIAGNOSTIC_PDB_MISSING,
      (EgCause){EG_CAUSE_EXTERNAL_MESSAGE, {error->message}});
}

static GSubprocess *spawn_symbolizer(const char *program, int pdb_fd, const GString *addresses,
                                     EgLookupError *lookup_error) {
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  int fds[] = {create_memory_file(addresses->str, addresses->len), create_stub_image(),
               fcntl(pdb_fd, F_DUPFD_CLOEXEC, 0)};
  g_subprocess_launcher_take_stdin_fd(launcher, fds[0]);
  g_subprocess_launcher_take_fd(launcher, fds[1], IMAGE_FD);
  g_subprocess_launcher_take_fd(launcher, fds[2], PDB_FD);
  if (fds[0] < 0 || fds[1] < 0 || fds[2] < 0) {
    eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_PDB_MISSING,
                        (EgCause){EG_CAUSE_SYSTEM_ERROR, .number = (guint64)errno});
    return NULL;
  }
  g_subprocess_launcher_unsetenv(launcher, "DEBUGINFOD_URLS");
  g_subprocess_launcher_unsetenv(launcher, "LLVM_SYMBOLIZER_OPTS");
  g_autoptr(GError) error = NULL;
  GSubprocess *process =
      g_subprocess_launcher_spawn(launcher, &error, program, "--obj=" FD_PATH(IMAGE_FD), "--inlines",
                                  "--relative-address", "--output-style=JSON", NULL);
  if (!process)
    report_gio_error(lookup_error, error);
  return process;
}

GBytes *eg_run_llvm_symbolizer(int pdb_fd, const GString *addresses, GCancellable *cancellable,
                               EgLookupError *lookup_error) {
  g_autofree char *program = find_program(lookup_error);
  g_autoptr(GSubprocess) process =
      program ? spawn_symbolizer(program, pdb_fd, addresses, lookup_error) : NULL;
  if (!process)
    return NULL;
  g_autoptr(GBytes) output = NULL;
  g_autoptr(GError) error = NULL;
  if (!g_subprocess_communicate(process, NULL, cancellable, &output, NULL, &error)) {
    g_subprocess_force_exit(process);
    report_gio_error(lookup_error, error);
    return NULL;
  }
  if (g_subprocess_get_successful(process))
    return g_steal_pointer(&output);
  eg_lookup_error_set(lookup_error, EG_DIAGNOSTIC_PDB_MISSING, (EgCause){EG_CAUSE_LLVM_SYMBOLIZER_FAILED});
  return NULL;
}
