#pragma once

#include <glib.h>
#include <stdint.h>

/* The GError domain of EgErrorCode. */
#define EG_ERROR (eg_error_quark())

typedef enum : uint8_t {
  EG_ERROR_UNREADABLE,
  EG_ERROR_UNRECOGNIZED,
  EG_ERROR_CORRUPT,
  EG_ERROR_LIMIT,
  EG_ERROR_USAGE,
  EG_ERROR_THRESHOLD,    /* a comparison exceeds the threshold that the user set */
  EG_ERROR_NEEDS_BINARY, /* the profile requires --binary */
} EgErrorCode;

GQuark eg_error_quark(void);

/* Sets `error`, which may be NULL, to `code` and the printf-style message. Always returns false. */
bool eg_set_error(GError **error, EgErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
