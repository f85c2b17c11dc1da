#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Opens `path` for reading and fills `status`. Returns a descriptor that the caller closes, or -1 with
 * `error` set. Rejects pipes and devices without opening them, since that can block or have side effects. */
int eg_open_regular_file(const char *path, struct stat *status, GError **error);

/* Maps the regular file `path` copy-on-write and fills `status`. Returns a new reference, or NULL with
 * `error` set. */
GBytes *eg_map_regular_file(const char *path, struct stat *status, GError **error);

/* Returns the NUL-terminated contents of the regular file `path`, and sets `length` unless it is NULL.
 * Returns NULL on failure or above EG_MAX_SYMBOL_FILE_BYTES. Works for /proc and /sys. The caller frees the
 * result with g_free(). */
char *eg_read_regular_file(const char *path, gsize *length);

/* Returns `relative` appended to the running executable's directory. The caller frees the result with
 * g_free(). */
char *eg_resolve_executable_relative_path(const char *relative);

/* Returns the modification time in `status`, in microseconds since the Unix epoch. */
gint64 eg_file_get_mtime(const struct stat *status);

/* Accessing a mapped page beyond the end of a truncated file raises SIGBUS. Between these two calls, such a
 * page reads as zeros in every thread. The calls nest. */
void eg_begin_mapped_reads(void);
void eg_end_mapped_reads(void);

/* Returns whether the file `fd` is now smaller than `size`, so that mapped data may have read as zeros. */
bool eg_file_has_shrunk(int fd, guint64 size);

/* Evicts the complete pages within `size` bytes at `start` from resident memory. They must be unmodified
 * pages of a file mapping, and remain readable. */
void eg_drop_mapped_pages(const guint8 *start, gsize size);
