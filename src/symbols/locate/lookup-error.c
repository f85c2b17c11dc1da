#include "symbols/locate/lookup-error.h"

void eg_lookup_error_set(EgLookupError *self, EgDiagnosticKind kind, EgCause cause) {
  for (gsize i = 0; i < G_N_ELEMENTS(cause.strings); i++)
    cause.strings[i] = g_strdup(cause.strings[i]);
  eg_lookup_error_clear(self);
  *self = (EgLookupError){kind, cause};
}

void eg_lookup_error_clear(EgLookupError *self) {
  for (gsize i = 0; i < G_N_ELEMENTS(self->cause.strings); i++)
    g_free((gpointer)self->cause.strings[i]);
  self->cause = (EgCause){};
}
