#pragma once

#include "model/profile/weights.h"

/* Streams one JSON object to standard output. In each function, `name` is the key of the new member of the
 * open object, or NULL for an element of the open array. */
typedef struct yajl_gen_t EgJsonWriter;

/* Returns a new writer whose top-level object is open. */
EgJsonWriter *eg_json_begin_document(void);

/* Closes the top-level object, and frees `json`. */
void eg_json_end_document(EgJsonWriter *json);

/* Open and close a nested object. */
void eg_json_begin_object(EgJsonWriter *json, const char *name);
void eg_json_end_object(EgJsonWriter *json);

/* Open and close an array. */
void eg_json_begin_array(EgJsonWriter *json, const char *name);
void eg_json_end_array(EgJsonWriter *json);

/* Writes the UTF-8 string `value`, or null if it is NULL. */
void eg_json_write_string(EgJsonWriter *json, const char *name, const char *value);

/* Writes `value` as true or false. */
void eg_json_write_boolean(EgJsonWriter *json, const char *name, bool value);

/* Writes `value` in decimal. */
void eg_json_write_integer(EgJsonWriter *json, const char *name, gint64 value);

/* Writes `count`, or null if it is 0. */
void eg_json_write_count(EgJsonWriter *json, const char *name, guint32 count);

/* Writes `value`, or null if it is not finite. */
void eg_json_write_number(EgJsonWriter *json, const char *name, double value);

/* Writes `fraction`, or null if it is negative. */
void eg_json_write_fraction(EgJsonWriter *json, const char *name, double fraction);

/* Writes `weight` in the unit of `scale`: as an integer if `scale` has no decimals and `weight` fits a
 * gint64. */
void eg_json_write_weight(EgJsonWriter *json, const char *name, const EgScale *scale, guint64 weight);
