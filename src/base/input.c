#include "base/input.h"

#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* A multiple of every page size, and of the huge pages in which the kernel caches large files. */
constexpr guint MAPPED_WINDOW_SIZE = 4U << 20;
constexpr guint BUFFERED_WINDOW_SIZE = 1U << 20;

constexpr guint8 BYTE_ORDER_MARK[] = {0xef, 0xbb, 0xbf};

struct EgInput {
  GBytes *window;
  guint8 *bytes;
  gsize length;
  gsize capacity;
  guint64 window_start;
  guint64 position;

  int fd; /* a regular file, to be mapped */
  guint64 size;
  gint64 mtime;
  GInputStream *stream;
  EgInput *source;
  GConverter *converter; /* NULL with a `source`: the input is `source` without its byte-order marks */
  bool is_mid_stream;
  bool scans_for_marks;

  GCancellable *cancellable;
  GError *error;
};

typedef struct {
  void *address;
  gsize length;
} Mapping;

static EgInput *create_input(GCancellable *cancellable) {
  EgInput *self = g_new0(EgInput, 1);
  self->fd = -1;
  g_set_object(&self->cancellable, cancellable);
  return self;
}

void eg_input_free(EgInput *self) {
  g_clear_pointer(&self->window, g_bytes_unref);
  if (self->fd >= 0)
    close(self->fd);
  g_clear_object(&self->stream);
  g_clear_pointer(&self->source, eg_input_free);
  g_clear_object(&self->converter);
  g_clear_object(&self->cancellable);
  g_clear_error(&self->error);
  g_free(self);
}

EgInput *eg_input_open(const char *path, GCancellable *cancellable, GError **error) {
  /* Without O_NONBLOCK, opening a named pipe waits for a writer and cannot be cancelled. */
  int fd = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) {
    eg_set_error(
        error, EG_ERROR_UNREADABLE,
        errno == EACCES
            ? _("The file cannot be opened: %s. If “sudo perf” wrote it, change its owner with “sudo chown”.")
            : _("The file cannot be opened: %s."),
        g_strerror(errno));
    return NULL;
  }
  EgInput *self = create_input(cancellable);
  if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(fd, 0, SEEK_CUR) == 0) {
    self->fd = fd;
    self->size = (guint64)status.st_size;
    self->mtime = eg_file_get_mtime(&status);
  } else {
    self->stream = g_unix_input_stream_new(fd, true);
  }
  return self;
}

EgInput *eg_input_new_buffer(void) {
  return create_input(NULL);
}

EgInput *eg_input_new_converted(EgInput *source, GConverter *converter) {
  EgInput *self = create_input(source->cancellable);
  self->source = source;
  self->converter = converter;
  self->mtime = source->mtime;
  return self;
}

static gsize get_unread_length(const EgInput *self) {
  guint64 offset = self->position - self->window_start;
  return self->position >= self->window_start && offset < self->length ? self->length - offset : 0;
}

static void free_mapping(gpointer data) {
  g_autofree Mapping *mapping = data;
  munmap(mapping->address, mapping->length);
}

static void map_window(EgInput *self, gsize requested) {
  if (self->position + get_unread_length(self) >= self->size || !eg_input_check_error(self, &self->error))
    return;
  guint64 start = self->position - self->position % MAPPED_WINDOW_SIZE;
  guint64 end = self->position + requested + MAPPED_WINDOW_SIZE - 1;
  Mapping mapping = {.length = MIN(end - end % MAPPED_WINDOW_SIZE, self->size) - start};
  mapping.address = mmap(NULL, mapping.length, PROT_READ, MAP_PRIVATE, self->fd, (off_t)start);
  if (mapping.address == MAP_FAILED) {
    eg_set_error(&self->error, EG_ERROR_UNREADABLE, _("The file cannot be read: %s."), g_strerror(errno));
    return;
  }
  g_clear_pointer(&self->window, g_bytes_unref);
  self->window = g_bytes_new_with_free_func(mapping.address, mapping.length, free_mapping,
                                            g_memdup2(&mapping, sizeof mapping));
  self->bytes = mapping.address;
  self->length = mapping.length;
  self->window_start = start;
}

/* Callers may have references to the old window, so the unread bytes are copied to a new one. */
static void reserve_capacity(EgInput *self, gsize capacity) {
  if (self->capacity - self->length >= capacity)
    return;
  gsize unread_length = get_unread_length(self);
  self->capacity = MAX(BUFFERED_WINDOW_SIZE, 2 * unread_length + capacity);
  guint8 *bytes = g_malloc(self->capacity);
  if (unread_length)
    memcpy(bytes, self->bytes + self->length - unread_length, unread_length);
  g_clear_pointer(&self->window, g_bytes_unref);
  self->window = g_bytes_new_take(bytes, self->capacity);
  self->bytes = bytes;
  self->length = unread_length;
  self->window_start = self->position;
}

void eg_input_append(EgInput *self, const guint8 *bytes, gsize length) {
  reserve_capacity(self, length + 1);
  memcpy(self->bytes + self->length, bytes, length);
  self->length += length;
}

/* The ratio is relative to the underlying file, or each layer of compression would multiply the limit. */
static bool check_expansion(EgInput *self) {
  guint64 size = self->window_start + self->length;
  const EgInput *root_input = self->source;
  while (root_input->source)
    root_input = root_input->source;
  if (size > EG_MAX_DECOMPRESSED_BYTES) {
    g_autofree char *limit = g_format_size_full(EG_MAX_DECOMPRESSED_BYTES, G_FORMAT_SIZE_IEC_UNITS);
    return eg_set_error(&self->error, EG_ERROR_LIMIT, _("The data expands to more than the limit of %s."),
                        limit);
  }
  if (size > EG_EXPANSION_ALLOWANCE && size / EG_MAX_EXPANSION > root_input->position)
    return eg_set_error(&self->error, EG_ERROR_LIMIT,
                        _("The data expands by more than the limit of %u times."), EG_MAX_EXPANSION);
  return true;
}

static gsize convert_chunk(EgInput *self, guint8 *to, gsize capacity) {
  gsize requested = 1;
  gsize n_written = 0;
  while (n_written == 0 && check_expansion(self)) {
    gsize available;
    gsize n_read = 0;
    const guint8 *from = eg_input_peek(self->source, requested, &available);
    if (available == 0 && !self->is_mid_stream)
      break;
    g_autoptr(GError) error = NULL;
    GConverterResult result = g_converter_convert(self->converter, from, available, to, capacity,
                                                  G_CONVERTER_NO_FLAGS, &n_read, &n_written, &error);
    if (result == G_CONVERTER_ERROR) {
      if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        eg_set_error(&self->error, EG_ERROR_CORRUPT, _("The data cannot be decoded: %s."), error->message);
      if (self->error || available < requested)
        return 0;
      requested = available + 1;
      continue;
    }
    eg_input_skip(self->source, n_read);
    self->is_mid_stream = result != G_CONVERTER_FINISHED && !G_IS_CHARSET_CONVERTER(self->converter);
    if (result == G_CONVERTER_FINISHED) /* Compressed files can be concatenated. */
      g_converter_reset(self->converter);
  }
  return n_written;
}

/* Returns the offset of the first byte-order mark, including one that `length` truncates; or `length`. */
static gsize find_byte_order_mark(const guint8 *bytes, gsize length) {
  const guint8 *end = bytes + length;
  for (const guint8 *at = bytes; (at = memchr(at, BYTE_ORDER_MARK[0], (gsize)(end - at))); at++)
    if (memcmp(at, BYTE_ORDER_MARK, MIN((gsize)(end - at), sizeof BYTE_ORDER_MARK)) == 0)
      return (gsize)(at - bytes);
  return length;
}

static const guint8 *peek_after_byte_order_marks(EgInput *self, gsize *available) {
  for (;; eg_input_skip(self, sizeof BYTE_ORDER_MARK)) {
    const guint8 *bytes = eg_input_peek(self, sizeof BYTE_ORDER_MARK, available);
    if (*available < sizeof BYTE_ORDER_MARK || memcmp(bytes, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) != 0)
      return bytes;
  }
}

static gsize copy_until_byte_order_mark(EgInput *source, guint8 *to, gsize capacity) {
  gsize length;
  const guint8 *bytes = peek_after_byte_order_marks(source, &length);
  if (length >= sizeof BYTE_ORDER_MARK)
    length = find_byte_order_mark(bytes, MIN(length, capacity));
  memcpy(to, bytes, length);
  eg_input_skip(source, length);
  return length;
}

static void fill_window(EgInput *self, gsize requested) {
  while (get_unread_length(self) < requested && !self->error && (self->stream || self->source)) {
    reserve_capacity(self, 4096);
    guint8 *to = self->bytes + self->length;
    gsize capacity = self->capacity - self->length;
    gssize n_added = self->stream
                         ? g_input_stream_read(self->stream, to, capacity, self->cancellable, &self->error)
                     : self->converter ? (gssize)convert_chunk(self, to, capacity)
                                       : (gssize)copy_until_byte_order_mark(self->source, to, capacity);
    if (n_added <= 0)
      break;
    self->length += (gsize)n_added;
  }
}

/* Text is read without a copy until a window contains a byte-order mark. The state of `self` then moves to a
 * new source, from which fill_window() copies the bytes between the marks. */
static void insert_filter_if_window_has_mark(EgInput *self) {
  gsize unread_length = get_unread_length(self);
  if (unread_length == 0 ||
      find_byte_order_mark(self->bytes + self->length - unread_length, unread_length) == unread_length)
    return;
  self->scans_for_marks = false;
  EgInput *source = g_memdup2(self, sizeof *self);
  *self = (EgInput){.window_start = source->position,
                    .position = source->position,
                    .fd = -1,
                    .mtime = source->mtime,
                    .source = source};
  g_set_object(&self->cancellable, source->cancellable);
}

void eg_input_remove_byte_order_marks(EgInput *self) {
  peek_after_byte_order_marks(self, &(gsize){0});
  self->scans_for_marks = true;
  insert_filter_if_window_has_mark(self);
}

static void load_window(EgInput *self, gsize requested) {
  if (self->fd >= 0)
    map_window(self, requested);
  else
    fill_window(self, requested);
  if (self->scans_for_marks) {
    insert_filter_if_window_has_mark(self);
    if (!self->scans_for_marks)
      fill_window(self, requested);
  }
}

const guint8 *eg_input_peek(EgInput *self, gsize requested, gsize *available) {
  if (G_UNLIKELY(get_unread_length(self) < requested) && !self->error &&
      !g_cancellable_set_error_if_cancelled(self->cancellable, &self->error))
    load_window(self, requested);
  *available = get_unread_length(self);
  return *available ? self->bytes + self->length - *available : (const guint8 *)"";
}

GBytes *eg_input_get_window(const EgInput *self) {
  return self->window;
}

bool eg_input_skip(EgInput *self, guint64 length) {
  while (length > 0) {
    gsize available = self->size - self->position;
    if (self->fd < 0)
      eg_input_peek(self, 1, &available);
    if (available == 0)
      return false;
    self->position += MIN(length, available);
    length -= MIN(length, available);
  }
  return true;
}

guint64 eg_input_get_position(const EgInput *self) {
  return self->position;
}

static bool copy_to_file(EgInput *self, int fd, GError **error) {
  g_autoptr(GOutputStream) copy = g_unix_output_stream_new(fd, false);
  for (;;) {
    gsize available;
    const guint8 *bytes = eg_input_peek(self, 1, &available);
    if (available == 0)
      return eg_input_check_error(self, error);
    if (!g_output_stream_write_all(copy, bytes, available, NULL, self->cancellable, error)) {
      g_prefix_error_literal(error, _("The recording needs a temporary copy; TMPDIR chooses where. "));
      return false;
    }
    eg_input_skip(self, available);
  }
}

bool eg_input_make_seekable(EgInput *self, GError **error) {
  if (self->fd >= 0)
    return true;
  /* /tmp is often a tmpfs, which may be smaller than the recording. */
  const char *directory = g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/var/tmp";
  g_autofree char *path = g_build_filename(directory, "emberglass-XXXXXX", NULL);
  int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    return eg_set_error(error, EG_ERROR_UNREADABLE, _("No temporary file can be made in %s: %s."), directory,
                        g_strerror(errno));
  unlink(path);
  bool is_copied = copy_to_file(self, fd, error);
  self->fd = fd;
  self->size = self->position;
  self->position = self->window_start = self->length = 0;
  return is_copied;
}

void eg_input_seek(EgInput *self, guint64 position) {
  self->position = MIN(position, self->size);
}

guint64 eg_input_get_size(const EgInput *self) {
  return self->size;
}

double eg_input_get_progress(const EgInput *self) {
  if (self->fd >= 0)
    return (double)self->position / (double)MAX(self->size, 1);
  return self->source ? eg_input_get_progress(self->source) : -1;
}

gint64 eg_input_get_mtime(const EgInput *self) {
  return self->mtime;
}

bool eg_input_is_truncated(const EgInput *self) {
  return self->source && (self->is_mid_stream || (self->converter && get_unread_length(self->source) > 0) ||
                          eg_input_is_truncated(self->source));
}

bool eg_input_check_error(const EgInput *self, GError **error) {
  if (self->source && !eg_input_check_error(self->source, error))
    return false;
  if (self->error) {
    g_propagate_error(error, g_error_copy(self->error));
    return false;
  }
  if (self->fd >= 0 && eg_file_has_shrunk(self->fd, self->size))
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file shrank while it was being read. Open it again once it is written."));
  return true;
}
