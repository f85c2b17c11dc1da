/* yajl's callbacks append the tokens of each input chunk to a queue, which the caller consumes. */

#include "base/json.h"

#include "base/arrays.h"
#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <math.h>
#include <yajl/yajl_parse.h>

constexpr guint CHUNK_SIZE = 16U << 10;

typedef struct {
  EgJsonType type;
  guint32 text; /* an offset in `texts` */
} Token;

struct EgJson {
  EgInput *input;
  EgInput *owned_input;
  const EgProgress *progress;
  yajl_handle parser;
  guint64 parsed_depth;
  guint64 n_chunks;
  bool is_at_end;
  GError *error;

  Token *tokens;
  gsize n_tokens, tokens_capacity, next_token;
  char *texts;
  gsize texts_length, texts_capacity;

  GString *key;
  bool is_value_unread;
};

static int push_token(EgJson *self, EgJsonType type) {
  EG_RESERVE(self->tokens, self->tokens_capacity, self->n_tokens + 1);
  self->tokens[self->n_tokens++] = (Token){type, (guint32)self->texts_length};
  return true;
}

static int push_text(EgJson *self, EgJsonType type, const void *text, gsize length) {
  push_token(self, type);
  EG_RESERVE(self->texts, self->texts_capacity, self->texts_length + length + 1);
  memcpy(self->texts + self->texts_length, text, length);
  self->texts_length += length;
  self->texts[self->texts_length++] = '\0';
  return true;
}

static int push_container_start(EgJson *self, EgJsonType type) {
  if (++self->parsed_depth > EG_MAX_JSON_DEPTH)
    return eg_set_error(&self->error, EG_ERROR_LIMIT,
                        _("The JSON is nested deeper than the limit of %u levels."), EG_MAX_JSON_DEPTH);
  return push_token(self, type);
}

static int on_null(void *self) {
  return push_token(self, EG_JSON_NULL);
}

static int on_boolean(void *self, int value) {
  return push_token(self, value ? EG_JSON_TRUE : EG_JSON_FALSE);
}

static int on_number(void *self, const char *text, size_t length) {
  return push_text(self, EG_JSON_NUMBER, text, length);
}

static int on_string(void *self, const unsigned char *text, size_t length) {
  return push_text(self, EG_JSON_STRING, text, length);
}

static int on_object(void *self) {
  return push_container_start(self, EG_JSON_OBJECT);
}

static int on_array(void *self) {
  return push_container_start(self, EG_JSON_ARRAY);
}

static int on_end(void *data) {
  EgJson *self = data;
  self->parsed_depth--;
  return push_token(self, EG_JSON_END);
}

static void *allocate_block(void *, size_t size) {
  return g_malloc(size);
}

/* yajl grows its stack 128 bytes at a time. */
static void *reallocate_block(void *, void *block, size_t size) {
  return block && malloc_usable_size(block) >= size ? block : g_realloc(block, size + size / 4);
}

static void free_block(void *, void *block) {
  g_free(block);
}

EgJson *eg_json_new(EgInput *input, const EgProgress *progress) {
  static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,     on_number, on_string,
                                           on_object, on_string,  on_end, on_array, on_end};
  EgJson *self = g_new0(EgJson, 1);
  self->input = input;
  self->progress = progress;
  self->key = g_string_new(NULL);
  self->parser =
      yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate_block, reallocate_block, free_block}, self);
  yajl_config(self->parser, yajl_dont_validate_strings, 1);
  return self;
}

EgJson *eg_json_new_for_text(const char *text, gsize length) {
  EgInput *input = eg_input_new_buffer();
  if (length > 0)
    eg_input_append(input, (const guint8 *)text, length);
  EgJson *self = eg_json_new(input, NULL);
  self->owned_input = input;
  return self;
}

void eg_json_allow_sequence(EgJson *self) {
  yajl_config(self->parser, yajl_allow_multiple_values, 1);
}

void eg_json_free(EgJson *self) {
  yajl_free(self->parser);
  g_clear_pointer(&self->owned_input, eg_input_free);
  g_clear_error(&self->error);
  g_string_free(self->key, true);
  g_free(self->tokens);
  g_free(self->texts);
  g_free(self);
}

static void set_syntax_error(EgJson *self) {
  unsigned char *message = yajl_get_error(self->parser, false, NULL, 0);
  guint64 position = eg_input_get_position(self->input) + yajl_get_bytes_consumed(self->parser);
  g_strchomp(g_strdelimit((char *)message, ".", ' '));
  eg_set_error(&self->error, EG_ERROR_CORRUPT, _("The JSON is damaged at byte %lu (%s)."), (gulong)position,
               message);
  yajl_free_error(self->parser, message);
}

static void parse_chunk(EgJson *self, gsize size) {
  gsize available;
  const guint8 *bytes = eg_input_peek(self->input, size, &available);
  size = MIN(size, available);
  self->is_at_end = size == 0;
  if (self->is_at_end) {
    if (yajl_complete_parse(self->parser) != yajl_status_ok &&
        eg_input_check_error(self->input, &self->error))
      eg_set_error(&self->error, EG_ERROR_CORRUPT, _("The file is truncated: its JSON ends at byte %lu."),
                   (gulong)eg_input_get_position(self->input));
  } else if (yajl_parse(self->parser, bytes, size) == yajl_status_error) {
    set_syntax_error(self);
  }
  eg_input_skip(self->input, size);
}

static void refill_tokens(EgJson *self) {
  self->n_tokens = self->next_token = self->texts_length = 0;
  if (self->progress && self->n_chunks++ % 64 == 0)
    eg_progress_report(self->progress, _("Reading JSON…"), eg_input_get_progress(self->input));
  /* yajl rescans an incomplete string with each chunk, so the chunk size grows with the string. */
  guint64 start = eg_input_get_position(self->input);
  while (self->n_tokens == 0 && !self->is_at_end && !self->error) {
    guint64 pending_length = eg_input_get_position(self->input) - start;
    if (pending_length > EG_MAX_LINE_BYTES)
      eg_set_error(&self->error, EG_ERROR_LIMIT,
                   _("The JSON value at byte %lu is longer than the limit of %u MiB."), (gulong)start,
                   EG_MAX_LINE_BYTES >> 20);
    else
      parse_chunk(self, CHUNK_SIZE + MIN(pending_length, EG_MAX_LINE_BYTES - pending_length));
  }
}

EgJsonType eg_json_peek(EgJson *self) {
  if (G_UNLIKELY(self->next_token == self->n_tokens))
    refill_tokens(self);
  return self->next_token < self->n_tokens ? self->tokens[self->next_token].type : EG_JSON_END;
}

void eg_json_skip(EgJson *self) {
  self->is_value_unread = false;
  gsize depth = 0;
  do {
    EgJsonType type = eg_json_peek(self);
    if (type == EG_JSON_END && (depth == 0 || self->next_token == self->n_tokens))
      return;
    self->next_token++;
    depth += (gsize)((type >= EG_JSON_ARRAY) - (type == EG_JSON_END));
  } while (depth > 0);
}

/* Consumes the next token if it has `type`. Otherwise skips the next value and returns false. */
static bool consume_token(EgJson *self, EgJsonType type) {
  if (eg_json_peek(self) != type) {
    eg_json_skip(self);
    return false;
  }
  self->is_value_unread = false;
  self->next_token++;
  return true;
}

static const char *consume_text(EgJson *self, EgJsonType type) {
  return consume_token(self, type) ? self->texts + self->tokens[self->next_token - 1].text : NULL;
}

bool eg_json_enter_object(EgJson *self) {
  return consume_token(self, EG_JSON_OBJECT);
}

bool eg_json_enter_array(EgJson *self) {
  return consume_token(self, EG_JSON_ARRAY);
}

bool eg_json_read_next_item(EgJson *self) {
  if (self->is_value_unread)
    eg_json_skip(self);
  self->is_value_unread = eg_json_peek(self) != EG_JSON_END;
  if (!self->is_value_unread && self->next_token < self->n_tokens)
    self->next_token++;
  return self->is_value_unread;
}

bool eg_json_read_next_member(EgJson *self) {
  if (!eg_json_read_next_item(self))
    return false;
  const char *key = eg_json_read_string(self);
  g_string_assign(self->key, key ? key : "");
  self->is_value_unread = true;
  return true;
}

const char *eg_json_get_key(const EgJson *self) {
  return self->key->str;
}

bool eg_json_key_equals(const EgJson *self, const char *name) {
  return strcmp(self->key->str, name) == 0;
}

const char *eg_json_read_string(EgJson *self) {
  return consume_text(self, EG_JSON_STRING);
}

double eg_json_read_number(EgJson *self, double default_value) {
  const char *text = consume_text(self, EG_JSON_NUMBER);
  double value = text ? g_ascii_strtod(text, NULL) : NAN;
  return isfinite(value) ? value : default_value;
}

gint64 eg_json_read_integer(EgJson *self, gint64 default_value) {
  const char *text = consume_text(self, EG_JSON_NUMBER);
  if (!text)
    return default_value;
  char *end;
  errno = 0;
  gint64 integer = strtoll(text, &end, 10);
  if (!*end)
    return errno ? default_value : integer;
  double value = g_ascii_strtod(text, NULL);
  return fabs(value) < 0x1p63 ? (gint64)value : default_value;
}

guint32 eg_json_read_index(EgJson *self, guint32 default_value) {
  gint64 value = eg_json_read_integer(self, -1);
  return value >= 0 && value < G_MAXUINT32 ? (guint32)value : default_value;
}

bool eg_json_finish(EgJson *self, GError **error) {
  while (!self->is_at_end && !self->error)
    refill_tokens(self);
  if (self->error)
    g_propagate_error(error, g_error_copy(self->error));
  return !self->error;
}

bool eg_json_finish_with_error(EgJson *self, GError *failure, GError **error) {
  if (failure && !self->error) {
    g_propagate_error(error, failure);
    return false;
  }
  g_clear_error(&failure);
  return eg_json_finish(self, error);
}

static bool consume_character(const char **text, const char *end, char expected) {
  while (*text < end && g_ascii_isspace(**text))
    ++*text;
  if (*text == end || **text != expected)
    return false;
  ++*text;
  return true;
}

bool eg_json_probe(const char *prefix, gsize length) {
  const char *end = prefix + length;
  consume_character(&prefix, end, '[');
  return consume_character(&prefix, end, '{') && consume_character(&prefix, end, '"');
}

static bool advance_to_member(EgJson *json, const char *const *names) {
  if (eg_json_enter_object(json))
    while (eg_json_read_next_member(json))
      if (g_strv_contains(names, eg_json_get_key(json)))
        return true;
  return false;
}

bool eg_json_prefix_has_member(const char *prefix, gsize length, const char *const *names) {
  g_autoptr(EgJson) json = eg_json_probe(prefix, length) ? eg_json_new_for_text(prefix, length) : NULL;
  return json && advance_to_member(json, names);
}

bool eg_json_prefix_has_nested_member(const char *prefix, gsize length, const char *outer,
                                      const char *const *names) {
  g_autoptr(EgJson) json = eg_json_probe(prefix, length) ? eg_json_new_for_text(prefix, length) : NULL;
  if (!json || !advance_to_member(json, (const char *const[]){outer, NULL}))
    return false;
  if (eg_json_peek(json) == EG_JSON_ARRAY)
    eg_json_enter_array(json);
  return advance_to_member(json, names);
}
