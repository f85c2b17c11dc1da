#include "loader/formats.h"

#include "base/error.h"
#include "base/json.h"
#include "loader/common/lines.h"
#include "loader/common/unsupported-formats.h"

#include <glib/gi18n.h>

/* These readers get the decompressed bytes unchanged. */
static const EgFormat *const binary_formats[] = {
    &eg_perf_format,  /* by its magic number */
    &eg_gprof_format, /* by its magic number */
    &eg_pprof_format, /* by its protobuf fields */
    NULL,
};

/* The first successful probe selects the reader, so the least strict syntax comes last. */
static const EgFormat *const text_formats[] = {
    &eg_speedscope_format,   /* JSON, by its members */
    &eg_v8_format,           /* JSON, by its members */
    &eg_firefox_format,      /* JSON, by its members */
    &eg_truffle_json_format, /* JSON, by its members */
    &eg_truffle_text_format, /* by its title, or its log lines */
    &eg_julia_format,        /* by its rulers or its header */
    &eg_call_tree_format,    /* CSV, by its header */
    &eg_perf_script_format,  /* by its line syntax */
    &eg_collapsed_format,    /* by its line syntax */
    NULL,
};

static const EgFormat *find_format(const EgFormat *const *formats, const char *prefix, gsize length) {
  while (*formats && !(*formats)->probe(prefix, length))
    formats++;
  return *formats;
}

static void set_unrecognized_error(EgInput *input, const char *prefix, gsize length, GError **error) {
  /* JSON can have a syntax error before the member that identifies its format. */
  g_autoptr(EgJson) json = eg_json_probe(prefix, length) ? eg_json_new(input, NULL) : NULL;
  if (!eg_input_check_error(input, error) || (json && !eg_json_finish(json, error)))
    return;
  if (eg_input_is_truncated(input) && length < EG_PROBE_SIZE)
    eg_set_error(error, EG_ERROR_CORRUPT, _("The file is truncated before its first sample."));
  else if (length == 0)
    eg_set_error(error, EG_ERROR_UNRECOGNIZED, _("The file is empty."));
  else
    eg_set_error(error, EG_ERROR_UNRECOGNIZED,
                 _("Unrecognised profile format. Emberglass reads perf.data, “perf script” text, collapsed "
                   "stacks (“main;work 12”), pprof, speedscope, .cpuprofile, samply and Firefox profiles, "
                   "gmon.out, Julia’s reports, and call trees from Visual Studio, VTune and Truffle."));
}

const EgFormat *eg_detect_format(EgInput *input, GError **error) {
  gsize length;
  const char *prefix = (const char *)eg_input_peek(input, EG_PROBE_SIZE, &length);
  const EgFormat *format = find_format(binary_formats, prefix, MIN(length, EG_PROBE_SIZE));
  if (!format)
    eg_input_remove_byte_order_marks(input);
  if (!(prefix = eg_lines_peek_prefix(input, &length, error)))
    return NULL;
  /* perf.data is the common case, and skips the compilation of the regular expressions. */
  const char *message = format == &eg_perf_format ? NULL : eg_detect_unsupported_format(prefix, length);
  if (message) {
    eg_set_error(error, EG_ERROR_UNRECOGNIZED, "%s", message);
    return NULL;
  }
  if (!format && !(format = find_format(text_formats, prefix, length)))
    set_unrecognized_error(input, prefix, length, error);
  return format;
}
