#include "base/error.h"

GQuark eg_error_quark(void) {
  return g_quark_from_static_string("emberglass-error");
}

bool eg_set_error(GError **error, EgErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(EG_ERROR, (int)code, format, arguments));
  va_end(arguments);
  return false;
}
