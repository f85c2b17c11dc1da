#include "symbols/providers/symbolizer.h"

void eg_symbolizer_free(EgSymbolizer *self) {
  eg_lookup_error_clear(&self->lookup_error);
  self->class->free(self);
}

guint64 eg_symbolizer_get_address(EgSymbolizer *self, guint64 key) {
  return self->class->get_address ? self->class->get_address(self, key) : key;
}

void eg_symbolizer_prefetch(EgSymbolizer *self, guint64 address) {
  if (self->class->prefetch)
    self->class->prefetch(self, address);
}

void eg_symbolizer_get_unwind_rule(EgSymbolizer *self, guint64 address, bool use_debug_frame,
                                   EgUnwindRule *rule) {
  *rule = (EgUnwindRule){.kind = EG_RULE_NO_BINARY};
  if (self->class->get_unwind_rule)
    self->class->get_unwind_rule(self, address, use_debug_frame, rule);
}

EgBinary *eg_symbolizer_get_binary(EgSymbolizer *self) {
  return self->class->get_binary && !self->is_stale ? self->class->get_binary(self) : NULL;
}

void eg_symbolizer_reject_file(EgSymbolizer *self, EgDiagnosticKind kind, EgCause cause) {
  eg_lookup_error_set(&self->lookup_error, kind, cause);
  self->is_stale = true;
}

void eg_symbolizer_resolve(EgSymbolizer *self, GArray *addresses, GCancellable *cancellable) {
  if (self->class->resolve && !self->is_stale)
    self->class->resolve(self, addresses, cancellable);
}

void eg_symbolizer_write_frames(EgSymbolizer *self, EgBuilder *builder, const GArray *addresses) {
  self->class->write_frames(self, builder, addresses);
}
