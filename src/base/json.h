#pragma once

#include "base/input.h"
#include "base/progress.h"

#include <stdint.h>

/* A streaming JSON reader with bounded memory and no recursion.
 *
 *   if (eg_json_enter_object(json))
 *     while (eg_json_read_next_member(json))
 *       if (eg_json_key_equals(json, "name"))
 *         name = g_strdup(eg_json_read_string(json));
 *
 * Each enter or read call consumes one value. A value of another type is skipped, as is an unread member or
 * item. The caller must iterate each entered object or array to its end. A failure ends every object and
 * array, so the caller checks once, with eg_json_finish(). */
typedef struct EgJson EgJson;

typedef enum : uint8_t {
  EG_JSON_END, /* of an object, an array or the input */
  EG_JSON_NULL,
  EG_JSON_FALSE,
  EG_JSON_TRUE,
  EG_JSON_NUMBER,
  EG_JSON_STRING,
  EG_JSON_ARRAY,
  EG_JSON_OBJECT,
} EgJsonType;

/* Returns a new reader of the UTF-8 `input`. It borrows `input` and `progress`, which may be NULL. */
EgJson *eg_json_new(EgInput *input, const EgProgress *progress);

/* Returns a new reader of a copy of the `length` bytes at `text`. */
EgJson *eg_json_new_for_text(const char *text, gsize length);
void eg_json_free(EgJson *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgJson, eg_json_free)

/* Allows several top-level values, as in JSON Lines. Must precede the first read. */
void eg_json_allow_sequence(EgJson *self);

/* Returns the type of the next value without consuming it. */
EgJsonType eg_json_peek(EgJson *self);

/* Each enters the next value if it is an object or array respectively. Otherwise skips it and returns false.
 */
bool eg_json_enter_object(EgJson *self);
bool eg_json_enter_array(EgJson *self);

/* Each advances to the next member or item. At the end, leaves the object or array and returns false. */
bool eg_json_read_next_member(EgJson *self);
bool eg_json_read_next_item(EgJson *self);

/* Returns the key of the most recent member at any depth, valid until the next eg_json_read_next_member(). */
const char *eg_json_get_key(const EgJson *self);

/* Returns whether eg_json_get_key() equals `name`. */
bool eg_json_key_equals(const EgJson *self, const char *name);

/* Consumes the next value and returns it, or NULL if it is not a string. The result is valid until the next
 * call on `self`, and may be invalid UTF-8. */
const char *eg_json_read_string(EgJson *self);

/* Consumes the next value and returns it, or `default_value` if it is not a finite number. */
double eg_json_read_number(EgJson *self, double default_value);

/* Consumes the next value and returns it rounded toward zero, or `default_value` if it is not a number in
 * range. */
gint64 eg_json_read_integer(EgJson *self, gint64 default_value);

/* As eg_json_read_integer(), for the range from 0 to EG_INVALID_INDEX - 1. */
guint32 eg_json_read_index(EgJson *self, guint32 default_value);

/* Consumes the next value, including any nested values. */
void eg_json_skip(EgJson *self);

/* Parses the rest of the input. Returns false and sets `error` for a syntax error, an exceeded limit or a
 * read error anywhere in it. */
[[nodiscard]] bool eg_json_finish(EgJson *self, GError **error);

/* As eg_json_finish(), but takes ownership of the caller's `failure`, which may be NULL. Reports `failure`
 * unless parsing had already failed, which is then its probable cause. */
[[nodiscard]] bool eg_json_finish_with_error(EgJson *self, GError *failure, GError **error);

/* Returns whether `prefix` starts like an object with a member, or like an array of such objects. */
bool eg_json_probe(const char *prefix, gsize length);

/* Returns whether `prefix` starts an object that has a key in the NULL-terminated `names`. */
bool eg_json_prefix_has_member(const char *prefix, gsize length, const char *const *names);

/* As eg_json_prefix_has_member(), for the value of the top-level member `outer`, or its first item if it is
 * an array. */
bool eg_json_prefix_has_nested_member(const char *prefix, gsize length, const char *outer,
                                      const char *const *names);
