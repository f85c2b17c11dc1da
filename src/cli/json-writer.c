#include "cli/json-writer.h"

#include <math.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

static void write_to_stdout(void *, const char *text, size_t length) {
  fwrite(text, 1, length, stdout);
}

static yajl_gen write_key(EgJsonWriter *json, const char *name) {
  if (name)
    yajl_gen_string(json, (const unsigned char *)name, strlen(name));
  return json;
}

EgJsonWriter *eg_json_begin_document(void) {
  yajl_gen json = yajl_gen_alloc(NULL);
  yajl_gen_config(json, yajl_gen_beautify, 1);
  yajl_gen_config(json, yajl_gen_indent_string, "  ");
  yajl_gen_config(json, yajl_gen_print_callback, write_to_stdout, NULL);
  yajl_gen_map_open(json);
  return json;
}

void eg_json_end_document(EgJsonWriter *json) {
  yajl_gen_map_close(json);
  yajl_gen_free(json);
}

void eg_json_begin_object(EgJsonWriter *json, const char *name) {
  yajl_gen_map_open(write_key(json, name));
}

void eg_json_end_object(EgJsonWriter *json) {
  yajl_gen_map_close(json);
}

void eg_json_begin_array(EgJsonWriter *json, const char *name) {
  yajl_gen_array_open(write_key(json, name));
}

void eg_json_end_array(EgJsonWriter *json) {
  yajl_gen_array_close(json);
}

void eg_json_write_string(EgJsonWriter *json, const char *name, const char *value) {
  if (value)
    yajl_gen_string(write_key(json, name), (const unsigned char *)value, strlen(value));
  else
    yajl_gen_null(write_key(json, name));
}

void eg_json_write_boolean(EgJsonWriter *json, const char *name, bool value) {
  yajl_gen_bool(write_key(json, name), value);
}

void eg_json_write_integer(EgJsonWriter *json, const char *name, gint64 value) {
  yajl_gen_integer(write_key(json, name), value);
}

/* yajl_gen_double() would write the locale's decimal comma. */
void eg_json_write_number(EgJsonWriter *json, const char *name, double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_dtostr(text, sizeof text, value);
  if (isfinite(value))
    yajl_gen_number(write_key(json, name), text, strlen(text));
  else
    yajl_gen_null(write_key(json, name));
}

void eg_json_write_count(EgJsonWriter *json, const char *name, guint32 count) {
  eg_json_write_number(json, name, count ? (double)count : NAN);
}

void eg_json_write_fraction(EgJsonWriter *json, const char *name, double fraction) {
  eg_json_write_number(json, name, fraction < 0 ? NAN : fraction);
}

void eg_json_write_weight(EgJsonWriter *json, const char *name, const EgScale *scale, guint64 weight) {
  if (scale->decimals == 0 && weight <= G_MAXINT64)
    eg_json_write_integer(json, name, (gint64)weight);
  else
    eg_json_write_number(json, name, eg_convert_weight_to_double(scale, weight));
}
