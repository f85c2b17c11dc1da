#include "base/files.h"

#include "base/error.h"
#include "base/limits.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

int eg_open_regular_file(const char *path, struct stat *status, GError **error) {
  int fd = -1;
  if (stat(path, status) == 0) {
    if (!S_ISREG(status->st_mode)) {
      eg_set_error(error, EG_ERROR_UNREADABLE, _("it is a folder, pipe or device, not a regular file"));
      return -1;
    }
    fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  }
  if (fd < 0)
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
  return fd;
}

GBytes *eg_map_regular_file(const char *path, struct stat *status, GError **error) {
  int fd = eg_open_regular_file(path, status, error);
  if (fd < 0)
    return NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, true, error);
  close(fd);
  return file ? g_mapped_file_get_bytes(file) : NULL;
}

char *eg_read_regular_file(const char *path, gsize *length) {
  struct stat status;
  int fd = eg_open_regular_file(path, &status, NULL);
  if (fd < 0)
    return NULL;
  g_autoptr(GInputStream) file = g_unix_input_stream_new(fd, true);
  if (status.st_size > EG_MAX_SYMBOL_FILE_BYTES)
    return NULL;
  g_autoptr(GString) text = g_string_sized_new((gsize)status.st_size);
  char buffer[1 << 16];
  gssize n_read;
  while ((n_read = g_input_stream_read(file, buffer, sizeof buffer, NULL, NULL)) > 0 &&
         text->len < EG_MAX_SYMBOL_FILE_BYTES)
    g_string_append_len(text, buffer, n_read);
  if (length)
    *length = text->len;
  return n_read == 0 ? g_string_free(g_steal_pointer(&text), false) : NULL;
}

G_LOCK_DEFINE_STATIC(readers);
static guint n_readers;
static struct sigaction previous_handler;
static gsize page_size;

static void map_zero_page(int, siginfo_t *info, void *) {
  char *page_start = (char *)info->si_addr - (gsize)info->si_addr % page_size;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  if (info->si_code != BUS_ADRERR ||
      mmap(page_start, page_size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
    sigaction(SIGBUS, &previous_handler, NULL);
}

void eg_begin_mapped_reads(void) {
  G_LOCK(readers);
  if (n_readers++ == 0) {
    page_size = (gsize)sysconf(_SC_PAGESIZE);
    struct sigaction handler = {.sa_sigaction = map_zero_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &handler, &previous_handler);
  }
  G_UNLOCK(readers);
}

void eg_end_mapped_reads(void) {
  G_LOCK(readers);
  if (--n_readers == 0)
    sigaction(SIGBUS, &previous_handler, NULL);
  G_UNLOCK(readers);
}

void eg_drop_mapped_pages(const guint8 *start, gsize size) {
  gsize page_bytes = (gsize)sysconf(_SC_PAGESIZE);
  gsize alignment_padding = -(gsize)start % page_bytes;
  if (size > alignment_padding)
    madvise((void *)(start + alignment_padding), (size - alignment_padding) / page_bytes * page_bytes,
            MADV_DONTNEED);
}

bool eg_file_has_shrunk(int fd, guint64 size) {
  struct stat status;
  return fstat(fd, &status) == 0 && (guint64)status.st_size < size;
}

char *eg_resolve_executable_relative_path(const char *relative) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname(program ? program : "/");
  return g_build_filename(directory, relative, NULL);
}

gint64 eg_file_get_mtime(const struct stat *status) {
  return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}
