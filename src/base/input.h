#pragma once

#include <gio/gio.h>

/* A byte stream that is read through a bounded window: a mapped file, a pipe, or a conversion of another
 * input. A failure ends the stream, and eg_input_check_error() reports it. Not thread-safe. */
typedef struct EgInput EgInput;

/* Opens `path`, or standard input for "-". `cancellable` may be NULL. Returns a new input, or NULL with
 * `error` set. */
[[nodiscard]] EgInput *eg_input_open(const char *path, GCancellable *cancellable, GError **error);

/* Returns a new, empty input, to be filled with eg_input_append(). */
EgInput *eg_input_new_buffer(void);

/* Appends a copy of `length` bytes to an input from eg_input_new_buffer(). */
void eg_input_append(EgInput *self, const guint8 *bytes, gsize length);

/* Returns a new input that reads `source` through `converter`, and takes ownership of both. If `source` is a
 * buffer, appending to it resumes a stream that has ended. */
EgInput *eg_input_new_converted(EgInput *source, GConverter *converter);

/* Treats the rest of `self` as UTF-8 text, and removes each U+FEFF from it: concatenated files have several.
 */
void eg_input_remove_byte_order_marks(EgInput *self);

void eg_input_free(EgInput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgInput, eg_input_free)

/* Returns the bytes at the current position, never NULL, without consuming them. Sets `available` to their
 * number, which is at least `requested` unless the stream ends. They are valid until the next peek, or while
 * the caller has a reference to the window. */
const guint8 *eg_input_peek(EgInput *self, gsize requested, gsize *available);

/* Returns a borrowed reference to the memory of the last peek, or NULL if no byte was read yet. */
GBytes *eg_input_get_window(const EgInput *self);

/* Consumes `length` bytes. Returns false if the stream ends first. */
bool eg_input_skip(EgInput *self, guint64 length);

/* Returns the offset of the next unread byte in the decoded stream. */
guint64 eg_input_get_position(const EgInput *self);

/* Makes the unread binary input `self` seekable. Unless it is a regular file, copies it to an unlinked
 * temporary file. Returns false and sets `error` on failure. */
[[nodiscard]] bool eg_input_make_seekable(EgInput *self, GError **error);

/* Sets the position of a seekable input, clamped to its size. */
void eg_input_seek(EgInput *self, guint64 position);

/* Returns the size of a seekable input in bytes. */
guint64 eg_input_get_size(const EgInput *self);

/* Returns the consumed fraction of the underlying file, from 0 to 1, or -1 for a pipe. */
double eg_input_get_progress(const EgInput *self);

/* Returns the underlying file's modification time in microseconds since the Unix epoch, or 0 for a pipe. */
gint64 eg_input_get_mtime(const EgInput *self);

/* Returns whether compressed or UTF-16 data ended in mid-stream. Meaningful only at the end of the input. */
bool eg_input_is_truncated(const EgInput *self);

/* Returns false and sets `error` if reading or decoding failed or was cancelled, or if the file has shrunk.
 */
[[nodiscard]] bool eg_input_check_error(const EgInput *self, GError **error);
